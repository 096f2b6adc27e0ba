"""Results by question and by topic, those with most failed answers first."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from django.utils.translation import gettext as _

from geo1000.cards.numbers import count
from geo1000.cards.plots import Cell, HeatMap, Row
from geo1000.cards.questions.boards import Board, cell, criticals
from panels.method.questions.shapes import Figure

Part = Literal["questions", "topics"]

LONGEST_IN_A_TITLE = 100
MOST_PIPS = 12
ROWS_IN_VIEW = 10
MOST_ROWS = 60  # on the page. The CSV and the JSON have them all.


class Results(NamedTuple):
    first: HeatMap
    folded: HeatMap
    total: int
    left_out: int


def failures(board: Board, part: Part) -> dict[str, int]:
    """How many answers people failed, over all products. Labels are not counted."""
    failed, critical = Counter[str](), Counter[str]()
    for product in board.products.values():
        for key, one in product[part].items():
            failed[key] += one["counts"]["judged"] - one["counts"]["passes"]
            critical[key] += criticals(one)
    return {key: failed[key] for key in sorted(failed, key=lambda k: (-failed[k], -critical[k], k))}


def results(board: Board, part: Part) -> Results:
    keys = [key for key in failures(board, part) if key]
    return Results(
        result_map(board, part, keys[:ROWS_IN_VIEW]),
        result_map(board, part, keys[ROWS_IN_VIEW:MOST_ROWS]),
        len(keys),
        len(keys[MOST_ROWS:]),
    )


def result_map(board: Board, part: Part, keys: Iterable[str]) -> HeatMap:
    """A question's cells all lead to its answers, with the products side by side."""

    def row(key: str) -> Row:
        if part == "topics":
            products = board.products.items()
            cells = [
                cell(one[part].get(key), board.address(topic=key, product=name))
                for name, one in products
            ]
            return Row(key, cells)
        address, figures = board.address(question=key), board.products.values()
        cells = [_with_pips(one[part].get(key), address) for one in figures]
        wording, topic = _wording(board, key), board.card["questions"][key]["topic"]
        notes = filter(None, [wording and key, topic])
        return Row(wording or key, cells, " · ".join(notes))

    corner = _("Topic") if part == "topics" else _("Question")
    return HeatMap(corner, list(board.products), [row(key) for key in keys])


def _with_pips(figure: Figure | None, address: str) -> Cell:
    """Only where they lead to answers, and not for checks, which favour failures."""
    shown = cell(figure, address)
    if not (figure and address) or shown.score or figure["model"]:
        return shown
    if (counts := figure["counts"])["judged"] > MOST_PIPS:
        return shown
    return replace(shown, pips=[place < counts["passes"] for place in range(counts["judged"])])


def question_finding(board: Board) -> str:
    failed = failures(board, "questions")
    if not any(one["counts"]["judged"] for one in board.products.values()):
        return _("No answer has a verdict yet.")
    if not (most := max(failed.values())):
        return _("Every answer that people judged passed.")
    worst, *tied = (key for key in failed if failed[key] == most)
    if tied:
        finding = _("%(number)s questions share the most failed answers, with %(failed)s each.")
        return finding % {"number": count(len(tied) + 1), "failed": count(most)}
    judged = sum(one["questions"][worst]["counts"]["judged"] for one in board.products.values())
    wording = _wording(board, worst)
    return _("“%(question)s” had the most failed answers: %(failed)s of %(judged)s judged.") % {
        "question": wording if 0 < len(wording) <= LONGEST_IN_A_TITLE else worst,
        "failed": count(most),
        "judged": count(judged),
    }


def _wording(board: Board, key: str) -> str:
    return board.card["questions"][key]["wording"].replace("{entity}", board.entity)
