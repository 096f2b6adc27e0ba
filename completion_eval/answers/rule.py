"""The acceptance rule: enough answers, and few enough wrong ones."""

from dataclasses import dataclass
from typing import TypedDict

from panels.method.ratios import reaches


class Condition(TypedDict):
    limit: float
    actual: float | None
    met: bool | None


@dataclass(frozen=True)
class Rule:
    min_coverage: float | None = None
    max_wrong: int | None = None
    max_critical: int | None = None

    def conditions(
        self, coverage: float | None, wrong: int, critical: int | None
    ) -> dict[str, Condition]:
        """Each limit that is set. `met` is None where the results cannot tell."""
        conditions = {}
        if (least := self.min_coverage) is not None:
            met = None if coverage is None else reaches(coverage, least)
            conditions["min_coverage"] = Condition(limit=least, actual=coverage, met=met)
        if (most := self.max_wrong) is not None:
            conditions["max_wrong"] = Condition(limit=most, actual=wrong, met=wrong <= most)
        if (most := self.max_critical) is not None:
            # Without severities, any wrong answer might be a Critical one.
            met = (wrong <= most or None) if critical is None else critical <= most
            conditions["max_critical"] = Condition(limit=most, actual=critical, met=met)
        return conditions

    def accepts(self, coverage: float | None, wrong: int, critical: int | None) -> bool | None:
        """None with no limits, or where one cannot be told and none has failed."""
        verdicts = {found["met"] for found in self.conditions(coverage, wrong, critical).values()}
        if False in verdicts:
            return False
        return True if verdicts == {True} else None
