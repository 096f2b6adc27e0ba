"""Reports on a terminal."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from completion_eval.wording import Cell, Section

PIPE_WIDTH = 200


def show(sections: Iterable[Section]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    for section in sections:
        console.print(_plain(section.title, "bold"))
        for note in section.notes:
            console.print(_plain(note), soft_wrap=True)
        columns = (Column(_plain(title), overflow="fold") for title in section.header)
        table = Table(*columns, box=box.SIMPLE_HEAD)
        for row in section.rows:
            table.add_row(*map(_cell, row))
        console.print(table)


def _cell(cell: Cell) -> Text:
    details = "; ".join(cell.details)
    return _plain(cell.text) + _plain(f" ({details})" if details else "", "dim")


def _plain(text: str, style: str = "") -> Text:
    """Names come from files, so neither markup nor control characters may act."""
    return Text("".join(c if c.isprintable() else repr(c)[1:-1] for c in text), style)
