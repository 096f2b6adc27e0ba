"""From a study to its files, with every default written out."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
import tomli_w

from panels.method.replies import with_other_ids
from panels.method.study import Study
from panels.method.study_format import subjects
from panels.method.study_format.files import HEADER, RECORD
from panels.method.study_format.header import header_document
from panels.method.study_format.record import MEASURED, PERIODS
from panels.method.study_format.registries import (
    CELL_PEOPLE,
    COUNTRY_COLUMNS,
    GATE_COLUMNS,
    LANGUAGE_COLUMNS,
    PLANNED,
    QUESTION_LANGUAGE_COLUMNS,
)
from panels.tables.columns import Column
from panels.tables.writing import write_frame, write_table

Table = tuple[Sequence[Column], Sequence[Sequence[object]]]
YES_OR_NO = {True: "yes", False: "no"}


def write_study(study: Study, folder: Path, *, public: bool = False) -> None:
    """Never overwrites. Observations keep any further columns, such as text, unless public."""
    if public:
        study = _public(study)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / HEADER).open("xb") as file:
        tomli_w.dump(header_document(study.header), file)
    for name, (columns, rows) in _registries(study).items():
        with (folder / f"{name}.csv").open("xb") as file:
            file.writelines(write_table("csv", [column.name for column in columns], rows))
    with (folder / "observations.csv").open("xb") as file:
        write_frame(_as_written(study.completed(), study), file)
    if study.ratings.height:
        with (folder / "ratings.csv").open("xb") as file:
            write_frame(_as_written(study.ratings, study), file)
    record = dict(study.record)
    if study.measured:
        record[MEASURED] = [day.isoformat() for day in study.measured]
    if study.periods:
        periods = sorted(study.periods.items())
        record[PERIODS] = {wave: [day.isoformat() for day in days] for wave, days in periods}
    if record:
        with (folder / RECORD).open("xb") as file:
            file.write(f"{json.dumps(record, ensure_ascii=False, indent=2)}\n".encode())


def _registries(study: Study) -> dict[str, Table]:
    countries = [
        (code, one.status, one.population, one.frequency) for code, one in study.countries.items()
    ]
    questions = [(key, one.topic, one.wording) for key, one in study.questions.items()]
    levels = [
        (key, level, YES_OR_NO[fails], criterion.name)
        for key, criterion in study.criteria.items()
        for level, fails in criterion.fails.items()
    ]
    optional: dict[str, Table] = {
        "countries": (COUNTRY_COLUMNS, countries),
        "questions": (subjects.QUESTION_COLUMNS, questions),
        "products": (subjects.PRODUCT_COLUMNS, list(study.products.items())),
        "entities": (subjects.ENTITY_COLUMNS, list(study.entities.items())),
        "criteria": (subjects.CRITERION_COLUMNS, levels),
    }
    tables = {name: table for name, table in optional.items() if table[1]}
    columns: Sequence[Column] = QUESTION_LANGUAGE_COLUMNS
    if not study.header.is_question_audit:
        columns = LANGUAGE_COLUMNS
        cells = [(one.country, one.language, one.population, one.planned) for one in study.frame]
        tables["frame"] = (Column("country"), Column("language"), CELL_PEOPLE, PLANNED), cells
    languages = [
        (
            tag,
            language.support,
            " ".join(language.sets),
            language.reason,
            language.domain,
            *(language.gates[gate] for gate in GATE_COLUMNS),
            language.repeats,
            YES_OR_NO[language.judged],
        )[: len(columns)]
        for tag, language in study.languages.items()
    ]
    return tables | {"languages": (columns, languages)}


def _as_written(rows: pl.DataFrame, study: Study) -> pl.DataFrame:
    """Names that people chose become text, which is what gets guarded against formulas."""
    if study.header.method_version == 1:
        return rows
    return rows.with_columns(
        pl.col(pl.Categorical).cast(pl.String),
        pl.col(pl.Boolean).replace_strict(YES_OR_NO, return_dtype=pl.String),
    )


def _public(study: Study) -> Study:
    observations = study.completed().select(study.schema.names())
    numbered = observations.with_columns(_numbered("id"), _numbered("participant"))
    observation = pl.col("observation").replace_strict(observations["id"], numbered["id"])
    ratings = study.ratings.with_columns(observation, _numbered("judge"))
    record = with_other_ids(study.record, observations["id"], numbered["id"])
    return replace(study, observations=numbered, ratings=ratings, record=record)


def _numbered(column: str) -> pl.Expr:
    """Padding keeps the text order, on which a person's home depends."""
    number = pl.col(column).rank("dense").cast(pl.String)
    return number.str.zfill(number.str.len_bytes().max())


def in_order_of_ids(study: Study) -> Study:
    """The order of arrival would say something about who is who."""
    return replace(study, observations=study.observations.sort("id"))
