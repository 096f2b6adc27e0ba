"""The risk-coverage curves, as coordinates for an SVG and a table of the same points."""

from dataclasses import dataclass

from completion_eval.answers.curve import spread
from completion_eval.wording import Cell, Figure, Section, Wording
from panels.tables.faults import N_

LEFT, RIGHT, TOP, BOTTOM = 56, 384, 14, 204
TICKS = (0, 0.25, 0.5, 0.75, 1)
RISK_AXES = (0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
MOST_LISTED = 25

Point = tuple[str, str]


@dataclass(frozen=True)
class Curve:
    finding: str
    line: str
    dots: list[Point]
    best: Point | None
    least_coverage: str | None
    coverage_ticks: dict[str, str]
    risk_ticks: dict[str, str]
    table: Section


def curves(report: Figure, say: Wording) -> list[Curve]:
    """One for each setting that has confidences, all on the same axes."""
    found = {
        name: figures["risk_coverage"]
        for name, figures in report.get("settings", {}).items()
        if figures["risk_coverage"]
    }
    if not found:
        return []
    highest = max(point["risk"] for curve in found.values() for point in curve["points"])
    top = next((axis for axis in RISK_AXES if axis >= highest), 1)
    least = report["rule"]["min_coverage"]
    return [_curve(name, curve, top, least, say) for name, curve in found.items()]


def _curve(name: str, curve: Figure, top: float, least: float | None, say: Wording) -> Curve:
    def place(point: Figure) -> Point:
        return _x(point["coverage"]), _y(point["risk"] / top)

    points = curve["points"]
    finding = say(
        N_("%(name)s: with every answer kept, risk is %(risk)s (%(counts)s)"),
        name=name,
        risk=say.percent(points[-1]["risk"]),
        counts=say.counts(points[-1]["wrong"], points[-1]["answered"]),
    )
    return Curve(
        finding=finding,
        line=" ".join(",".join(place(point)) for point in points),
        dots=[place(point) for point in points if len(points) <= MOST_LISTED],
        best=place(curve["best"]) if curve["best"] else None,
        least_coverage=None if least is None else _x(least),
        coverage_ticks={_x(tick): say.percent(tick) for tick in TICKS},
        risk_ticks={_y(tick): say.percent(tick * top) for tick in TICKS},
        table=_table(name, curve, say),
    )


def _table(name: str, curve: Figure, say: Wording) -> Section:
    points = curve["points"]
    rows = [
        [
            Cell(say.exact(point["threshold"])),
            Cell(say.count(point["answered"]), say.percent(point["coverage"])),
            Cell(say.percent(point["risk"]), say.counts(point["wrong"], point["answered"])),
        ]
        for point in (points[at] for at in spread(len(points), MOST_LISTED))
    ]
    title = N_("Thresholds of %(name)s (%(counts)s)")
    header = (N_("Confidence of at least"), N_("Answered"), N_("Risk"))
    return Section(
        say(title, name=name, counts=say.counts(len(rows), curve["thresholds"])),
        (),
        list(map(say, header)),
        rows,
    )


def _x(share: float) -> str:
    return f"{LEFT + share * (RIGHT - LEFT):.1f}"


def _y(share: float) -> str:
    return f"{BOTTOM - share * (BOTTOM - TOP):.1f}"
