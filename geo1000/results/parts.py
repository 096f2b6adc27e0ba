"""What the pages of results read. A card grows with its waves, so they read small parts of it."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from io import BytesIO
from typing import Any

import msgspec
import polars as pl
import polars.selectors as cs

from completion_eval.reports import RELEASE
from geo1000.results.gists import gist_of
from panels.audits.models import Audit, SnapshotPart
from panels.audits.models.snapshot import WHOLE_AUDIT
from panels.method.card import AnyCard, Card, QuestionCard, is_question_card
from panels.method.digests import digest
from panels.method.figures.comparisons import WaveScores
from panels.method.figures.unweighted_languages import UNWEIGHTED
from panels.method.questions.cells import LEAGUE, Cells
from panels.method.study import Study

GIST = "gist"  # for the list of audits
OUTLINE = "outline"  # the card without its large tables, and with each wave's bare scores
BOARD = "board"  # by wave and entity: the products' figures
CELLS = "cells"  # by wave and entity: `Cells.table`, as an Arrow file

Files = dict[tuple[int, str], bytes]

# Nothing here tells how far judges agree, which `blinded_card` hides from some readers.
OF_ANY_CARD = ("kind", "method_version", "header", "thresholds", "measured", "counts", "checks")
OF_A_QUESTION_CARD = ("periods", "products", "entities", "questions", "labels_only")
OF_A_POPULATION = ("population_score", "population_unknown_range", "population_basis")
OF_A_POPULATION_CARD = ("waves", "countries", "prompts", "open_alarms", "escalations")
OF_THE_RECORD = ("design_version", "reported_by", UNWEIGHTED)
OF_THE_CONDUCT = (
    "checks_not_blind",
    "model_labels",
    "observed_before_freeze",
    "unattributed_slots",
)


class NewParts:
    """Computed at once, and stored by `keep`, so that no lock waits for the computing."""

    def __init__(
        self, audit: Audit, study: Study, card: AnyCard, waves: Mapping[str, WaveScores]
    ) -> None:
        self.audit, self.of_card = audit, card_parts(card, waves)
        self.basis = fingerprints(study) if audit.is_question_audit else {}
        self.cells = cell_files(study, SnapshotPart.objects.outdated(audit, CELLS, self.basis))

    def keep(self) -> None:
        for name, files in self.of_card.items():
            SnapshotPart.objects.keep(self.audit, name, files)
        SnapshotPart.objects.keep(self.audit, CELLS, self.cells, self.basis)


def card_parts(card: AnyCard, waves: Mapping[str, WaveScores]) -> dict[str, Files]:
    if is_question_card(card):
        outline, boards = _question_outline(card), _boards(card)
    else:
        outline, boards = _population_outline(card, waves), {}
    return {
        GIST: {(WHOLE_AUDIT, ""): msgspec.json.encode(gist_of(card, waves))},
        OUTLINE: {(WHOLE_AUDIT, ""): msgspec.json.encode(_outline(card) | outline)},
        BOARD: boards,
    }


def fingerprints(study: Study) -> dict[int, str]:
    """By wave, of all that its cells follow from, whatever the order of its rows."""
    rows = study.observations.with_columns((cs.categorical() | cs.enum()).cast(pl.String))
    hashes = pl.DataFrame({"wave": rows["wave"], "hash": rows.hash_rows()})
    design = {tag: [one.judged, study.repeats_in(tag)] for tag, one in study.languages.items()}
    sums = hashes.group_by("wave").agg(pl.col("hash").sum().cast(pl.String))
    return {
        wave: digest([total, design, rows.columns, RELEASE]) for wave, total in sums.iter_rows()
    }


def cell_files(study: Study, waves: Collection[int]) -> Files:
    if not waves:
        return {}
    rows = study.observations.filter(pl.col("wave").is_in(waves))
    cells = Cells.of(replace(study, observations=rows, ratings=study.ratings.clear())).table
    files: dict[Any, bytes] = {}
    for league, table in cells.partition_by(LEAGUE, as_dict=True).items():
        file = BytesIO()
        table.with_columns(cs.enum().cast(pl.String)).write_ipc(file, compression="lz4")
        files[league] = file.getvalue()
    return files


def _outline(card: AnyCard) -> dict[str, Any]:
    record = _only(card["record"], *OF_THE_RECORD)
    if conduct := card["record"].get("conduct"):
        record["conduct"] = _only(conduct, *OF_THE_CONDUCT)
    return _only(card, *OF_ANY_CARD) | {"record": record}


def _question_outline(card: QuestionCard) -> dict[str, Any]:
    waves = {
        wave: {
            entity: {name: _only(one, "score", "change") for name, one in products.items()}
            for entity, products in entities.items()
        }
        for wave, entities in card["waves"].items()
    }
    languages = _without_agreement(card["languages"])
    measured = card["measured"] if len(waves) == 1 else None  # It would pass for the first wave's.
    outline = {"waves": waves, "languages": languages, "measured": measured}
    return _only(card, *OF_A_QUESTION_CARD) | outline


def _boards(card: QuestionCard) -> Files:
    """A card has the questions of its last wave only, so those come from the cells."""

    def board(wave: str, entity: str) -> dict[str, Any]:
        def here(figures: Any) -> dict[str, Any]:
            products = figures["waves"][wave][entity].items()
            return {name: one | {"topics": {}, "questions": {}} for name, one in products}

        criteria = {
            key: {"name": one["name"], "waves": {wave: {entity: here(one)}}}
            for key, one in card["criteria"].items()
        }
        return {"products": here(card), "criteria": criteria}

    return {
        (int(wave), entity): msgspec.json.encode(board(wave, entity))
        for wave, entities in card["waves"].items()
        for entity in entities
    }


def _population_outline(card: Card, waves: Mapping[str, WaveScores]) -> dict[str, Any]:
    languages, criteria = card["languages"], card.get("criteria", {}).items()
    return _only(card, *OF_A_POPULATION, *OF_A_POPULATION_CARD) | {
        "languages": {**languages, "rows": _without_agreement(languages["rows"])},
        "ended_alarms": [one for one in card["ended_alarms"] if one["escalation"] is not None],
        "criteria": {key: _only(one, "name", *OF_A_POPULATION) for key, one in criteria},
        "wave_scores": {
            wave: {**one, "languages": _only(one["languages"], languages["lowest"] or "")}
            for wave, one in waves.items()
        },
    }


def _without_agreement(languages: Mapping[str, Any]) -> dict[str, Any]:
    return {tag: row | {"agreement": None} for tag, row in languages.items()}


def _only(figures: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: figures[key] for key in keys if key in figures}
