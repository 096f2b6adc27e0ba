"""A board is what one wave found about one entity. The card shows each entity's latest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from django.utils.translation import gettext as _

from geo1000.cards import words
from geo1000.cards.numbers import count
from geo1000.cards.plots import Cell, HeatMap, Link, Row, no_link
from panels.core.names import alphabetical
from panels.method.estimator import Score
from panels.method.questions.shapes import Figure, ProductFigures, QuestionCard
from panels.method.ratios import reaches
from panels.method.vocabulary import EntityRole, Obstacle, Outcome


@dataclass(frozen=True)
class Board:
    card: QuestionCard
    entity: str
    wave: int
    # A page of results adds what a card does not hold.
    link: Link = no_link
    fixes: Mapping[int, Sequence[str]] = field(default_factory=dict)

    def address(self, **place: object) -> str:
        return self.link(**{"wave": self.wave, "entity": self.entity, **place})

    @cached_property
    def products(self) -> dict[str, ProductFigures]:
        """By falling score. Those without one come last."""
        found = self.card["waves"][str(self.wave)][self.entity]

        def order(name: str) -> tuple[float, str]:
            score = found[name]["score"]
            return -score["value"] if score else 1, alphabetical(name)

        return {name: found[name] for name in sorted(found, key=order)}

    @cached_property
    def scores(self) -> dict[str, Score]:
        return {name: one["score"] for name, one in self.products.items() if one["score"]}

    @cached_property
    def history(self) -> dict[int, dict[str, ProductFigures]]:
        """The entity's figures in each wave that asked about it."""
        waves = self.card["waves"]
        asked = sorted(int(wave) for wave in waves if self.entity in waves[wave])
        return {wave: waves[str(wave)][self.entity] for wave in asked}

    @cached_property
    def last_scored(self) -> "Board | None":
        """While this wave has no score, as when it has just opened: the last one that has."""
        earlier = (replace(self, wave=wave) for wave in reversed(self.history))
        return None if self.scores else next((one for one in earlier if one.scores), None)

    def repeats_itself(self, product: str) -> bool:
        """It has answers enough for a score, but identical ones count as one."""
        one = self.products[product]
        return (
            one["withheld"] == Obstacle.TOO_FEW_ANSWERS
            and one["identical_cells"] > 0
            and reaches(one["counts"]["scored"], self.card["thresholds"]["exploratory"])
        )

    @property
    def role(self) -> str:
        return self.card["entities"][self.entity]["role"]

    @property
    def period(self) -> str:
        only_wave = self.card["measured"] if len(self.card["waves"]) == 1 else None
        return words.period(self.card["periods"].get(str(self.wave)) or only_wave)

    @property
    def totals(self) -> dict[str, int]:
        products = self.products.values()
        any_product = next(iter(products))
        unjudged = Obstacle.NOT_TESTED, Obstacle.LABELS_ONLY
        return {
            "answers": sum(one["counts"]["answers"] for one in products),
            "critical": sum(criticals(one) for one in products),
            "questions": len(any_product["questions"]),
            "languages": sum(
                one["withheld"] not in unjudged for one in any_product["languages"].values()
            ),
        }


def boards(card: QuestionCard) -> list[Board]:
    """The client first, and entities that the latest wave left out last."""
    latest = {
        entity: wave
        for wave in sorted(map(int, card["waves"]))
        for entity in card["waves"][str(wave)]
    }
    return sorted(
        (Board(card, entity, wave) for entity, wave in latest.items()),
        key=lambda board: (
            -board.wave,
            board.role != EntityRole.CLIENT,
            alphabetical(board.entity),
        ),
    )


def entity_map(shown: Iterable[Board]) -> HeatMap:
    shown = list(shown)
    products = list(dict.fromkeys(name for board in shown for name in board.products))
    rows = [
        Row(
            board.entity,
            [cell(board.products.get(name)) for name in products],
            _("Wave %(number)s") % {"number": board.wave},
        )
        for board in shown
    ]
    return HeatMap(_("Entity"), products, rows)


def criticals(figure: Figure) -> int:
    return figure["counts"]["outcomes"].get(Outcome.CRITICAL, 0)


def unchecked(figure: Figure) -> int:
    """The answers that enter a score by their label alone."""
    return figure["counts"]["scored"] - figure["counts"]["judged"]


def unknowns(figures: ProductFigures) -> str:
    found = figures["unknowns"]
    reasons = [
        (_("Missing"), found["missing"]),
        (_("Invalid"), found["invalid"]),
        (_("Access failed"), found["access_failures"]),
        (_("Not judged yet"), found["unjudged"]),
        (_("Judges could not tell"), found["undecided"]),
    ]
    return " · ".join(f"{reason} {count(number)}" for reason, number in reasons if number)


def cell(figure: Figure | None, address: str = "") -> Cell:
    if figure is None:
        return Cell(None, [_("Not asked")])
    notes = [] if figure["score"] else in_counts(figure)
    return Cell(figure["score"], notes, address if figure["counts"]["answers"] else "")


def in_counts(figure: Figure) -> list[str]:
    """What stands in for a score. People's verdicts and a model's labels are never added up."""
    counts, model, said = figure["counts"], figure["model"], []
    if counts["judged"]:
        sampled = unchecked(figure)
        verdicts = (
            _("%(part)s of %(whole)s checks passed")
            if sampled
            else _("%(part)s of %(whole)s passed")
        )
        said.append(verdicts % {"part": count(counts["passes"]), "whole": count(counts["judged"])})
    if critical := criticals(figure):
        said.append(_("%(number)s Critical") % {"number": count(critical)})
    if model and (unchecked(figure) or counts["judged"] < sum(model["labels"].values())):
        labels = {
            "part": count(model["labels"][Outcome.PASS]),
            "whole": count(sum(model["labels"].values())),
        }
        said.append(_("Model-labelled: %(part)s of %(whole)s pass") % labels)
    if counts["unknown"] and figure["withheld"] != Obstacle.LABELS_ONLY:
        unknown = _("%(number)s without a verdict") if model else _("%(number)s unknown")
        said.append(unknown % {"number": count(counts["unknown"])})
    if said:
        return said
    return [_("Not judged") if counts["answers"] else _("Not asked")]
