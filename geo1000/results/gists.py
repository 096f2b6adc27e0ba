"""An audit in a few lines, for the list of audits. It is kept in words, since many are read."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from django.utils import translation

from geo1000.cards import kinds
from geo1000.cards.plots import Point, Trend
from geo1000.cards.questions.boards import boards
from geo1000.cards.questions.changes import trend
from geo1000.cards.questions.headline import board_headline
from geo1000.cards.waves import population_trend
from geo1000.site_languages import SITE_LANGUAGES
from panels.method.card import AnyCard, is_question_card
from panels.method.figures.comparisons import WaveScores

MOST_SERIES, MOST_WAVES = 6, 12


class Gist(NamedTuple):
    """`wave` and `entity` say what a question audit's headline is of."""

    headline: list[str]
    trend: Trend
    wave: int | None
    entity: str
    synthetic: bool


def gist_of(card: AnyCard, waves: Mapping[str, WaveScores]) -> dict[str, Any]:
    """By the site's language."""
    return {code: translation.override(code)(_worded)(card, waves) for code in SITE_LANGUAGES}


def read_gist(file: bytes) -> Gist:
    worded = msgspec.json.decode(file)
    gist = worded.get(translation.get_language(), worded["en"])
    series = {name: [Point(*one) for one in points] for name, points in gist["trend"].items()}
    return Gist(**gist | {"trend": Trend(series)})


def _worded(card: AnyCard, waves: Mapping[str, WaveScores]) -> dict[str, Any]:
    gist = Gist(kinds.headline(card), Trend({}), None, "", card["header"]["synthetic"])
    if not is_question_card(card):
        gist = gist._replace(trend=population_trend(card, waves))
    elif found := boards(card):
        board = found[0].last_scored or found[0]
        gist = Gist(board_headline(board), trend(board), board.wave, board.entity, gist.synthetic)
    scored = (
        (name, list(_until_last_score(points, gist.wave)))
        for name, points in gist.trend.series.items()
    )
    series = dict(islice(((name, points) for name, points in scored if points), MOST_SERIES))
    return gist._asdict() | {"trend": series}


def _until_last_score(points: Iterable[Point], wave: int | None) -> Iterable[tuple[Any, ...]]:
    """Up to this wave, or else to the last that has a score. Nothing, if none has."""
    points = list(points)
    scored = [point.wave for point in points if point.score]
    shown = [point for point in points if scored and point.wave <= (wave or scored[-1])]
    return ((one.wave, one.score, one.change, "", one.caution) for one in shown[-MOST_WAVES:])
