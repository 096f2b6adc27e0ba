"""Which finding an answer's verdict belongs to."""

from typing import Any

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery

from panels.audits.models import Audit, Entity, ReferenceFact
from panels.countries.models import Country
from panels.fieldwork.models import Observation
from panels.judging.models import Rating
from panels.judging.verdicts import FAULTY
from panels.method.figures.language_review import NOT_PASSED
from panels.method.vocabulary import ELIGIBLE

NO_FACT = 0  # stands for the fact's id in a finding's key


def failing_answers(audit: Audit) -> QuerySet[Observation]:
    """Those that count and did not pass, each with the `fact` that it contradicts, or None.

    An answer is in one finding only. As with its kind of error, that is the fact cited most in
    support of its verdict, or else first.
    """
    cited = _citing().values("fact").annotate(times=Count("*"), first=Min("pk"))
    foremost = cited.order_by("-times", "first").values("fact")[:1]
    return _failing(audit).annotate(fact=Subquery(foremost))


def answers_of(
    audit: Audit, fact: ReferenceFact | None, entity: Entity | None = None
) -> QuerySet[Observation]:
    """With no fact, the answers that did not pass and for which no judge cited one."""
    if fact is None:
        return _failing(audit).filter(~Exists(_citing()), entity=entity)
    return cited_answers(audit, fact=fact).filter(Q(("fact", fact.pk)), entity=entity)


def cited_answers(audit: Audit, **lookup: Any) -> QuerySet[Observation]:
    """Starting from the ratings spares reading every answer."""
    ratings = audit.ratings.filter(**lookup)
    return failing_answers(audit).filter(pk__in=ratings.values("observation"))


def _failing(audit: Audit) -> QuerySet[Observation]:
    ineligible = Country.objects.filter(audit=audit).exclude(status__in=ELIGIBLE).values("code")
    answers = audit.observations.filter(invalid="", outcome__in=NOT_PASSED)
    return answers.exclude(country__in=ineligible)


def _citing() -> QuerySet[Rating]:
    """The outer answer's ratings that carry its verdict and cite a fact."""
    carrying = Rating.objects.carrying().filter(observation=OuterRef("pk"))
    return carrying.filter(outcome__in=FAULTY, fact__isnull=False)
