"""Filters that turn a card's JSON into what its templates show."""

from collections.abc import Callable, Mapping
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext

from geo1000.cards import assisted, charts, criteria, groups, headline, kinds, numbers, words
from geo1000.cards.conformance import rules_standing
from geo1000.cards.findings import finding_plot
from geo1000.cards.plots import direction
from geo1000.cards.questions import boards, changes, languages, league, results
from geo1000.cards.questions.headline import board_headline, entity_finding
from geo1000.cards.replies import reply_section, upheld_disputes
from panels.core.names import country_name, language_name
from panels.method.estimator import Interval
from panels.method.ratios import Ratio

NOTHING = "–"
LONGEST_UNFOLDED = 600  # characters, which fill more than a folded list's lines at any width

register = template.Library()


def rate(ratio: Ratio | None, score: object = True) -> str:
    """A percentage with its counts; the counts alone where the row has no `score`."""
    if not ratio or ratio["value"] is None:
        return NOTHING
    if not score:
        return numbers.counts(ratio)
    return format_html(
        "{} <small>{}</small>", numbers.percent(ratio["value"]), numbers.counts(ratio)
    )


def level(figure: Interval | None) -> str:
    """A score, a floor or a gap, with its interval."""
    if not figure:
        return NOTHING
    return format_html(
        "<b>{}</b> <small>{}</small>", numbers.points(figure["value"]), numbers.interval(figure)
    )


def folded(names: str) -> str:
    """Only the screen clips a long list, so print and screen readers get all of it."""
    if len(names) <= LONGEST_UNFOLDED:
        return names
    return format_html(
        '<p class="folded">{}</p><label class="unfold"><input type="checkbox"> {}</label>',
        names,
        gettext("Show all"),
    )


def bar_width(ratio: Ratio) -> str:
    return f"{ratio['value'] or 0:.1%}"


def coefficient(value: float | None) -> str:
    return NOTHING if value is None else numbers.decimal(value, 2)


def entries(named: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """For names that users chose: `.items` would find a product of that name instead."""
    return list(named.items())


def alone(one: object) -> list[object]:
    """For a template that takes several."""
    return [one]


def total(counts: Mapping[str, int]) -> int:
    return sum(counts.values())


FILTERS: list[Callable[..., Any]] = [
    *(rules_standing, rate, level, folded, bar_width, coefficient, entries, total),
    *(alone, direction),
    *(numbers.points, numbers.percent, numbers.limit, numbers.interval),
    *(numbers.count, numbers.counts, numbers.change, numbers.people),
    *(words.languages, words.countries, words.day),
    *(words.meaning, words.meanings, words.fix_owner, words.seen, words.period, words.listed),
    *(kinds.card_template, kinds.subject, kinds.headline, kinds.summary),
    *(headline.language_finding, headline.country_finding, headline.gate_finding),
    *(charts.language_chart, charts.ladder_map, charts.prompt_plot, charts.prompt_finding),
    *(groups.language_tables, groups.country_tables, groups.gate_groups),
    *(groups.alarm_groups, groups.ending_groups, groups.escalation_rows),
    *(groups.confirmed_critical, finding_plot),
    *(groups.main_population, headline.unattributed),
    *(groups.traced_rows, groups.gate_change_groups, numbers.signed),
    *(numbers.signed_interval, groups.judged_languages, groups.agreement_table, groups.is_sampled),
    *(assisted.check_finding, assisted.check_tables, reply_section, upheld_disputes),
    *(criteria.criterion_map, criteria.criterion_plot),
    *(criteria.criterion_finding, criteria.criterion_scales),
    *(
        boards.boards,
        boards.entity_map,
        boards.unknowns,
        boards.unchecked,
        board_headline,
        entity_finding,
    ),
    *(league.league_plot, league.standings, league.standing_lines),
    *(league.pairs, league.pair_finding, languages.language_map, languages.gap_finding),
    *(changes.change_finding, changes.change_plot, changes.trend, changes.trend_finding),
    *(changes.served_models, results.results, results.question_finding),
]
for function in FILTERS:
    register.filter(function)
register.filter("language", language_name)
register.filter("country", country_name)
