"""Product by language."""

from typing import Any

from django.utils.translation import gettext as _

from geo1000.cards import words
from geo1000.cards.numbers import apart
from geo1000.cards.plots import Cell, HeatMap, Row
from geo1000.cards.questions.boards import Board, cell
from panels.core.names import by_name, language_name
from panels.method.vocabulary import Gate, GateState, Obstacle


def language_map(board: Board) -> HeatMap:
    """In the order of the alphabet, with labels-only languages last."""
    languages = board.card["languages"]
    tags = sorted(by_name(languages, language_name), key=lambda tag: not languages[tag]["judged"])

    def note(tag: str) -> str:
        if not languages[tag]["judged"]:
            return _("No judge reads it")
        failed = languages[tag]["gates"][Gate.PROMPT] == GateState.FAILED
        return words.meaning(Obstacle.PROMPT_GATE, "Obstacle") if failed else ""

    def cells(tag: str) -> list[Cell]:
        return [
            cell(one["languages"][tag], board.address(product=name, language=tag))
            for name, one in board.products.items()
        ]

    rows = [Row(language_name(tag), cells(tag), note(tag)) for tag in tags]
    return HeatMap(_("Language"), list(board.products), rows)


def widest_gap(board: Board) -> str:
    """Of the established gaps between one product's languages."""
    gaps = {
        name: gap["value"]
        for name, one in board.products.items()
        if (gap := one["gap"]) and gap["established"]
    }
    if not gaps:
        return ""
    product = max(gaps, key=gaps.__getitem__)
    figures: Any = board.products[product]
    lowest, highest = figures["lowest"], figures["highest"]
    low = figures["floor"]["value"]
    high = low + gaps[product]
    return _("%(product)s scores %(high)s in %(highest)s, but %(low)s in %(lowest)s.") % {
        "product": product,
        "low": apart(low, high),
        "lowest": language_name(lowest),
        "high": apart(high, low),
        "highest": language_name(highest),
    }


def gap_finding(board: Board) -> str:
    """The title of the heat map."""
    if widest := widest_gap(board):
        return widest
    if any(one["gap"] for one in board.products.values()):
        return _("No gap is established between the compared languages.")
    return _("The evidence does not allow languages to be compared.")
