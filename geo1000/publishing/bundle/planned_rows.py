"""Whether a question study holds exactly the answers that its design planned."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from geo1000.publishing.bundle.sealed_texts import Design, wordings_in_force
from panels.method.card_format import Difference
from panels.method.study import CELL, Study


def in_force(design: Design, section: str, wave: int) -> list[dict[str, Any]]:
    return [row for row in design[section] if row["from_wave"] <= wave]


def repeats_by_language(design: Design) -> dict[str, int]:
    return {row["tag"]: row["repeats"] or design["audit"]["repeats"] for row in design["language"]}


def unplanned_rows(study: Study, design: Design, last_wave: int) -> Iterator[Difference]:
    """It never lists the planned cells, of which a few lines of a design can name billions."""
    plans = {
        row["number"]: WavePlan(design, row["number"])
        for row in design["wave"]
        if row["number"] <= last_wave
    }
    found: Counter[int] = Counter()
    cells = study.observations.group_by(CELL, maintain_order=True).len()
    for wave, *cell, rows in cells.iter_rows():
        found[wave] += rows
        if rows != (planned := plans[wave].rows_in(*cell) if wave in plans else 0):
            yield Difference(".".join(["rows", str(wave), *cell]), rows, planned)
    for wave, plan in plans.items():
        if found[wave] != plan.rows:
            yield Difference(f"rows.{wave}", found[wave], plan.rows)


class WavePlan:
    def __init__(self, design: Design, wave: int) -> None:
        self.products = {row["name"] for row in in_force(design, "product", wave)}
        self.repeats = repeats_by_language(design)
        entities = {row["id"]: row["name"] for row in in_force(design, "entity", wave)}
        everyone = set(entities.values())
        questions = {row["id"]: row for row in design["prompt"] if not row["is_open"]}
        # By language and question, the entities that it is asked about.
        self.asked: dict[tuple[str, str], set[str]] = {}
        for wording in wordings_in_force(design, wave):
            if question := questions.get(wording["prompt"]):
                only = question["entity"]
                about = everyone & {entities.get(only)} if only else everyone
                self.asked[wording["language"], question["name"]] = about

    @property
    def rows(self) -> int:
        each = sum(self.repeats[tag] * len(about) for (tag, _name), about in self.asked.items())
        return each * len(self.products)

    def rows_in(self, entity: str, product: str, language: str, question: str) -> int:
        planned = product in self.products and entity in self.asked.get((language, question), ())
        return self.repeats[language] if planned else 0
