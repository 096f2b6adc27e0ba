"""A study's own criteria, on either kind of card."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from geo1000.cards.charts import population_plot
from geo1000.cards.groups import pooled_agreement
from geo1000.cards.numbers import count, interval, points
from geo1000.cards.plots import Cell, Dots, HeatMap, Row
from geo1000.cards.questions.boards import Board, cell
from panels.method.card import Card
from panels.method.study import NOT_APPLICABLE


def criterion_map(board: Board) -> HeatMap:
    rows = []
    for criterion in board.card["criteria"].values():
        products = criterion["waves"][str(board.wave)][board.entity]
        cells = []
        for name in board.products:
            shown, skipped = cell(products[name]), products[name]["levels"][NOT_APPLICABLE]
            note = _("Does not apply: %(number)s") % {"number": count(skipped)}
            cells.append(Cell(shown.score, [*shown.notes, note] if skipped else shown.notes))
        rows.append(Row(criterion["name"], cells))
    return HeatMap(_("Criterion"), list(board.products), rows)


def criterion_plot(card: Card) -> Dots:
    rows = [
        {
            **one["population_basis"],
            "name": one["name"],
            "score": one["population_score"],
            "unknown_range": one["population_unknown_range"],
        }
        for one in card["criteria"].values()
    ]
    return population_plot(_("Criterion"), rows)


def criterion_finding(shown: HeatMap | Dots) -> str:
    if isinstance(shown, Dots):
        scores = [
            (dot.name, dot.figure) for dot in shown.dots if dot.figure and "value" in dot.figure
        ]
    else:
        scores = [
            (f"{row.name} ({product})", one.score)
            for row in shown.rows
            for product, one in zip(shown.columns, row.cells, strict=True)
            if one.score
        ]
    if not scores:
        return _("No criterion has a score.")
    name, lowest = min(scores, key=lambda pair: pair[1]["value"])
    finding = _("The lowest score seen is %(score)s (%(interval)s), for %(name)s.")
    return finding % {"score": points(lowest["value"]), "interval": interval(lowest), "name": name}


def criterion_scales(criteria: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "name": one["name"],
            "levels": [
                level | {"verdicts": one["levels"][level["level"]]} for level in one["scale"]
            ],
            "not_applicable": one["levels"][NOT_APPLICABLE],
            "agreement": pooled_agreement(one["agreement"].values()),
        }
        for one in criteria.values()
    ]
