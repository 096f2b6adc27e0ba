"""A question card's main figures, for a terminal."""

from collections.abc import Iterator
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text

from geo1000.cards import numbers, words
from geo1000.cards.console import heading, heat_map, plain_table, printable, score_text
from geo1000.cards.criteria import criterion_map
from geo1000.cards.questions import changes, league
from geo1000.cards.questions.boards import Board, boards
from geo1000.cards.questions.headline import board_headline, headline
from geo1000.cards.questions.languages import gap_finding, language_map
from geo1000.cards.questions.results import question_finding, results
from panels.method.questions.shapes import QuestionCard

QUESTIONS_SHOWN = 5


def summary(card: QuestionCard) -> Iterator[RenderableType]:
    """The first entity in full, and the league of each other one."""
    shown = boards(card)
    if not shown:
        yield heading(*headline(card))
    for board in shown:
        yield from _league(board)
        if board is shown[0]:
            yield from _details(board)
    yield ""
    if card["labels_only"]:
        yield f"In no score, since no judge reads them: {words.languages(card['labels_only'])}."
    if card["people"]:
        yield f"People who asked: {numbers.count(card['people'])}."
    yield "Scores are passes in 100 answers, with 95% intervals for asking these questions again."
    yield "They speak of answers, never of people or countries, and claim no conformance."


def _league(board: Board) -> Iterator[RenderableType]:
    yield ""
    yield Text(printable(f"{board.entity}, wave {board.wave}. Measured: {board.period}"))
    yield heading(*board_headline(board))
    rows = [
        [
            league.place(one),
            name,
            score_text(one["score"]) if one["score"] else league.why_unscored(board, name),
            numbers.interval(across) if (across := one["across_questions"]) else "none",
        ]
        for name, one in board.products.items()
    ]
    yield plain_table(["Place", "Product", "Score", "Across questions"], rows)
    if len(board.scores) > 1:
        yield ""
        for standing in league.standings(board):
            yield Text(
                printable(f"{standing.product}: {' '.join(league.standing_lines(standing))}")
            )


def _details(board: Board) -> Iterator[RenderableType]:
    if len(board.card["languages"]) > 1:
        yield heading(gap_finding(board))
        yield heat_map(language_map(board))
    if plot := changes.change_plot(board):
        yield heading(changes.change_finding(board))
        rows = [
            [
                dot.name,
                numbers.difference(dot.figure) if dot.figure else "none",
                ". ".join(filter(None, [dot.aside, dot.why])),
            ]
            for dot in plot.dots
        ]
        yield plain_table(["Product", "Change", "Finding"], rows)
        yield "One unchanged wave in twenty will show a change by chance."
    yield heading(question_finding(board))
    worst = results(board, "questions").first
    yield heat_map(replace(worst, rows=worst.rows[:QUESTIONS_SHOWN]))
    if board.card["criteria"]:
        yield ""
        yield heat_map(criterion_map(board))
