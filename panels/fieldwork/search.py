"""Finding observations by their text, and those that repeat another person's."""

from django.db.models import Exists, F, OuterRef, QuerySet

from panels.fieldwork.models import Evidence, Observation, ObservationText
from panels.tables.spelling import loose


def containing(observations: QuerySet[Observation], words: str) -> QuerySet[Observation]:
    return observations.filter(text__folded__contains=loose(words))


def with_reuse_flags(observations: QuerySet[Observation]) -> QuerySet[Observation]:
    """Adds `reused_text` and `reused_screenshot`: someone else in the audit sent the same."""
    # With "+ 0" no index fits, so the planner cannot start from an audit that it takes for small.
    texts = (
        ObservationText.objects.alias(audit=F("observation__audit") + 0)
        .filter(likeness=OuterRef("text__likeness"), audit=OuterRef("audit"))
        .exclude(observation__participant=OuterRef("participant"))
    )
    same_file = Evidence.objects.filter(audit=OuterRef("audit"), digest=OuterRef("digest")).exclude(
        observation__participant=OuterRef("observation__participant")
    )
    files = Evidence.objects.filter(Exists(same_file), observation=OuterRef("pk"))
    return observations.annotate(reused_text=Exists(texts), reused_screenshot=Exists(files))
