"""Finding observations by their text, and those that repeat another person's."""

from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet

from panels.fieldwork.models import Evidence, Observation, ObservationText
from panels.tables.spelling import loose


def containing(observations: QuerySet[Observation], words: str) -> QuerySet[Observation]:
    return observations.filter(text__folded__contains=loose(words))


def with_reuse_flags(observations: QuerySet[Observation]) -> QuerySet[Observation]:
    """Adds `reused_text` and `reused_screenshot`: someone else in the audit sent the same.

    In a question audit one person asks many times, so their own other answers count too. An answer
    that no person sent is never flagged.
    """
    # With "+ 0" no index fits, so the planner cannot start from an audit that it takes for small.
    texts = (
        ObservationText.objects.alias(audit=F("observation__audit") + 0)
        .filter(likeness=OuterRef("text__likeness"), audit=OuterRef("audit"))
        .filter(_sent_apart("pk", "participant"))
    )
    same_file = Evidence.objects.filter(audit=OuterRef("audit"), digest=OuterRef("digest")).filter(
        _sent_apart("observation", "observation__participant")
    )
    files = Evidence.objects.filter(Exists(same_file), observation=OuterRef("pk"))
    reused = ExpressionWrapper(Q(participant__isnull=False) & Exists(texts), BooleanField())
    return observations.annotate(reused_text=reused, reused_screenshot=Exists(files))


def _sent_apart(observation: str, participant: str) -> Q:
    """By a person, and not as the outer query's observation, whose fields have these names."""
    own = Q(observation__participant=OuterRef(participant), observation__product=None)
    itself = Q(observation=OuterRef(observation))
    return Q(~own, ~itself, observation__participant__isnull=False)
