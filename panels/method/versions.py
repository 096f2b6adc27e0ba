"""The versions of the method. A study names its own, and is computed by it for good.

Whatever would give the same study another figure is a new row here, and never a change to one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from panels.method import planner
from panels.method.draws import Design, Slots
from panels.method.figures.card import Card, card, card_and_waves
from panels.method.figures.comparisons import WaveScores
from panels.method.study import Study
from panels.tables.faults import N_, BadInput, Fault, Phrase


class MethodVersion(NamedTuple):
    card: Callable[[Study], Card]
    card_and_waves: Callable[[Study], tuple[Card, dict[str, WaveScores]]]
    plan: Callable[[Design, Sequence[Slots]], planner.Plan]


METHODS = {1: MethodVersion(card, card_and_waves, planner.plan)}


def newest_method() -> int:
    """The version that a draft is planned and frozen with."""
    return max(METHODS)


def method_of(version: int) -> MethodVersion:
    if version not in METHODS:
        raise BadInput(Fault("study.toml", unknown_method(), value=str(version)))
    return METHODS[version]


def unknown_method() -> Phrase:
    remedy = N_("This version reads format = %(known)s. A later format needs an upgrade.")
    return Phrase(remedy, known=", ".join(map(str, METHODS)))
