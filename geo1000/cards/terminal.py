"""A card's main figures, for a terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from geo1000.cards import groups, headline, numbers, words
from panels.core.names import language_name
from panels.method.card import Card
from panels.method.ratios import Ratio
from panels.method.vocabulary import FrameSource


def print_summary(card: Card) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    header = card["header"]
    console.print(_printable(f"{header['name']}: {header['product']} on {header['entity']}"))
    if header["synthetic"]:
        console.print("Synthetic data: not a real audit", style="yellow")
    if header["frame_source"] == FrameSource.CLDR:
        console.print(FrameSource.CLDR.label, style="yellow")
    console.print("", *headline.headline(card), "", sep="\n", style="bold")
    if caution := headline.unattributed(card):
        console.print(caution, "", sep="\n", style="yellow")
    figures = Table.grid(Column(no_wrap=True), Column(), padding=(0, 3))
    for row in _figures(card):
        figures.add_row(*row)
    console.print(figures, "", _languages(card), "")
    console.print("Scores are passes in 100 answers, with 95% intervals that cover sampling only.")
    console.print("The whole card: add --html FILE or --json.")


def _figures(card: Card) -> Iterator[tuple[str, str]]:
    languages, countries, score = card["languages"], card["countries"], card["population_score"]
    yield "Population score", _score(score, card["population_unknown_range"])
    if score:
        population = numbers.people(groups.main_population(card))
        yield "  cover", f"{numbers.percent(score['cover'])} of {population} people"
    if (gap := languages["gap"]) and (lowest := languages["lowest"]):
        verdict = "established" if gap["established"] else "not established"
        yield "Language floor", f"{_score(languages['floor'])} in {language_name(lowest)}"
        yield "Language gap", f"{_score(gap)}, {verdict}"
        yield "Equal-language score", _score(languages["equal_language_score"])
    else:
        yield "Language floor", "none: fewer than two languages can be compared"
    yield "Languages with an estimate", _rate(languages["estimation_coverage"])
    if countries["eligible"]:
        yield "Countries observed", _rate(countries["observation_coverage"])
        yield "  by population", _rate(countries["population_coverage"])
        yield "  with an estimate", _rate(countries["estimation_coverage"])
    else:
        yield "Countries", "not measured"
    counted, rows = card["counts"]["observations"], card["counts"]["rows"]
    yield "Observations counted", f"{numbers.count(counted)} of {numbers.count(rows)}"
    alarms = [
        f"{numbers.count(group['alarms'])} {words.meaning(group['type'], 'AlarmType')}"
        for group in groups.alarm_groups(card)
    ]
    yield "Open alarms", "\n".join(alarms) or "none"


def _languages(card: Card) -> Table:
    headings = ("Language", "Score", "Critical", "Not compared because")
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for tag, row in groups.language_tables(card)["rows"]:
        table.add_row(
            language_name(tag),
            _score(row["score"], row["unknown_range"]),
            numbers.counts(row["critical_rate"]),
            words.meanings(row["obstacles"], "Obstacle"),
        )
    return table


def _score(score: Mapping[str, Any] | None, unknown_range: Mapping[str, Any] | None = None) -> str:
    if score:
        return f"{numbers.points(score['value'])} ({numbers.interval(score)})"
    return f"withheld; unknown range {numbers.interval(unknown_range)}" if unknown_range else "none"


def _rate(ratio: Ratio) -> str:
    share = "" if ratio["value"] is None else f" ({numbers.percent(ratio['value'])})"
    return numbers.counts(ratio) + share


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
