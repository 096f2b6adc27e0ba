"""An audit's criteria, and what follows from an answer's level on each."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import msgspec
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.method import study
from panels.method.study import NOT_APPLICABLE
from panels.method.study_format.subjects import CONTROL, DOES_NOT_APPLY
from panels.method.vocabulary import ErrorKind, Outcome
from panels.tables import spelling

MOST_CRITERIA = 10
MOST_LEVELS = 8  # each has a digit, and so have the two that every scale shares
LONGEST_NAME = 60
LONGEST_GUIDE = 2_000
KEY = re.compile("[a-z][a-z0-9_]{0,39}")
CANNOT_TELL = Outcome.UNKNOWN.value
RESERVED = {*DOES_NOT_APPLY, spelling.key(CANNOT_TELL), "cannottell", ""}

Levels = Mapping[str, str]  # by a criterion's key


@dataclass(frozen=True)
class Criterion:
    """The scale is `passing` and then `failing`, best first.

    With `fails_as`, an answer that fails it cannot pass, and has that kind of error by default.
    """

    key: str
    name: str
    passing: Sequence[str]
    failing: Sequence[str]
    guide: str = ""
    fails_as: str = ""

    @property
    def scale(self) -> list[str]:
        return [*self.passing, *self.failing]

    @property
    def choices(self) -> dict[str, str]:
        """All that a judge can say, each with its words."""
        shared = {NOT_APPLICABLE: _("Does not apply"), CANNOT_TELL: _("Cannot tell")}
        return {level: level for level in self.scale} | shared

    @property
    def in_study(self) -> study.Criterion:
        return study.Criterion({level: level in self.failing for level in self.scale}, self.name)


class Rubric(tuple[Criterion, ...]):
    __slots__ = ()

    @classmethod
    def of(cls, stored: Sequence[Mapping[str, Any]]) -> Self:
        return cls(Criterion(**one) for one in stored)

    @property
    def decides(self) -> bool:
        """Whether the outcome follows from it."""
        return any(one.fails_as for one in self)

    def failed(self, levels: Levels) -> dict[str, bool]:
        """Of each criterion on which the level is known."""
        known = (one for one in self if levels.get(one.key, CANNOT_TELL) != CANNOT_TELL)
        return {one.key: levels[one.key] in one.failing for one in known}

    def forbids_a_pass(self, levels: Levels) -> Criterion | None:
        failed = (one for one in self if one.fails_as and levels.get(one.key) in one.failing)
        return next(failed, None)

    def completed(self, levels: Levels, outcome: str, error: str) -> tuple[str, str]:
        """The outcome and the kind of error, each from the levels where it was left empty."""
        if failed := self.forbids_a_pass(levels):
            outcome = outcome or Outcome.ISSUE.value
            faulty = outcome in (Outcome.ISSUE, Outcome.CRITICAL)
            return outcome, error or (failed.fails_as if faulty else "")
        said = {levels.get(one.key) for one in self if one.fails_as}
        # Where nothing applies there may be no answer, which only a judge can say.
        if outcome or None in said or said <= {NOT_APPLICABLE}:
            return outcome, error
        return (Outcome.UNKNOWN if CANNOT_TELL in said else Outcome.PASS).value, error

    def in_words(self, stored: str) -> dict[str, str]:
        """By each criterion's name."""
        levels = read(stored)
        return {one.name: one.choices[levels.get(one.key, CANNOT_TELL)] for one in self}


def written(by_key: Mapping[str, object]) -> str:
    """As a column holds it: one spelling, so that databases and checksums can compare it."""
    known = {key: value for key, value in sorted(by_key.items()) if value != CANNOT_TELL}
    return json.dumps(known, ensure_ascii=False, separators=(",", ":")) if known else ""


def read(stored: str) -> dict[str, Any]:
    return json.loads(stored) if stored else {}


def cleaned(given: object) -> list[dict[str, Any]]:
    """Criteria as an audit stores them, with their names spelt as a study reads them."""
    try:
        criteria = [_tidied(one) for one in msgspec.convert(given, list[Criterion])]
    except msgspec.ValidationError as error:
        raise ValidationError({"criteria": str(error)}) from None
    if len(criteria) > MOST_CRITERIA:
        message = _("An audit has at most %(most)s criteria.") % {"most": MOST_CRITERIA}
        raise ValidationError({"criteria": message})
    faults = [
        f"{one.name[:LONGEST_NAME] or one.key[:LONGEST_NAME]}: {fault}"
        for place, one in enumerate(criteria)
        for fault in _faults(one, criteria[:place])
    ]
    if faults:
        raise ValidationError({"criteria": faults})
    return [asdict(one) for one in criteria]


def _tidied(one: Criterion) -> Criterion:
    return replace(
        one,
        name=spelling.as_name(one.name),
        passing=list(map(spelling.as_name, one.passing)),
        failing=list(map(spelling.as_name, one.failing)),
        guide=one.guide.replace("\r\n", "\n").replace("\0", "").strip(),
    )


def _faults(one: Criterion, earlier: Sequence[Criterion]) -> Iterator[str]:
    loose = spelling.key
    if not KEY.fullmatch(one.key):
        yield _("A key is up to 40 of a to z, digits and _, and starts with a letter.")
    if any(loose(o.key) == loose(one.key) or o.name == one.name for o in earlier):
        yield _("Another criterion has this key or name.")
    if any(not 0 < len(n) <= LONGEST_NAME or CONTROL.search(n) for n in (one.name, *one.scale)):
        message = _("Give it and each of its levels a name of at most %(limit)s characters.")
        yield message % {"limit": LONGEST_NAME}
    if not (one.passing and one.failing) or len(one.scale) > MOST_LEVELS:
        message = _("A scale has a level that passes, one that fails, and at most %(most)s in all.")
        yield message % {"most": MOST_LEVELS}
    elif len({loose(level) for level in one.scale} - RESERVED) < len(one.scale):
        yield _(
            "Give each level other letters or digits. Leave out “Does not apply” and “Cannot tell”,"
            " which every scale has."
        )
    if len(one.guide) > LONGEST_GUIDE:
        yield _("Its guide is longer than %(limit)s characters.") % {"limit": LONGEST_GUIDE}
    if one.fails_as not in ("", *ErrorKind):
        yield _("Choose among %(codes)s.") % {"codes": ", ".join(ErrorKind)}
