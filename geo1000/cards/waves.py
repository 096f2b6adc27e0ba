"""A population audit's trend: each wave alone, against the wave before."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from geo1000.cards.numbers import signed_interval, whole_points
from geo1000.cards.plots import Link, Point, Trend, direction, no_link
from panels.core.names import language_name
from panels.method.card import Card
from panels.method.estimator import difference
from panels.method.figures.comparisons import Scores, Side, WaveScores, card_scores


def population_trend(
    card: Card,
    waves: Mapping[str, WaveScores],
    link: Link = no_link,
    fixes: Mapping[int, Sequence[str]] | None = None,
) -> Trend:
    """The population score, and that of the language that is lowest over all waves."""
    scores: dict[int, Scores] = {int(wave): one for wave, one in waves.items()}
    scores = scores or dict.fromkeys(card["waves"], card_scores(card))

    def series(sides: Mapping[int, Side], **place: str) -> list[Point]:
        return [
            _point(wave, sides[wave], sides.get(wave - 1), link(wave=wave, **place))
            for wave in sorted(sides)
        ]

    found = {_("Population score"): series({n: one["population"] for n, one in scores.items()})}
    if tag := card["languages"]["lowest"]:
        sides = {wave: one["languages"][tag] for wave, one in scores.items()}
        found[language_name(tag)] = series(sides, language=tag)
    return Trend(found if scores else {}, fixes or {})


def _point(wave: int, side: Side, before: Side | None, address: str) -> Point:
    """An exploratory score is no estimate, so no change is claimed from it or to it."""
    score, change = side["score"], None
    if score and before and before["score"] and not (side["exploratory"] or before["exploratory"]):
        change = difference(score, before["score"])
    caution = _("That score is exploratory or partial.") if score and side["exploratory"] else ""
    return Point(wave, score, change, caution=caution, address=address)


def wave_finding(shown: Trend) -> str:
    """Of the latest two waves whose population scores can be set against each other."""
    points = next(iter(shown.series.values()))
    changes = [(point.wave, point.change) for point in points if point.change]
    if not changes:
        return _("No two waves in a row have enough people to show a change.")
    wave, change = changes[-1]
    sentence = {
        "up": _("In wave %(wave)s, the population score rose by %(points)s points (%(interval)s)."),
        "down": _(
            "In wave %(wave)s, the population score fell by %(points)s points (%(interval)s)."
        ),
        "": _("In wave %(wave)s, no change in the population score is established (%(interval)s)."),
    }[direction(change)]
    size = whole_points(abs(change["value"]))
    return sentence % {"wave": wave, "points": size, "interval": signed_interval(change)}
