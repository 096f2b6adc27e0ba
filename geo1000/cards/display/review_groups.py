"""The review of languages, gathered as the card shows it."""

from collections import defaultdict
from typing import Any

from geo1000.cards.figures.compute import Card
from panels.core.names import by_name, language_name
from panels.method.ratios import ratio
from panels.method.vocabulary import GateState


def traced_rows(card: Card) -> list[dict[str, Any]]:
    """Languages with a shortfall, or none at all while nothing is traced."""
    tracing, rows = card["tracing"], card["languages"]["rows"]
    if all(one["not_traced"] == one["not_passed"] for one in tracing.values()):
        return []
    return [
        {
            "tag": tag,
            "score": rows[tag]["score"],
            "shortfall": ratio(
                tracing[tag]["not_passed"], rows[tag]["answer_coverage"]["denominator"]
            ),
            **tracing[tag],
        }
        for tag in by_name(tracing, language_name)
        if tracing[tag]["not_passed"]
    ]


def gate_change_groups(card: Card) -> list[dict[str, Any]]:
    """Changes that were made alike on one day; reversals before first assessments."""
    alike = defaultdict(list)
    for change in card["gate_changes"]:
        key = change["on"], change["gate"], change["before"], change["after"]
        alike[key].append(change["language"])
    groups = [
        {"on": on, "gate": gate, "before": before, "after": after, "tags": tags}
        for (on, gate, before, after), tags in alike.items()
    ]
    return sorted(groups, key=lambda group: group["before"] == GateState.NOT_ASSESSED)
