"""A card's rows, gathered and ordered as its tables show them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from geo1000.cards import words
from panels.core.names import by_name, country_name, language_name
from panels.method.card import AnyCard, Card, is_question_card
from panels.method.figures.agreement import Agreement
from panels.method.figures.alarms import Alarm
from panels.method.figures.countries import STATUS_OF_OUTCOME, CountryRow
from panels.method.figures.escalations import BY_SEVERITY
from panels.method.ratios import Ratio, ratio
from panels.method.vocabulary import (
    GATE_FAILURES,
    AlarmEnding,
    AlarmType,
    EventFinding,
    GateState,
    Ladder,
    LanguageSet,
    Support,
)

SEEN = list(dict.fromkeys(STATUS_OF_OUTCOME.values()))


def language_tables(card: Card) -> dict[str, Any]:
    rows = card["languages"]["rows"]
    ordered = [(tag, rows[tag]) for tag in by_name(rows, language_name)]
    spread = card["languages"]["critical_spread"]
    ends = {"highest": spread["highest"], "lowest": spread["lowest"]} if spread else {}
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


def judged_languages(card: AnyCard) -> Mapping[str, Any]:
    """By tag, each with its `gates`, `attribution` and `agreement`."""
    if is_question_card(card):
        return {tag: row for tag, row in card["languages"].items() if row["judged"]}
    return card["languages"]["rows"]


def agreement_table(card: AnyCard) -> dict[str, Any]:
    rows = judged_languages(card)
    rated = {tag: one for tag in by_name(rows, language_name) if (one := rows[tag]["agreement"])}
    return {"rated": list(rated.items()), "pooled": pooled_agreement(rated.values())}


def pooled_agreement(agreements: Iterable[Agreement | None]) -> Ratio:
    raw = [one["raw"] for one in agreements if one]
    return ratio(sum(one["numerator"] for one in raw), sum(one["denominator"] for one in raw))


def _matrix(totals: dict[str, float], rows: list[tuple[str, dict[str, float]]]) -> dict[str, Any]:
    """Counts by language and code, without the rows and columns that are all zero."""
    codes = [code for code, _total in words.seen(totals)]
    counted = [
        (tag, [round(row[code]) for code in codes]) for tag, row in rows if any(row.values())
    ]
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


def gate_groups(rows: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Languages whose gates stand alike, those with a failed gate first."""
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


def alarm_groups(card: Card) -> list[dict[str, Any]]:
    return _by_type(card["alarms"])


def ending_groups(card: Card) -> list[dict[str, Any]]:
    """The alarms that ended without an escalation, by reason and type."""
    alone = [alarm for alarm in card["ended_alarms"] if alarm["escalation"] is None]
    return [
        {"ending": ending.value, **group}
        for ending in AlarmEnding
        for group in _by_type(alarm for alarm in alone if alarm["ending"] == ending)
    ]


def escalation_rows(card: Card) -> list[dict[str, Any]]:
    """The most severe first. A rate is shown only where this card has the country's score."""
    covered: defaultdict[int | None, list[Any]] = defaultdict(list)
    for alarm in [*card["alarms"], *card["ended_alarms"]]:
        covered[alarm["escalation"]].append(alarm)
    rows = [_row(card, one, covered[one["number"]]) for one in card["escalations"]]
    return sorted(rows, key=lambda row: BY_SEVERITY.index(row["groups"][0]["type"]))


def confirmed_critical(card: Card) -> int:
    """How many escalations confirmed a Critical event."""
    critical = {a["escalation"] for a in card["ended_alarms"] if a["type"] == AlarmType.CRITICAL}
    return sum(
        one["decision"]["finding"] != EventFinding.NOT_CONFIRMED
        for one in card["escalations"]
        if one["decision"] and one["number"] in critical
    )


def _row(card: Card, escalation: dict[str, Any], alarms: list[Any]) -> dict[str, Any]:
    rows = card["countries"]["rows"]
    countries = {alarm["country"] for alarm in alarms} & rows.keys()
    scored = {code for code in countries if rows[code]["score"]}
    claimed = escalation["decision"]["country_rates"] if escalation["decision"] else []
    return escalation | {
        "groups": _by_type(alarms),
        "ending": alarms[0].get("ending"),
        "day": words.day(escalation["steps"][-1]["on"]),
        "rates": [(code, rows[code]["score"]) for code in claimed if code in scored],
        "exploratory": [code for code in scored if rows[code]["ladder"] == Ladder.EXPLORATORY],
        "unscored": countries - scored,
    }


def _by_type(alarms: Iterable[Alarm]) -> list[dict[str, Any]]:
    """By severity, and within a type by country."""
    places: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for alarm in alarms:
        places[alarm["type"]][alarm["country"]].append(alarm["language"])
    return [
        {
            "type": kind.value,
            "alarms": sum(map(len, found.values())),
            "places": [(code, set(found[code])) for code in by_name(found, country_name)],
        }
        for kind in BY_SEVERITY
        if (found := places[kind])
    ]


def traced_rows(card: AnyCard) -> list[dict[str, Any]]:
    """Languages with a shortfall, or none at all while nothing is traced."""
    tracing = card["tracing"]
    if all(one["not_traced"] == one["not_passed"] for one in tracing.values()):
        return []

    def as_rate(tag: str) -> dict[str, Any]:
        """Only among all of one product's answers is the count a rate."""
        if is_question_card(card) or is_sampled(card):
            return {}
        row = card["languages"]["rows"][tag]
        shortfall = ratio(tracing[tag]["not_passed"], row["answer_coverage"]["denominator"])
        return {"score": row["score"], "shortfall": shortfall}

    tags = [tag for tag in by_name(tracing, language_name) if tracing[tag]["not_passed"]]
    return [{"tag": tag, **as_rate(tag), **tracing[tag]} for tag in tags]


def is_sampled(card: AnyCard) -> bool:
    """Whether people judged only a sample of the answers, and a model labelled the rest."""
    return bool((checks := card.get("checks")) and checks["draw"])


def gate_change_groups(card: AnyCard) -> list[dict[str, Any]]:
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
