"""What each chart of a question audit's results draws, as rows like those of the card's CSV."""

from collections.abc import Callable, Iterator
from typing import Any

from geo1000.cards.questions import table as card_table
from geo1000.cards.questions.boards import Board
from geo1000.cards.questions.changes import trend
from geo1000.cards.questions.table import difference_row, product_rows, score_row
from geo1000.results.reading import Table

COLUMNS = (*card_table.COLUMNS, "language", "model_labels", "model_passes")
Rows = Iterator[dict[str, Any]]


def table(name: str, board: Board, language: str = "") -> Table:
    about = {"wave": board.wave, "entity": board.entity, "language": language}
    about["synthetic"] = board.card["header"]["synthetic"]
    rows = [[row.get(column, about.get(column)) for column in COLUMNS] for row in ROWS[name](board)]
    return COLUMNS, list(rows)


def _of_the_card(*figures: str) -> Callable[[Board], Rows]:
    return lambda board: (
        row | {"product": name}
        for name, one in board.products.items()
        for row in product_rows(board.card, one)
        if row["figure"] in figures
    )


def _trend(board: Board) -> Rows:
    shown = trend(board)
    for product, points in shown.series.items():
        for point in points:
            about = {"wave": point.wave, "product": product}
            yield {"figure": "product", **about, **(point.score or {})}
            if point.change:
                yield difference_row("change", point.change) | about
            if point.event:
                yield {"figure": "model_change", **about, "name": point.event}
    for wave, fixes in shown.marked_fixes:
        yield from ({"figure": "fix", "wave": wave, "name": fix} for fix in fixes)


def _criteria(board: Board) -> Rows:
    for key, criterion in board.card["criteria"].items():
        for product, one in criterion["waves"][str(board.wave)][board.entity].items():
            yield score_row("criterion", one, key, criterion["name"]) | {"product": product}


ROWS: dict[str, Callable[[Board], Rows]] = {
    "scores": _of_the_card("product", "difference"),
    "languages": _of_the_card("language", "language_floor", "language_gap"),
    "trend": _trend,
    "questions": _of_the_card("topic", "question"),
    "criteria": _criteria,
}
