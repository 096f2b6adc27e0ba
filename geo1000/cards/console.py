"""What the summaries of both kinds of card are made of, in a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from geo1000.cards import numbers
from geo1000.cards.plots import Cell, Figure, HeatMap


def printable(text: str) -> str:
    """A study's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def heading(*sentences: str) -> Text:
    return Text("\n".join(["", *map(printable, sentences), ""]), style="bold")


def score_text(score: Figure | None, unknown_range: Figure | None = None) -> str:
    if score:
        return f"{numbers.points(score['value'])} ({numbers.interval(score)})"
    return f"withheld; unknown range {numbers.interval(unknown_range)}" if unknown_range else "none"


def plain_table(headings: Sequence[str], rows: Iterable[Sequence[Sequence[str]]]) -> Table:
    """A cell is a text, or its lines."""
    columns = (Column(printable(name), overflow="fold") for name in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        cells = ([cell] if isinstance(cell, str) else cell for cell in row)
        table.add_row(*("\n".join(map(printable, lines)) for lines in cells))
    return table


def heat_map(shown: HeatMap) -> Table:
    def lines(cell: Cell) -> list[str]:
        score = cell.score
        return [
            *([numbers.points(score["value"]), numbers.interval(score)] if score else []),
            *cell.notes,
        ]

    rows = ([row.name, *map(lines, row.cells)] for row in shown.rows)
    return plain_table([shown.corner, *shown.columns], rows)
