"""A card's rows, gathered and ordered as its tables show them."""

from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _

from geo1000.cards.display import words
from geo1000.cards.figures.compute import Card
from panels.core.names import by_name, country_name, language_name
from panels.method.ratios import ratio
from panels.method.vocabulary import GATE_FAILURES, GateState, LanguageSet, Support
from sentinels.figures import STATUS_OF_OUTCOME, CountryRow

SEEN = list(dict.fromkeys(STATUS_OF_OUTCOME.values()))


def language_tables(card: Card) -> dict[str, Any]:
    rows = card["languages"]["rows"]
    ordered = [(tag, rows[tag]) for tag in by_name(rows, language_name)]
    spread = card["languages"]["critical_spread"]
    ends = {"highest": spread["highest"], "lowest": spread["lowest"]} if spread else {}
    rated = [(tag, row["agreement"]) for tag, row in ordered if row["agreement"]]
    limited = [tag for tag, row in ordered if row["support"] == Support.LIMITED]
    return {
        "rows": ordered,
        "critical_ends": [(end, tag, rows[tag]["critical_rate"]) for end, tag in ends.items()],
        "by_support": [
            (_("Officially supported languages"), set(card["languages"]["main"]) - set(limited)),
            (_("Languages with limited support"), limited),
            (_("Experimental languages"), card["languages"]["experimental"]),
        ],
        "uncompared": [tag for tag, row in ordered if row["obstacles"]],
        "rated": rated,
        "agreement": ratio(
            sum(agreement["raw"]["numerator"] for _tag, agreement in rated),
            sum(agreement["raw"]["denominator"] for _tag, agreement in rated),
        ),
        "errors": _matrix(card["counts"]["errors"], [(tag, row["errors"]) for tag, row in ordered]),
        "drift": _matrix(card["counts"]["drift"], [(tag, row["drift"]) for tag, row in ordered]),
        "has_plan": any(row["response_rate"] for row in rows.values()),
        "has_low_resource": any(LanguageSet.LOW_RESOURCE in row["sets"] for row in rows.values()),
        "unscored": [
            tag
            for tag, row in ordered
            if not row["score"] and tag not in card["languages"]["not_tested"]
        ],
        "gate_failures": [
            (gate, failure, [tag for tag, row in ordered if failure in row["gate_failures"]])
            for gate, failure in GATE_FAILURES.items()
        ],
    }


def _matrix(totals: dict[str, int], rows: list[tuple[str, dict[str, int]]]) -> dict[str, Any]:
    """Counts by language and code, without the rows and columns that are all zero."""
    codes = [code for code, _total in words.seen(totals)]
    counted = [(tag, [row[code] for code in codes]) for tag, row in rows if any(row.values())]
    return {"codes": codes, "rows": counted}


def country_tables(card: Card) -> dict[str, Any]:
    """In the order of the alphabet, since an exploratory score belongs in no ranking."""
    rows = card["countries"]["rows"]
    ordered = [(code, rows[code]) for code in by_name(rows, country_name)]
    return {
        "scored": [(code, row) for code, row in ordered if row["unknown_range"]],
        "statuses": SEEN,
        "unscored": [(code, row, _seen(row)) for code, row in ordered if row["statuses"]],
        "fallbacks": [(code, row) for code, row in ordered if row["fallback_languages"]],
        "has_plan": any(row["response_rate"] for row in rows.values()),
    }


def _seen(row: CountryRow) -> list[int]:
    """How many observations stand behind each of the observation statuses."""
    outcomes = row["outcomes"].items()
    return [
        sum(number for outcome, number in outcomes if STATUS_OF_OUTCOME.get(outcome) == status)
        for status in SEEN
    ]


def gate_groups(card: Card) -> list[dict[str, Any]]:
    """Languages whose gates stand alike, those with a failed gate first."""
    rows = card["languages"]["rows"]
    alike = defaultdict(list)
    for tag in by_name(rows, language_name):
        alike[tuple(sorted(rows[tag]["gates"].items()))].append(tag)
    ordered = sorted(
        alike.values(),
        key=lambda tags: (
            GateState.FAILED not in rows[tags[0]]["gates"].values(),
            rows[tags[0]]["attribution"]["to_product"],
        ),
    )
    return [{"tags": tags, **rows[tags[0]]["attribution"]} for tags in ordered]


def main_population(card: Card) -> int:
    return sum(row["population"] for row in card["languages"]["rows"].values() if row["main"])
