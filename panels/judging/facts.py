"""Which reference facts an answer is judged against."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, TruncDate

from panels.audits.models import Audit, ReferenceFact, Wave
from panels.audits.models.fact import Facts
from panels.fieldwork.models import Observation
from panels.judging.models import Rating
from panels.tables.faults import N_
from panels.tables.spelling import fold

NO_SUCH_FACT = N_("No current fact for this answer has that statement. Copy it exactly.")
_WAVE = Wave.objects.filter(audit=OuterRef("audit"), number=OuterRef("wave"))
# In UTC, as dates in files are, so that no setting of the site can move an answer to another fact.
DAY = Coalesce(
    TruncDate("observed_at", tzinfo=UTC),
    Subquery(_WAVE.values("starts_on")),
    TruncDate("recorded_at", tzinfo=UTC),
)


class Occasion(NamedTuple):
    """What decides an answer's facts. An undated answer counts from its wave's first day."""

    audit: int
    entity: int | None
    question: str | None
    country: str
    language: str
    day: date

    def holds(self, fact: ReferenceFact) -> bool:
        """Whether a judge may cite it: an answer can stray into another question's subject."""
        return (
            fact.entity_id in (None, self.entity)
            and fact.country in ("", self.country)
            and fact.language in ("", self.language)
            and fact.is_valid_on(self.day)
        )

    @property
    def readable(self) -> Facts:
        """All that its judge may search."""
        facts = ReferenceFact.objects.filter(
            audit=self.audit, country__in=["", self.country], language__in=["", self.language]
        )
        return facts.standing().with_periods()

    def facts(self) -> Iterator[ReferenceFact]:
        """Those for its own question, and then those for every question."""
        if self.question:
            yield from filter(self.holds, self.readable.tied_to(self.question))
        yield from filter(self.holds, self.readable.filter(questions=[]))

    def may_cite(self, key: int) -> bool:
        return any(map(self.holds, self.readable.filter(pk=key)))


OCCASION: tuple[Any, ...] = ("audit", "entity", "prompt__name", "country", "language", DAY)


def occasion_of(observation: Observation) -> Occasion:
    if observation._state.adding:  # it stands in for a practice or gold item
        assert observation.observed_at
        question = observation.prompt.name if observation.prompt else None
        place = observation.country, observation.language, observation.observed_at.date()
        return Occasion(observation.audit_id, observation.entity_id, question, *place)
    return Occasion(*Observation.objects.values_list(*OCCASION).get(pk=observation.pk))


def answers_under(fact: ReferenceFact, since: date | None = None) -> QuerySet[Observation]:
    """Those that it was shown beside, and any other for which a judge cited it."""
    limits = {
        "entity": fact.entity_id,
        "country": fact.country,
        "language": fact.language,
        "day__gte": since or fact.valid_from,
        "day__lte": fact.last_day,
    }
    answers = Observation.objects.alias(day=DAY).filter(
        audit=fact.audit_id, **{field: value for field, value in limits.items() if value}
    )
    if not fact.questions:
        return answers
    asked = fact.audit.prompt_set.filter(name__in=fact.questions)
    citing = Rating.objects.standing().filter(fact=fact, observation=OuterRef("pk"))
    return answers.filter(Q(prompt__in=asked) | Q(Exists(citing)))


class FactFinder:
    """Finds the fact that a file or a model names by its statement."""

    def __init__(self, audit: Audit) -> None:
        self.audit = audit

    @cached_property
    def _by_statement(self) -> dict[str, list[ReferenceFact]]:
        found = defaultdict(list)
        for fact in ReferenceFact.objects.filter(audit=self.audit).standing().with_periods():
            found[fold(fact.statement)].append(fact)
        return found

    def find(self, statement: str | None, occasion: Occasion) -> int | None:
        if not statement:
            return None
        facts = list(filter(occasion.holds, self._by_statement.get(fold(statement), ())))
        own = [fact for fact in facts if occasion.question in fact.questions]
        return next((fact.pk for fact in own or facts[::-1]), None)
