"""Findings as pages and endpoints show them: counts, never rates."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from django.db.models import F

from languages.assessments.states import gates_of
from languages.findings.answers import answers_of
from languages.gates import gates_against
from languages.models import Tracing
from panels.audits.models import Audit, ReferenceFact, Snapshot
from panels.core.database.bulk import Among
from panels.core.database.prepared import one_or_404
from panels.fieldwork.models import ObservationText
from panels.method.vocabulary import N_, Code, FixOwner, Gate, GateState, Outcome

NO_FACT = 0  # stands for the fact's id in an address
MOST_LINKS = 20
LATEST = 1000  # answers whose links are counted

Cell = tuple[str, str]  # country and language
Key = TypeVar("Key", bound=Hashable)


class Course(Code):
    NOT_RECHECKED = "NOT_RECHECKED", N_("Not checked again yet")
    STILL_SEEN = "STILL_SEEN", N_("Still seen")
    NOT_SEEN_SINCE = "NOT_SEEN_SINCE", N_("Not in the latest wave")


class Seen(NamedTuple):
    country: str
    language: str
    wave: int
    outcome: str
    answers: int


@dataclass(frozen=True)
class InWave:
    """`scored` counts every scored answer in the cells where the finding was ever seen."""

    wave: int
    answers: int
    scored: int


@dataclass(frozen=True)
class Place:
    country: str
    language: str
    answers: int
    critical: int


@dataclass(frozen=True)
class Share:
    """A finding's answers in one language and wave. `owner` is None unless the tracing stands."""

    language: str
    wave: int
    answers: int
    tracing: Tracing | None
    owner: FixOwner | None


@dataclass(frozen=True)
class Link:
    link: str
    answers: int


@dataclass(frozen=True)
class Finding:
    audit: Audit
    fact: ReferenceFact | None
    seen: list[Seen]
    waves: list[InWave]
    shares: list[Share]

    @property
    def key(self) -> int:
        return self.fact.pk if self.fact else NO_FACT

    @property
    def answers(self) -> int:
        return sum(one.answers for one in self.seen)

    @property
    def critical(self) -> int:
        return sum(one.answers for one in self.seen if one.outcome == Outcome.CRITICAL)

    @property
    def languages(self) -> list[str]:
        return sorted({one.language for one in self.seen})

    @cached_property
    def places(self) -> list[Place]:
        critical = _totals((one for one in self.seen if one.outcome == Outcome.CRITICAL), _cell)
        found = _totals(self.seen, _cell).most_common()
        return [Place(*cell, answers, critical[cell]) for cell, answers in found]

    @property
    def course(self) -> Course:
        if len(self.waves) == 1:
            return Course.NOT_RECHECKED
        return Course.STILL_SEEN if self.waves[-1].answers else Course.NOT_SEEN_SINCE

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
        answers = answers_of(self.audit, self.fact).order_by("-pk")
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
    seen: dict[int | None, list[Seen]] = defaultdict(list)
    scored: dict[Cell, Counter[int]] = defaultdict(Counter)
    counted = Snapshot.objects.filter(audit=audit).values_list("findings", flat=True)
    for fact, country, language, wave, outcome, answers in counted.first() or []:
        scored[country, language][wave] += answers
        if outcome != Outcome.PASS and key in (None, fact or NO_FACT):
            seen[fact].append(Seen(country, language, wave, outcome, answers))
    facts = ReferenceFact.objects.filter(audit=audit).in_bulk()
    states = gates_of(audit).states
    tracings = {
        (one.fact_id, one.language, one.wave): one
        for one in Tracing.objects.filter(audit=audit).select_related("made_by", "note")
    }
    findings = [
        Finding(
            audit,
            facts.get(fact),
            sorted(rows),
            _waves(rows, scored),
            [
                _share(tag, wave, answers, tracings.get((fact, tag, wave)), states[tag])
                for (tag, wave), answers in sorted(
                    _totals(rows, lambda one: (one.language, one.wave)).items()
                )
            ],
        )
        for fact, rows in seen.items()
    ]
    return sorted(findings, key=lambda one: (not one.fact, -one.critical, -one.answers, one.key))


def get_finding(audit: Audit, key: int) -> Finding:
    return one_or_404(findings_of(audit, key))


def _waves(rows: list[Seen], scored: dict[Cell, Counter[int]]) -> list[InWave]:
    """From the first wave that shows it. One that asked nobody in its cells says nothing."""
    found = _totals(rows, lambda one: one.wave)
    there: Counter[int] = Counter()
    for cell in set(map(_cell, rows)):
        there.update(scored[cell])
    return [InWave(wave, found[wave], there[wave]) for wave in sorted(there) if wave >= min(found)]


def _share(
    tag: str, wave: int, answers: int, tracing: Tracing | None, gates: dict[Gate, GateState]
) -> Share:
    owner = FixOwner(tracing.owner) if tracing else None
    stands = owner and not gates_against(owner, gates)
    return Share(tag, wave, answers, tracing, owner if stands else None)


def _cell(one: Seen) -> Cell:
    return one.country, one.language


def _totals(rows: Iterable[Seen], key: Callable[[Seen], Key]) -> Counter[Key]:
    totals: Counter[Key] = Counter()
    for one in rows:
        totals[key(one)] += one.answers
    return totals
