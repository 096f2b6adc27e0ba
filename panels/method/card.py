"""The result card: a pure function of a study, by the method that the study names."""

from panels.method.figures.card import Card
from panels.method.figures.comparisons import WaveScores
from panels.method.study import Study
from panels.method.versions import method_of

__all__ = ["Card", "card_and_waves", "compute_card"]


def compute_card(study: Study) -> Card:
    return method_of(study.header.method_version).card(study)


def card_and_waves(study: Study) -> tuple[Card, dict[str, WaveScores]]:
    """With the scores of each wave alone, if there are several."""
    return method_of(study.header.method_version).card_and_waves(study)
