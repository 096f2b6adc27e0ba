from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from panels.method.figures.conformance import Standing
from panels.method.figures.rules import RULES, Holding


@dataclass(frozen=True)
class Row:
    rule: str
    summary: str
    held: list[str]
    how: str
    failure_modes: list[str]
    standing: Standing
    attested: bool


def rule_rows(standings: Mapping[str, str]) -> list[Row]:
    """A card's `conformance` in the reader's language, what needs attention first."""
    rows = [
        Row(
            f"CH07-{rule.id}",
            _(rule.summary),
            [_(holding.label) for holding in rule.held],
            _(rule.how),
            [f"CH07-F{number:02}" for number in rule.failure_modes],
            Standing(standings[rule.id]),
            Holding.ATTESTED in rule.held,
        )
        for rule in RULES.values()
    ]
    return sorted(rows, key=lambda row: list(Standing).index(row.standing))


def rules_standing(standings: Mapping[str, str], standing: str) -> list[Row]:
    return [row for row in rule_rows(standings) if row.standing == standing]
