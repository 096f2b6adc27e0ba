"""Findings as pages and endpoints show them: counts, never rates."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F
from django.http import Http404
from django.urls import reverse

from languages.assessments.states import gates_of
from languages.findings.answers import NO_FACT, answers_of
from languages.models import Tracing
from panels.audits.models import Audit, Entity, ReferenceFact, Snapshot
from panels.core.database.bulk import Among
from panels.core.names import language_name, some_names
from panels.fieldwork.models import ObservationText
from panels.method.figures.gates import gates_against
from panels.method.vocabulary import Code, FixOwner
from panels.tables.faults import N_

MOST_LINKS = 20
LATEST = 1000  # answers whose links are counted
# Where three answers were to be expected, chance shows none about one time in twenty.
EXPECTED_TO_TELL = 3


class Course(Code):
    NOT_RECHECKED = "NOT_RECHECKED", N_("Not checked again yet")
    STILL_SEEN = "STILL_SEEN", N_("Still seen")
    TOO_FEW = "TOO_FEW", N_("Too few answers to tell")
    NOT_SEEN_SINCE = "NOT_SEEN_SINCE", N_("Not in the latest wave")
    FACT_ENDED = "FACT_ENDED", N_("The fact no longer holds")


class InWave(NamedTuple):
    """`scored` counts every scored answer in the cells where the finding was ever seen."""

    wave: int
    answers: int
    scored: int


class Place(NamedTuple):
    """It has a country in a population audit, and a product in a question audit."""

    country: str
    product: str
    language: str
    answers: int
    critical: int


class Share(NamedTuple):
    """A finding's answers in one language and wave. `owner` is None unless the tracing stands."""

    language: str
    wave: int
    answers: int
    tracing: Tracing | None
    owner: FixOwner | None


class Link(NamedTuple):
    link: str
    answers: int


@dataclass(frozen=True)
class Finding:
    audit: Audit
    fact: ReferenceFact | None
    entity: Entity | None
    counts: dict[str, Any]
    shares: list[Share]
    last_days: Mapping[int, date]  # of the waves

    @property
    def key(self) -> int:
        return self.fact.pk if self.fact else NO_FACT

    def get_absolute_url(self) -> str:
        query = {"entity": self.entity.pk} if self.entity else None
        return reverse("languages:finding", args=[self.audit.slug, self.key], query=query)

    @cached_property
    def answers(self) -> int:
        return sum(self.counts["places"]["answers"])

    @cached_property
    def critical(self) -> int:
        return sum(self.counts["places"]["critical"])

    @property
    def languages(self) -> list[str]:
        return sorted({share.language for share in self.shares})

    @property
    def language_names(self) -> str:
        return some_names(self.languages, language_name)

    @cached_property
    def places(self) -> list[Place]:
        places = self.counts["places"]
        lacking = dict.fromkeys(("country", "product"), [""] * len(places["answers"]))
        return [Place(*row) for row in _rows(lacking | places, Place._fields)]

    @property
    def products(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for place in self.places if self.entity else ():
            counts[place.product] += place.answers
        return dict(counts.most_common())

    @cached_property
    def waves(self) -> list[InWave]:
        return [InWave(*row) for row in _rows(self.counts["waves"], InWave._fields)]

    @property
    def course(self) -> Course:
        if len(self.waves) == 1:
            return Course.NOT_RECHECKED
        *earlier, latest = self.waves
        if latest.answers:
            return Course.STILL_SEEN
        ended = self.fact and self.fact.last_day
        if ended and ended < self.last_days.get(latest.wave, date.max):
            return Course.FACT_ENDED  # Later answers could not contradict it.
        expected = latest.scored * self.answers / sum(wave.scored for wave in earlier)
        return Course.NOT_SEEN_SINCE if expected >= EXPECTED_TO_TELL else Course.TOO_FEW

    @property
    def owners(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for share in self.shares:
            if share.owner:
                counts[share.owner.value] += share.answers
        return dict(counts.most_common())

    @property
    def not_traced(self) -> int:
        return self.answers - sum(self.owners.values())

    @cached_property
    def latest(self) -> list[int]:
        """The ids of its latest answers."""
        answers = answers_of(self.audit, self.fact, self.entity).order_by("-pk")
        return list(answers.values_list("pk", flat=True)[:LATEST])

    @cached_property
    def links(self) -> list[Link]:
        """Read from the latest answers each time, so that an erasure leaves none behind."""
        texts = ObservationText.objects.filter(Among(F("pk"), self.latest)).order_by("-pk")
        cited = texts.values_list("links", flat=True)
        counts = Counter(link for links in cited for link in dict.fromkeys(links))
        return [Link(*pair) for pair in counts.most_common(MOST_LINKS)]


def findings_of(audit: Audit, key: int | None = None) -> list[Finding]:
    """All, or that of this key. The gravest come first, and last the one that has no fact."""
    stored = Snapshot.objects.of(audit).values_list("findings", flat=True).first()
    chosen = [counts for counts in stored or [] if key in (None, counts["key"])]
    cited = ReferenceFact.objects.filter(Among(F("pk"), [counts["key"] for counts in chosen]))
    facts = cited.with_periods().in_bulk()
    entities = audit.entities.in_bulk() if audit.is_question_audit else {}
    last_days = dict(audit.wave_set.values_list("number", "ends_on"))
    states = gates_of(audit).states
    tracings = {
        (one.fact_id or NO_FACT, one.entity_id, one.language, one.wave): one
        for one in Tracing.objects.filter(audit=audit).select_related("made_by", "note")
    }

    def share(counts: dict[str, Any], tag: str, wave: int, answers: int) -> Share:
        tracing = tracings.get((counts["key"], counts.get("entity"), tag, wave))
        owner = FixOwner(tracing.owner) if tracing else None
        stands = owner and not gates_against(owner, states[tag])
        return Share(tag, wave, answers, tracing, owner if stands else None)

    findings = [
        Finding(
            audit,
            facts.get(counts["key"]),
            entities.get(counts.get("entity")),
            counts,
            [share(counts, *row) for row in _rows(counts["shares"], Share._fields[:3])],
            last_days,
        )
        for counts in chosen
    ]
    return sorted(
        findings,
        key=lambda one: (not one.fact, -one.critical, -one.answers, one.key, str(one.entity)),
    )


def get_finding(audit: Audit, key: int, entity: str | None = None) -> Finding:
    """The id of its `entity` is needed where findings about several share the key."""
    found = [
        one for one in findings_of(audit, key) if entity in (None, str(one.counts.get("entity")))
    ]
    if len(found) != 1:
        raise Http404
    return found[0]


def _rows(columns: dict[str, list[Any]], names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(columns[name] for name in names), strict=True)
