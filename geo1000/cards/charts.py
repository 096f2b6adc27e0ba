"""A population card's pictures: languages and prompts as dots, and countries by ladder step."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from geo1000.cards.groups import is_sampled
from geo1000.cards.numbers import apart, count, counts
from geo1000.cards.plots import Axis, Dot, Dots, Figure, Link, no_link
from geo1000.cards.words import meaning, meanings
from panels.core.names import by_name, country_name, language_name
from panels.countries.world_map import Mark, world_map
from panels.method.card import Card
from panels.method.vocabulary import RESPONSES, Eligibility, Ladder


def language_chart(card: Card, link: Link = no_link) -> dict[str, Any]:
    """Only compared languages are ordered by score: the others are in no ranking."""
    languages, score = card["languages"], card["population_score"]
    rows, overall = languages["rows"], score["value"] if score else None
    drawn: dict[str, Figure] = {
        tag: span for tag, row in rows.items() if (span := row["score"] or row["unknown_range"])
    }
    axis = Axis.of_scores(
        [*(span["low"] for span in drawn.values()), 1 if overall is None else overall]
    )
    critical = _("Critical errors, estimated") if is_sampled(card) else _("Critical errors")

    def dot(tag: str) -> Dot:
        is_floor = tag == languages["lowest"]
        return Dot(
            language_name(tag),
            drawn[tag],
            tag=_("floor") if is_floor else "",
            aside=counts(rows[tag]["critical_rate"]),
            why=meanings(rows[tag]["obstacles"], "Obstacle"),
            css_class="is-floor" if is_floor else "",
            address=link(language=tag),
        )

    compared = languages["compared"] if languages["floor"] else []
    others = by_name(rows.keys() - set(compared), language_name)
    groups = [
        (_("Compared"), "compared", sorted(compared, key=lambda tag: -drawn[tag]["value"])),
        (_("Not compared"), "uncompared", [tag for tag in others if tag in drawn]),
    ]
    return {
        "plots": [
            Dots(title, [*map(dot, tags)], axis, _("Score"), critical, overall, css_class)
            for title, css_class, tags in groups
            if tags
        ],
        "has_ranges": any("value" not in span for span in drawn.values()),
        "unscored": [
            {
                "tag": tag,
                "address": link(language=tag),
                "row": rows[tag],
                "judged": sum(rows[tag]["outcomes"][code] for code in RESPONSES),
            }
            for tag in others
            if tag not in drawn
        ],
    }


def prompt_plot(card: Card, link: Link = no_link) -> Dots:
    """In the order of their keys, since no difference between prompts is tested."""
    rows = [
        {**one, "name": one["wording"] or key, "address": link(question=key)}
        for key, one in sorted(card["prompts"].items())
    ]
    return population_plot(_("Prompt"), rows)


def population_plot(title: str, rows: Iterable[Mapping[str, Any]]) -> Dots:
    """Population scores of parts of a study, each with what limits it."""

    def why(row: Mapping[str, Any]) -> str:
        if not row["score"]:
            seen = (
                f"{meaning(code, 'Outcome')} {count(n)}"
                for code, n in row.get("outcomes", {}).items()
                if n
            )
            return " · ".join([meaning(row["withheld"], "Obstacle"), *seen])
        cautions = [
            (_("That score is partial."), "partial"),
            (_("That score is exploratory."), "exploratory"),
        ]
        return " ".join(caution for caution, key in cautions if row.get(key))

    dots = [
        Dot(
            row["name"],
            row["score"] or row["unknown_range"],
            aside=count(row["scored_people"]),
            why=why(row),
            address=row.get("address", ""),
        )
        for row in rows
    ]
    axis = Axis.of_scores(dot.figure["low"] for dot in dots if dot.figure)
    return Dots(title, dots, axis, _("Score"), _("People scored"), css_class="wordy")


def prompt_finding(card: Card) -> str:
    values = [one["score"]["value"] for one in card["prompts"].values() if one["score"]]
    if len(values) < 2:
        return _("Too few prompts have a score of their own to set side by side.")
    low, high = min(values), max(values)
    finding = _("The prompts’ own scores run from %(low)s to %(high)s.")
    return finding % {"low": apart(low, high), "high": apart(high, low)}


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
