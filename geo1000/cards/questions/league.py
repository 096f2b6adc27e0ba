"""The league: who is shown to be ahead of whom, and which places that leaves open."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from django.utils.translation import gettext as _

from geo1000.cards import words
from geo1000.cards.plots import Axis, Dot, Dots, direction
from geo1000.cards.questions.boards import Board, in_counts
from panels.method.questions.shapes import Comparison, ProductFigures


class Standing(NamedTuple):
    """Where a product stands against each other one that has a score."""

    product: str
    ahead: list[str]
    ahead_here: list[str]  # on these questions, and not across questions
    level: list[str]
    behind: list[str]


class Pair(NamedTuple):
    first: str
    second: str
    difference: Comparison

    @property
    def verdict(self) -> str:
        if not self.difference["established"]:
            return _("Too close to call")
        return _("Ahead") if holds_across(self.difference) else _("Ahead on these questions")


def holds_across(difference: Comparison) -> bool:
    """Whether other questions like these would show it too."""
    return bool(direction(difference["across_questions"]))


def standings(board: Board) -> list[Standing]:
    found = [Standing(name, [], [], [], []) for name in board.scores]
    for one in found:
        against = board.products[one.product]["against"]
        for other in (name for name in board.scores if name in against):
            lead = one.ahead if holds_across(against[other]) else one.ahead_here
            {"up": lead, "": one.level, "down": one.behind}[direction(against[other])].append(other)
    return found


def standing_lines(standing: Standing) -> Iterator[str]:
    sentences = [
        (_("Ahead of %(names)s."), standing.ahead),
        (_("Ahead of %(names)s on these questions."), standing.ahead_here),
        (_("Too close to call with %(names)s."), standing.level),
        (_("Behind %(names)s on these questions."), standing.behind),
    ]
    return (sentence % {"names": words.listed(names)} for sentence, names in sentences if names)


def pairs(board: Board) -> list[Pair]:
    return [Pair(a, b, board.products[a]["against"][b]) for a, b in combinations(board.scores, 2)]


def pair_finding(board: Board) -> str:
    found = [pair.difference for pair in pairs(board)]
    if not (established := sum(one["established"] for one in found)):
        return _("No difference between products is established.")
    return _(
        "Differences established on these questions: %(here)s of %(all)s. "
        "Also across questions: %(across)s."
    ) % {"here": established, "all": len(found), "across": sum(map(holds_across, found))}


def place(figures: ProductFigures) -> str:
    """Every place that the differences allow. A product alone has none."""
    rank = figures["rank"]
    if not (rank and figures["against"]):
        return ""
    if rank["best"] == rank["worst"]:
        return str(rank["best"])
    return _("%(low)s to %(high)s") % {"low": rank["best"], "high": rank["worst"]}


def why_unscored(board: Board, product: str) -> str:
    figures = board.products[product]
    if not figures["withheld"]:
        return ""
    why = words.meaning(figures["withheld"], "Obstacle")
    if board.repeats_itself(product):
        why = _("Identical repeats count as one answer, so it needs more questions")
    return " · ".join(dict.fromkeys([why, *in_counts(figures)]))


def league_plot(board: Board) -> Dots:
    dots = [
        Dot(
            name,
            one["score"] or one["unknown_range"],
            one["across_questions"],
            aside=place(one),
            why=why_unscored(board, name),
            address=board.address(product=name),
        )
        for name, one in board.products.items()
    ]
    axis = Axis.of_scores(end["low"] for dot in dots for end in (dot.figure, dot.wider) if end)
    places = _("Place on these questions") if len(board.scores) > 1 else ""
    return Dots(_("Product"), dots, axis, _("Score"), places, css_class="league")
