"""The charts that cards and results pages share: dots with intervals, a heat map and a trend.

Each has a template of its name in `templates/cards/plots/`, and prints every number that it draws.
Places are percentages, so a chart fits any width and its text keeps its size.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, Self

Figure = Mapping[str, Any]  # `low` and `high`, and `value` unless it is only a range
# Gives the address of the answers about a `product`, `language` and so on, or else nothing.
Link = Callable[..., str]

TICK = 10
# Dots need no zero, but an axis shorter than this would blow small differences up.
LATEST_AXIS_START = 50
# How far from zero an axis of differences may reach. Each gives round ticks.
REACHES = (20, 40, 60, 80, 100)
MOST_WAVE_LABELS = 6
SPARK_WIDTH, SPARK_HEIGHT = 96, 24


def no_link(**_place: object) -> str:
    return ""


@dataclass(frozen=True)
class Axis:
    """In points. Figures are shares."""

    start: int
    end: int = 100
    step: int = TICK

    @classmethod
    def of_scores(cls, shares: Iterable[float]) -> Self:
        return cls(min(LATEST_AXIS_START, int(min(shares, default=1) * 100) // TICK * TICK))

    @classmethod
    def of_differences(cls, shares: Iterable[float]) -> Self:
        furthest = max(map(abs, shares), default=0) * 100
        reach = next(reach for reach in REACHES if reach >= furthest)
        return cls(-reach, reach, reach // 4)

    def place(self, share: float) -> float:
        return (share * 100 - self.start) / (self.end - self.start)

    def across(self, figure: Figure | None) -> dict[str, str]:
        return {end: _percent(self.place(share)) for end, share in _ends(figure).items()}

    def down(self, figure: Figure | None) -> dict[str, str]:
        return {end: _percent(1 - self.place(share)) for end, share in _ends(figure).items()}

    @property
    def ticks(self) -> list[tuple[str, str]]:
        def label(tick: int) -> str:
            return f"{tick:+}".replace("-", "−") if tick and self.start < 0 else str(tick)

        ticks = range(self.start, self.end + 1, self.step)
        return [(_percent(self.place(tick / 100)), label(tick)) for tick in ticks]


@dataclass(frozen=True)
class Dot:
    name: str
    figure: Figure | None  # without one, the line holds only `why`
    wider: Figure | None = None  # a second interval, drawn thin
    tag: str = ""
    aside: str = ""
    why: str = ""
    css_class: str = ""
    address: str = ""


@dataclass(frozen=True)
class Dots:
    title: str
    dots: Sequence[Dot]
    axis: Axis
    value_title: str
    aside_title: str = ""
    reference: float | None = None
    css_class: str = ""

    @property
    def lines(self) -> list[tuple[Dot, dict[str, str], dict[str, str]]]:
        across = self.axis.across
        return [(dot, across(dot.figure), across(dot.wider)) for dot in self.dots]

    @property
    def has_ranges(self) -> bool:
        return any(dot.figure and "value" not in dot.figure for dot in self.dots)

    @property
    def has_wider(self) -> bool:
        return any(dot.wider for dot in self.dots)

    @property
    def reference_place(self) -> str:
        return "" if self.reference is None else _percent(self.axis.place(self.reference))


@dataclass(frozen=True)
class Cell:
    score: Figure | None
    notes: Sequence[str] = ()  # counts, where there is no score
    address: str = ""
    pips: Sequence[bool] = ()  # of a few verdicts, whether each passed

    @property
    def shade(self) -> str:
        """By where the whole interval lies, and never by the estimate."""
        if not self.score:
            return "no-score"
        low, high = self.score["low"], self.score["high"]
        if high < 0.75:
            return "under-50" if high < 0.5 else "under-75"
        if low > 0.75:
            return "over-90" if low > 0.9 else "over-75"
        return "around-75"


class Row(NamedTuple):
    name: str
    cells: Sequence[Cell]
    note: str = ""


@dataclass(frozen=True)
class HeatMap:
    corner: str
    columns: Sequence[str]
    rows: Sequence[Row]

    @property
    def is_shaded(self) -> bool:
        return any(cell.score for row in self.rows for cell in row.cells)


@dataclass(frozen=True)
class Point:
    wave: int
    score: Figure | None
    change: Figure | None = None  # since the wave before
    event: str = ""  # such as another model
    caution: str = ""
    address: str = ""


@dataclass(frozen=True)
class Trend:
    """A small chart for each series, on one pair of axes. Each has a point for each wave."""

    series: Mapping[str, Sequence[Point]]
    fixes: Mapping[int, Sequence[str]] = field(default_factory=dict)  # by the first wave after

    @property
    def axis(self) -> Axis:
        return Axis.of_scores(p.score["low"] for ps in self.series.values() for p in ps if p.score)

    @property
    def marked_fixes(self) -> list[tuple[int, Sequence[str]]]:
        waves = (points[0].wave for points in self.by_wave)
        return [(wave, self.fixes[wave]) for wave in waves if self.fixes.get(wave)]

    @property
    def has_events(self) -> bool:
        return any(point.event for points in self.series.values() for point in points)

    @property
    def has_cautions(self) -> bool:
        return any(point.caution for points in self.series.values() for point in points)

    @property
    def by_wave(self) -> list[tuple[Point, ...]]:
        return list(zip(*self.series.values(), strict=True))

    @property
    def panels(self) -> Iterator[dict[str, Any]]:
        axis = self.axis
        ticks = [axis.start, (axis.start + axis.end) // 2, axis.end]
        for name, points in self.series.items():
            every = math.ceil(len(points) / MOST_WAVE_LABELS)
            marks = [
                {
                    "point": point,
                    "x": _percent((place + 0.5) / len(points)),
                    "before": _percent(place / len(points)),
                    "y": axis.down(point.score),
                    "labelled": (len(points) - 1 - place) % every == 0,
                    "direction": direction(point.change),
                    "fixed": bool(self.fixes.get(point.wave)),
                }
                for place, point in enumerate(points)
            ]
            yield {
                "name": name,
                "ticks": [(_percent(1 - axis.place(tick / 100)), tick) for tick in ticks],
                "marks": marks,
                "steps": [pair for pair in pairwise(marks) if pair[0]["y"] and pair[1]["y"]],
            }

    @property
    def sparks(self) -> Iterator[dict[str, Any]]:
        """Each series at the size of a word, as the data of SVG paths."""
        axis = self.axis
        for name, points in self.series.items():
            paths = dict.fromkeys(("whiskers", "dots", "unsure", "up", "down"), "")
            last = ""
            for place, point in enumerate(points):
                here, x = "", round((place + 0.5) / len(points) * SPARK_WIDTH)
                if ends := _ends(point.score).values():
                    low, value, high = (round((1 - axis.place(end)) * SPARK_HEIGHT) for end in ends)
                    here = f"{x} {value}"
                    paths["whiskers"] += f"M{x} {low}V{high}"
                    paths["dots"] += f"M{here}h0"
                if last and here:
                    paths[direction(point.change) or "unsure"] += f"M{last}L{here}"
                last = here
            yield {"name": name, "last": points[-1], **paths}


def direction(difference: Figure | None) -> str:
    """`up` or `down` only where the whole interval is on that side of zero."""
    if not difference or difference["low"] <= 0 <= difference["high"]:
        return ""
    return "up" if difference["low"] > 0 else "down"


def _ends(figure: Figure | None) -> dict[str, float]:
    return {end: figure[end] for end in ("low", "value", "high") if figure and end in figure}


def _percent(place: float) -> str:
    return f"{place:.1%}"
