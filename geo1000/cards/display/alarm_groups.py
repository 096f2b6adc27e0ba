"""A card's alarms and escalations, gathered and ordered as its page shows them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from geo1000.cards.display import words
from geo1000.cards.figures.compute import Card
from panels.core.names import by_name, country_name
from panels.method.vocabulary import AlarmEnding, AlarmType, EventFinding, Ladder
from sentinels.alarms.protocol import BY_SEVERITY
from sentinels.alarms.record import Alarm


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
