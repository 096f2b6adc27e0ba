"""What befalls a real answer befalls practice and gold items too. Call these inside that action."""

from collections.abc import Collection
from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from panels.audits.models import Audit, ReferenceFact
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.known_answers.stand_ins import gold_done
from panels.judging.models import Rating
from panels.judging.models.known_answers import KnownAnswer, KnownText, Trial, TrialText


def erase_known(sources: QuerySet[Observation]) -> None:
    """Explanations and judges' notes may quote the answer."""
    if keys := _locked(KnownAnswer.objects.filter(source__in=sources)):
        KnownText.objects.filter(known__in=keys).delete()
        TrialText.objects.filter(trial__known__in=keys).delete()
        Trial.objects.filter(known__in=keys, leased_until__isnull=False).delete()


def end_known_under(fact: ReferenceFact, since: date | None) -> None:
    """One that still shows a fact which has since changed is right, but would stand out."""
    limits = {
        "entity": fact.entity_id,
        "country": fact.country,
        "language": fact.language,
        "day__gte": fact.valid_from,
        "day__lte": fact.last_day,
    }
    under = fact.audit.known_answers.filter(**{name: at for name, at in limits.items() if at})
    if fact.questions:
        citing = Rating.objects.filter(fact=fact, observation=OuterRef("source"))
        under = under.filter(Q(prompt__name__in=fact.questions) | Q(Exists(citing)))
    unfounded = _locked(under.filter(day__gte=since) if since else under)
    KnownAnswer.objects.filter(pk__in=unfounded).update(ending=KnownAnswer.Ending.UNFOUNDED)
    under.filter(ending="").update(ending=KnownAnswer.Ending.OUTDATED)
    trials = Trial.objects.filter(known__in=unfounded)
    trials.filter(leased_until__isnull=False).delete()
    trials.update(set_aside=True)


def set_gold_aside(audit: Audit, judge: User, languages: Collection[str]) -> None:
    """Or these alone would still seem to count under Your ratings."""
    gold_done(judge, audit).filter(known__language__in=languages).update(set_aside=True)


def _locked(known: QuerySet[KnownAnswer]) -> list[int]:
    locked = known.select_for_update(no_key=True, of=["self"]).order_by("pk")
    return list(locked.values_list("pk", flat=True))
