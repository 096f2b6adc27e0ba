"""The change since the wave before, and the trend over all waves."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from geo1000.cards import words
from geo1000.cards.numbers import whole_points
from geo1000.cards.plots import Axis, Dot, Dots, Point, Trend, direction
from geo1000.cards.questions.boards import Board
from geo1000.cards.questions.league import holds_across
from panels.method.questions.shapes import Comparison, QuestionCard


def _established(board: Board) -> dict[str, float]:
    return {
        name: change["value"]
        for name, one in board.products.items()
        if (change := one["change"]) and change["established"]
    }


def _largest(board: Board) -> dict[str, tuple[str, str]]:
    """The product and the size of the largest change `up`, and of the largest `down`."""
    by_size = sorted(_established(board).items(), key=lambda one: -abs(one[1]))
    return {
        "up" if value > 0 else "down": (product, whole_points(abs(value)))
        for product, value in reversed(by_size)
    }


def largest_change(board: Board) -> str:
    """In each direction, so that one product's rise never hides another's fall."""
    match _largest(board):
        case {"down": (product, size), "up": (other, rise)}:
            return _(
                "Since wave %(wave)s, %(product)s fell by %(points)s points on these questions, "
                "and %(other)s rose by %(rise)s."
            ) % {
                "wave": board.wave - 1,
                "product": product,
                "points": size,
                "other": other,
                "rise": rise,
            }
        case {"up": (product, size)}:
            sentence = _(
                "Since wave %(wave)s, %(product)s rose by %(points)s points on these questions."
            )
        case {"down": (product, size)}:
            sentence = _(
                "Since wave %(wave)s, %(product)s fell by %(points)s points on these questions."
            )
        case _:
            return ""
    return sentence % {"wave": board.wave - 1, "product": product, "points": size}


def change_finding(board: Board) -> str:
    if not any(one["change"] for one in board.products.values()):
        return _("No product has a score both in this wave and in the one before.")
    if not (changes := _established(board)):
        return _("No change since wave %(wave)s is established.") % {"wave": board.wave - 1}
    if not (others := len(changes) - len(_largest(board))):
        return largest_change(board)
    more = ngettext(
        "%(number)s other product changed too.", "%(number)s other products changed too.", others
    )
    return f"{largest_change(board)} {more % {'number': others}}"


def change_verdict(change: Comparison) -> str:
    if not change["established"]:
        return _("Not established")
    if holds_across(change):
        return _("Up") if change["value"] > 0 else _("Down")
    return _("Up on these questions") if change["value"] > 0 else _("Down on these questions")


def change_plot(board: Board) -> Dots | None:
    models = model_changes(board.card)
    dots = [
        Dot(
            name,
            change,
            aside=change_verdict(change),
            why=models.get((board.wave, name), ""),
            css_class=direction(change) or "unsure",
            address=board.address(product=name),
        )
        if (change := one["change"])
        else Dot(name, None, why=_("No score in one of the two waves"))
        for name, one in board.products.items()
    ]
    ends = [dot.figure[end] for dot in dots if dot.figure for end in ("low", "high")]
    if not ends:
        return None
    return Dots(
        _("Product"),
        dots,
        Axis.of_differences(ends),
        _("Change in points"),
        reference=0,
        css_class="changes",
    )


def trend(board: Board) -> Trend:
    models = model_changes(board.card)
    earlier = (name for products in board.history.values() for name in products)

    def point(wave: int, name: str) -> Point:
        figures: Any = board.history[wave].get(name, {})
        return Point(
            wave,
            figures.get("score"),
            figures.get("change"),
            models.get((wave, name), ""),
            address=board.address(wave=wave, product=name) if figures else "",
        )

    names = dict.fromkeys([*board.products, *earlier])
    series = {name: [point(wave, name) for wave in board.history] for name in names}
    return Trend(series, board.fixes)


def trend_finding(shown: Trend) -> str:
    changes = [point.change for points in shown.series.values() for point in points if point.change]
    return _("Changes established over %(waves)s waves: %(part)s of %(whole)s.") % {
        "waves": len(shown.by_wave),
        "part": sum(bool(direction(change)) for change in changes),
        "whole": len(changes),
    }


def served_models(card: QuestionCard) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """By product and wave, as far as the record names them."""
    served: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for seen in (card["record"].get("conduct") or {}).get("model_labels", []):
        if product := seen.get("product"):
            served[product][seen["wave"]].append(seen["label"])
    return [(product, sorted(waves.items())) for product, waves in served.items()]


def model_changes(card: QuestionCard) -> dict[tuple[int, str], str]:
    sentence = _("Served by %(now)s, and before by %(before)s")
    return {
        (wave, product): sentence % {"now": words.listed(now), "before": words.listed(before)}
        for product, waves in served_models(card)
        for (_earlier, before), (wave, now) in pairwise(waves)
        if set(now) != set(before)
    }
