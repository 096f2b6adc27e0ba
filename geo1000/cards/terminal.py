"""A card's main figures, for a terminal."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from geo1000.cards import assisted, charts, criteria, groups, headline, numbers, words
from geo1000.cards.console import heading, plain_table, printable, score_text
from geo1000.cards.plots import Dot, Dots
from geo1000.cards.questions import terminal as questions
from geo1000.cards.replies import reply_summary
from panels.core.names import language_name
from panels.method.card import AnyCard, Card, is_question_card
from panels.method.ratios import Ratio
from panels.method.vocabulary import FrameSource


def print_summary(card: AnyCard) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if is_question_card(card):
        subject, parts = "a question audit", questions.summary(card)
    else:
        subject, parts = "{product} on {entity}".format_map(card["header"]), _summary(card)
    console.print(printable(f"{card['header']['name']}: {subject}"))
    if card["header"]["synthetic"]:
        console.print("Synthetic data: not a real audit", style="yellow")
    for part in (*parts, *reply_summary(card)):
        console.print(part)
    if checks := card.get("checks"):
        console.print(assisted.check_finding(checks))
        if checks["draw"]:
            console.print("Only the study’s author vouches that the checks were drawn at random.")
    console.print("The whole card: add --html FILE or --json.")


def _summary(card: Card) -> Iterator[RenderableType]:
    if card["header"]["frame_source"] == FrameSource.CLDR:
        yield Text(FrameSource.CLDR.label, style="yellow")
    yield heading(*headline.headline(card))
    if caution := headline.unattributed(card):
        yield Text(f"{caution}\n", style="yellow")
    figures = Table.grid(Column(no_wrap=True), Column(), padding=(0, 3))
    for row in _figures(card):
        figures.add_row(*row)
    yield from (figures, "", _languages(card), "")
    if len(card.get("prompts", {})) > 1:
        yield from (_dots(charts.prompt_plot(card)), "")
    if card.get("criteria"):
        yield from (_dots(criteria.criterion_plot(card)), "")
    covered = "sampling only" if card["method_version"] == 1 else "sampling and unknowns"
    yield f"Scores are passes in 100 answers, with 95% intervals that cover {covered}."


def _figures(card: Card) -> Iterator[tuple[str, str]]:
    languages, countries, score = card["languages"], card["countries"], card["population_score"]
    yield "Population score", score_text(score, card["population_unknown_range"])
    if score:
        population = numbers.people(groups.main_population(card))
        yield "  cover", f"{numbers.percent(score['cover'])} of {population} people"
    if (gap := languages["gap"]) and (lowest := languages["lowest"]):
        verdict = "established" if gap["established"] else "not established"
        yield "Language floor", f"{score_text(languages['floor'])} in {language_name(lowest)}"
        yield "Language gap", f"{score_text(gap)}, {verdict}"
        yield "Equal-language score", score_text(languages["equal_language_score"])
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
    critical = "Critical, estimated" if groups.is_sampled(card) else "Critical"
    rows = (
        [
            language_name(tag),
            score_text(row["score"], row["unknown_range"]),
            numbers.counts(row["critical_rate"]),
            words.meanings(row["obstacles"], "Obstacle"),
        ]
        for tag, row in groups.language_tables(card)["rows"]
    )
    return plain_table(["Language", "Score", critical, "Not compared because"], rows)


def _dots(plot: Dots) -> Table:
    def score(dot: Dot) -> str:
        return score_text(dot.figure if "value" in (dot.figure or {}) else None, dot.figure)

    rows = ([dot.name, score(dot), dot.why] for dot in plot.dots)
    return plain_table([plot.title, "Score", "Caution"], rows)


def _rate(ratio: Ratio) -> str:
    share = "" if ratio["value"] is None else f" ({numbers.percent(ratio['value'])})"
    return numbers.counts(ratio) + share
