"""A finding as pages, files and endpoints show it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.urls import reverse

from languages.assessments.states import States, gates_of
from languages.findings.answers import NO_FACT
from languages.findings.counting import COUNTS, Counts, Course
from languages.findings.examples import Example
from languages.findings.fixes import first_wave_after
from languages.models import Fix, Tracing
from panels.audits.models import Audit, Entity, ReferenceFact, Wave
from panels.method.estimator import Interval
from panels.method.figures.gates import gates_against
from panels.method.vocabulary import FixOwner

OVER = (Course.GONE, Course.FACT_ENDED)


@dataclass(frozen=True, kw_only=True)
class InWave(Counts):
    """It has no course if it read no answer where the finding was last seen."""

    wave: int
    course: Course | None
    rate: Interval | None
    fixes: Sequence[Fix]  # done since the wave before


@dataclass(frozen=True, kw_only=True)
class InPlace(Counts):
    name: str  # of a product or a question, or the code of a language or a country


class Place(NamedTuple):
    """Its verdicts of all waves. It has a product only in a question audit."""

    country: str
    product: str
    language: str
    answers: int
    critical: int


class Share(NamedTuple):
    """A finding's verdicts in one language and wave. `owner` is None unless the tracing stands."""

    language: str
    wave: int
    answers: int
    tracing: Tracing | None
    owner: FixOwner | None


@dataclass
class Records:
    """What people have recorded about an audit's findings, read once and only if it is shown."""

    audit: Audit

    @cached_property
    def gates(self) -> States:
        return gates_of(self.audit).states

    @cached_property
    def waves(self) -> dict[int, Wave]:
        return {wave.number: wave for wave in self.audit.wave_set.all()}

    @cached_property
    def fixes(self) -> dict[tuple[int, int], list[Fix]]:
        return _by_finding(self.audit.fixes.select_related("note"))

    @cached_property
    def tracings(self) -> dict[tuple[int, int], list[Tracing]]:
        tracings = Tracing.objects.filter(audit=self.audit)
        return _by_finding(tracings.select_related("made_by", "note"))


@dataclass
class Finding:
    audit: Audit
    fact: ReferenceFact | None
    entity: Entity | None
    counts: dict[str, Any]
    records: Records
    example: Example | None = None  # given by `quoted`

    @property
    def key(self) -> int:
        return self.fact.pk if self.fact else NO_FACT

    def url(self, route: str) -> str:
        query = {"entity": self.entity.pk} if self.entity else None
        return reverse(route, args=[self.audit.slug, self.key], query=query)

    def get_absolute_url(self) -> str:
        return self.url("languages:finding")

    @property
    def new_fix_url(self) -> str:
        return self.url("languages:add-fix")

    @property
    def referral_url(self) -> str:
        return self.url("languages:refer")

    @property
    def questions(self) -> list[str]:
        return list(self.counts["questions"]["question"])

    @property
    def candidates(self) -> list[str]:
        """The codes of some answers of the last wave that shows it."""
        return list(self.counts["examples"]["id"])

    @cached_property
    def waves(self) -> list[InWave]:
        return [self._in_wave(at) for at in range(len(self.counts["waves"]["wave"]))]

    @cached_property
    def seen(self) -> InWave:
        """The last wave that shows it."""
        waves = self.counts["waves"]
        shown = zip(waves["answers"], waves["labels"], strict=True)
        return self._in_wave(max(at for at, pair in enumerate(shown) if any(pair)))

    @cached_property
    def now(self) -> InWave:
        """The last wave that says anything of it."""
        courses = self.counts["waves"]["course"]
        return self._in_wave(max(at for at, course in enumerate(courses) if course))

    @property
    def recent(self) -> list[InWave]:
        """`now`, and the wave that its course sets it against."""
        if self.now.wave != self.seen.wave:
            return [self.now, self.seen]
        waves = self.counts["waves"]
        telling = [at for at, course in enumerate(waves["course"]) if course]
        return [self.now, *map(self._in_wave, telling[-2:-1])]

    def _in_wave(self, at: int) -> InWave:
        row = {name: column[at] for name, column in self.counts["waves"].items()}
        waves = self.records.waves.values()
        fixes = [fix for fix in self.fixes if first_wave_after(fix, waves) == row["wave"]]
        row["course"] = row["course"] and Course(row["course"])
        return InWave(**row, fixes=fixes)

    @cached_property
    def course(self) -> Course:
        """Answers cannot contradict a fact that no longer holds, so they do not show it gone."""
        assert self.now.course
        if self.fact and not self.now.shown:
            last_day = self.fact.last_day
            has_ended = last_day and last_day < self.records.waves[self.now.wave].ends_on
            if has_ended or hasattr(self.fact, "superseded_by"):
                return Course.FACT_ENDED
        return self.now.course

    @property
    def is_over(self) -> bool:
        return self.course in OVER

    @property
    def fixes(self) -> list[Fix]:
        return self.records.fixes.get((self.key, self.counts["entity"]), [])

    @cached_property
    def tracings(self) -> dict[tuple[str, int], Tracing]:
        own = self.records.tracings.get((self.key, self.counts["entity"]), [])
        return {(one.language, one.wave): one for one in own}

    @property
    def fix(self) -> Fix | None:
        return self.fixes[-1] if self.fixes else None

    @cached_property
    def by_language(self) -> list[InPlace]:
        """Those that show it in the last wave that does, the commonest first."""
        return places_in(self.counts["languages"], "language")

    @property
    def languages(self) -> list[str]:
        return [place.name for place in self.by_language]

    @property
    def leading_language(self) -> InPlace | None:
        """None if another shows it as often, or if no other was read."""
        first, *others = self.by_language
        if others:
            return first if first.sightings > others[0].sightings else None
        read_elsewhere = (first.scored, first.labelled) != (self.seen.scored, self.seen.labelled)
        return first if read_elsewhere else None

    @cached_property
    def by_product(self) -> list[InPlace]:
        return places_in(self.counts["products"], "product") if self.entity else []

    @property
    def answers(self) -> int:
        """Its verdicts of all waves, like all that follows."""
        return sum(self.counts["waves"]["answers"])

    @property
    def critical(self) -> int:
        return sum(self.counts["waves"]["critical"])

    @cached_property
    def _totals(self) -> Any:
        return json.loads(self.counts["totals"])

    @cached_property
    def places(self) -> list[Place]:
        return [Place(*row) for row in _rows(self._totals["places"], Place._fields)]

    @property
    def products(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for place in self.places if self.entity else ():
            counts[place.product] += place.answers
        return dict(counts.most_common())

    @cached_property
    def shares(self) -> list[Share]:
        return [self._share(*row) for row in _rows(self._totals["shares"], Share._fields[:3])]

    def _share(self, tag: str, wave: int, answers: int) -> Share:
        tracing = self.tracings.get((tag, wave))
        owner = FixOwner(tracing.owner) if tracing else None
        stands = owner and not gates_against(owner, self.records.gates[tag])
        return Share(tag, wave, answers, tracing, owner if stands else None)

    @property
    def owners(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for share in self.shares if self.tracings else ():
            if share.owner:
                counts[share.owner.value] += share.answers
        return dict(counts.most_common())

    @property
    def not_traced(self) -> int:
        return self.answers - sum(self.owners.values())


def _by_finding(records: Iterable[Any]) -> dict[tuple[int, int], list[Any]]:
    found = defaultdict(list)
    for one in records:
        found[one.fact_id or NO_FACT, one.entity_id or 0].append(one)
    return found


def places_in(columns: Mapping[str, Any], by: str) -> list[InPlace]:
    rows = _rows(columns, [by, *COUNTS])
    return [InPlace(name=name, **dict(zip(COUNTS, row, strict=True))) for name, *row in rows]


def _rows(columns: Mapping[str, Any] | None, names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(columns[name] for name in names), strict=True) if columns else iter(())
