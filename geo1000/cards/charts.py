"""The card's two pictures: languages as dots with intervals, and countries by ladder step."""

from typing import Any

from django.utils.translation import gettext as _

from geo1000.cards.numbers import count
from panels.core.names import by_name, country_name, language_name
from panels.countries.world_map import Mark, world_map
from panels.method.card import Card
from panels.method.figures.languages import LanguageRow
from panels.method.vocabulary import Eligibility, Ladder

# Dots need no zero, but an axis shorter than this would blow small differences up.
LATEST_AXIS_START = 50
TICK = 10


def language_chart(card: Card) -> dict[str, Any]:
    """Only compared languages are ordered by score: the others are in no ranking."""
    languages, overall = card["languages"], card["population_score"]
    rows = languages["rows"]
    drawn = {tag: span for tag, row in rows.items() if (span := _span(row))}
    lowest = min([span["low"] for span in drawn.values()] + [overall["value"] if overall else 1])
    start = min(LATEST_AXIS_START, int(lowest * 100) // TICK * TICK)

    def place(share: float) -> str:
        return f"{(share * 100 - start) / (100 - start):.1%}"

    def lines(tags: list[str]) -> list[dict[str, Any]]:
        return [
            {
                "tag": tag,
                "row": rows[tag],
                "is_floor": tag == languages["lowest"],
                **{key: place(share) for key, share in drawn.get(tag, {}).items()},
            }
            for tag in tags
        ]

    compared = languages["compared"] if languages["floor"] else []
    others = by_name(rows.keys() - set(compared), language_name)
    return {
        "ticks": [(place(tick / 100), tick) for tick in range(start, 100 + TICK, TICK)],
        "overall": place(overall["value"]) if overall else None,
        "has_ranges": any("value" not in span for span in drawn.values()),
        "compared": lines(sorted(compared, key=lambda tag: -drawn[tag]["value"])),
        "uncompared": lines([tag for tag in others if tag in drawn]),
        "unscored": lines([tag for tag in others if tag not in drawn]),
    }


def _span(row: LanguageRow) -> dict[str, float]:
    figure: Any = row["score"] or row["unknown_range"] or {}
    return {end: figure[end] for end in ("low", "value", "high") if end in figure}


def ladder_map(card: Card) -> dict[str, Any] | None:
    """Shades how much evidence a country has, and never its score."""
    countries = card["countries"]
    ineligible = {
        Eligibility.UNKNOWN: countries["access_unknown"],
        Eligibility.OUTSIDE_REACH: countries["outside_native_reach"],
        Eligibility.RESTRICTED: countries["restricted"],
    }
    marks = {
        code: _mark(code, "ineligible", status.label)
        for status, codes in ineligible.items()
        for code in codes
    }
    not_eligible = len(marks)
    for code, row in countries["rows"].items():
        marks[code] = _mark(code, row["ladder"].lower(), Ladder(row["ladder"]).label)
    needs = _needs(card["thresholds"])
    steps = [(step.value, countries["ladder"][step], needs[step]) for step in Ladder]
    return {"map": world_map(marks), "steps": steps, "ineligible": not_eligible} if marks else None


def _needs(thresholds: dict[str, float]) -> dict[Ladder, str]:
    people = {name: count(size) for name, size in thresholds.items()}
    return {
        Ladder.NOT_OBSERVED: _("Eligible, but no valid observation"),
        Ladder.SINGLE: _("One person in one wave"),
        Ladder.REPEATED: _("More people or waves; no score"),
        Ladder.EXPLORATORY: _("Effective sample of %(exploratory)s or more") % people,
        Ladder.PROVISIONAL: _("%(estimate)s or more, with enough cover") % people,
        Ladder.CANDIDATE: _("%(candidate)s or more, over several waves") % people,
    }


def _mark(code: str, css_class: str, label: str) -> Mark:
    return Mark(css_class, f"{country_name(code)}: {_(label)}")
