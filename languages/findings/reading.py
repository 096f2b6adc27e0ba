"""Findings as pages and endpoints show them: counts, never rates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F
from django.http import Http404

from languages.assessments.states import gates_of
from languages.findings.answers import NO_FACT, answers_of
from languages.models import Tracing
from panels.audits.models import Audit, ReferenceFact, Snapshot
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


class InWave(NamedTuple):
    """`scored` counts every scored answer in the cells where the finding was ever seen."""

    wave: int
    answers: int
    scored: int


class Place(NamedTuple):
    country: str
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
    counts: dict[str, Any]
    shares: list[Share]

    @property
    def key(self) -> int:
        return self.fact.pk if self.fact else NO_FACT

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
        return [Place(*row) for row in _rows(self.counts["places"], Place._fields)]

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
    stored = Snapshot.objects.of(audit).values_list("findings", flat=True).first()
    facts = ReferenceFact.objects.filter(audit=audit).in_bulk()
    states = gates_of(audit).states
    tracings = {
        (one.fact_id or NO_FACT, one.language, one.wave): one
        for one in Tracing.objects.filter(audit=audit).select_related("made_by", "note")
    }

    def share(finding: int, tag: str, wave: int, answers: int) -> Share:
        tracing = tracings.get((finding, tag, wave))
        owner = FixOwner(tracing.owner) if tracing else None
        stands = owner and not gates_against(owner, states[tag])
        return Share(tag, wave, answers, tracing, owner if stands else None)

    findings = [
        Finding(
            audit,
            facts.get(counts["key"]),
            counts,
            [share(counts["key"], *row) for row in _rows(counts["shares"], Share._fields[:3])],
        )
        for counts in stored or []
        if key in (None, counts["key"])
    ]
    return sorted(findings, key=lambda one: (not one.fact, -one.critical, -one.answers, one.key))


def get_finding(audit: Audit, key: int) -> Finding:
    if found := findings_of(audit, key):
        return found[0]
    raise Http404


def _rows(columns: dict[str, list[Any]], names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(columns[name] for name in names), strict=True)
