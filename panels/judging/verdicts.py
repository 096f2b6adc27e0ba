"""From an answer's ratings to its verdict. Pure, so that the queue and imports share it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from panels.audits.criteria.rubric import read, written
from panels.audits.models import Audit, Language
from panels.method.vocabulary import Code, Drift, Outcome
from panels.tables.faults import N_

JUDGED_OUTCOMES = tuple(outcome for outcome in Outcome if outcome != Outcome.ACCESS_FAILURE)
FAULTY = (Outcome.ISSUE, Outcome.CRITICAL)


class Stage(Code):
    FIRST = "first", N_("Independent rating")
    THIRD = "third", N_("Third judge")
    CONSENSUS = "consensus", N_("Consensus")


class Mark(NamedTuple):
    """As much of a standing rating as a verdict needs."""

    outcome: str
    error: str
    drift: str
    stage: str = Stage.FIRST
    levels: str = ""
    failed: str = ""


class Verdict(NamedTuple):
    outcome: str
    error: str
    drift: str
    levels: str = ""


UNDECIDED = Verdict(Outcome.UNKNOWN, "", Drift.UNKNOWN)


@dataclass(frozen=True)
class Plan:
    """A language's `judging_plan`, with its audit's `seed` and `double_rated_share`."""

    kind: str
    seed: int
    share: float

    def judges_wanted(self, code: str, marks: Sequence[Mark]) -> int:
        """How many independent ratings the observation with this code needs."""
        if self.kind != Language.JudgingPlan.SAMPLED:
            return 1 if self.kind == Language.JudgingPlan.SINGLE else 2
        lot = int.from_bytes(sha256(f"{self.seed}:{code}".encode()).digest()[:8]) / 2**64
        critical = any(mark.outcome == Outcome.CRITICAL for mark in marks)
        return 2 if critical or lot < self.share else 1

    def verdict(self, code: str, marks: Sequence[Mark]) -> Verdict | None:
        """None until the ratings, given oldest first, are complete."""
        return _decide(marks) if len(marks) >= self.judges_wanted(code, marks) else None


def plans_of(audit: Audit, *tags: str) -> dict[str, Plan]:
    """By language: of these, or of all."""
    languages = audit.language_set.filter(tag__in=tags) if tags else audit.language_set
    kinds = languages.values_list("tag", "judging_plan")
    return {tag: Plan(kind, audit.seed, audit.double_rated_share) for tag, kind in kinds}


def last_word(marks: Sequence[Mark]) -> Verdict:
    """The verdict when no further rating can come: a lone one stands, a dispute stays unknown."""
    return (_decide(marks) if marks else None) or _undisputed(marks)


def _undisputed(marks: Sequence[Mark]) -> Verdict:
    """A dispute over one criterion takes nothing from the outcome or the other criteria."""
    if not any(mark.levels for mark in marks):
        return UNDECIDED
    halves = [mark for mark in marks if mark.stage == Stage.CONSENSUS]
    last = halves if len(halves) == 2 else marks
    verdict = _merge(last) if len({mark.outcome for mark in last}) == 1 else UNDECIDED
    return verdict._replace(levels=_levels(last, needed=len(last)))


def _decide(marks: Sequence[Mark]) -> Verdict | None:
    agreed = [mark for mark in marks if mark.stage == Stage.CONSENSUS]
    if len(agreed) == 2 and _alike(agreed):
        return _merge(agreed)._replace(levels=_levels(agreed, needed=2))
    votes = [mark for mark in marks if mark.stage != Stage.CONSENSUS]
    if len(votes) == 2 and (agreed or not _alike(votes)):
        return None
    outcome, count = Counter(mark.outcome for mark in votes).most_common(1)[0]
    majority = len(votes) // 2 + 1
    if count >= majority:
        verdict = _merge([mark for mark in votes if mark.outcome == outcome])
    else:
        verdict = UNDECIDED._replace(drift=_drift(votes))
    return verdict._replace(levels=_levels(votes, needed=majority))


def _alike(marks: Sequence[Mark]) -> bool:
    """In the outcome, and in whether each criterion fails."""
    return len({(mark.outcome, mark.failed) for mark in marks}) == 1


def _levels(marks: Sequence[Mark], *, needed: int) -> str:
    """Where enough agree on whether a criterion fails: the level that they name most, or first."""
    sides = defaultdict(list)
    for mark in marks:
        levels = read(mark.levels)
        for key, fails in read(mark.failed).items():
            sides[key, fails].append(levels[key])
    carried = {key: named for (key, _fails), named in sides.items() if len(named) >= needed}
    return written({key: max(named, key=named.count) for key, named in carried.items()})


def _merge(marks: Sequence[Mark]) -> Verdict:
    """Of marks with one outcome. Between error kinds named equally often, the first holds."""
    errors = [mark.error for mark in marks if mark.error]
    return Verdict(marks[0].outcome, max(errors, key=errors.count, default=""), _drift(marks))


def _drift(marks: Sequence[Mark]) -> str:
    seen = [mark.drift for mark in marks if mark.drift != Drift.UNKNOWN]
    return next((drift for drift in seen if 2 * seen.count(drift) > len(seen)), Drift.UNKNOWN)
