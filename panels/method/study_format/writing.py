"""From a study to its files, with every default written out."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
import tomli_w

from panels.method.study import OBSERVATIONS, Study
from panels.method.study_format.files import HEADER, RECORD
from panels.method.study_format.header import header_document
from panels.method.study_format.record import MEASURED
from panels.method.study_format.registries import COUNTRY_COLUMNS, GATE_COLUMNS, LANGUAGE_COLUMNS
from panels.tables.writing import write_frame, write_table


def write_study(study: Study, folder: Path, *, public: bool = False) -> None:
    """Never overwrites. Observations keep any further columns, such as text, unless public."""
    if public:
        study = _public(study)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / HEADER).open("xb") as file:
        tomli_w.dump(header_document(study.header), file)
    if study.countries:
        countries = [
            (code, one.status, one.population, one.frequency)
            for code, one in study.countries.items()
        ]
        _write(folder / "countries.csv", [column.name for column in COUNTRY_COLUMNS], countries)
    languages = [
        (
            tag,
            language.support,
            " ".join(language.sets),
            language.reason,
            language.domain,
            *(language.gates[gate] for gate in GATE_COLUMNS),
        )
        for tag, language in study.languages.items()
    ]
    _write(folder / "languages.csv", [column.name for column in LANGUAGE_COLUMNS], languages)
    cells = [(one.country, one.language, one.population, one.planned) for one in study.frame]
    _write(folder / "frame.csv", ["country", "language", "population", "planned"], cells)
    with (folder / "observations.csv").open("xb") as file:
        write_frame(study.observations, file)
    if study.ratings.height:
        with (folder / "ratings.csv").open("xb") as file:
            write_frame(study.ratings, file)
    record = dict(study.record)
    if study.measured:
        record[MEASURED] = [day.isoformat() for day in study.measured]
    if record:
        with (folder / RECORD).open("xb") as file:
            file.write(f"{json.dumps(record, ensure_ascii=False, indent=2)}\n".encode())


def _write(path: Path, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    with path.open("xb") as file:
        file.writelines(write_table("csv", header, rows))


def _public(study: Study) -> Study:
    observations = study.observations.select(OBSERVATIONS.names())
    numbered = observations.with_columns(_numbered("id"), _numbered("participant"))
    observation = pl.col("observation").replace_strict(observations["id"], numbered["id"])
    ratings = study.ratings.with_columns(observation, _numbered("judge"))
    return replace(study, observations=numbered, ratings=ratings)


def _numbered(column: str) -> pl.Expr:
    """Padding keeps the text order, on which a person's home depends."""
    number = pl.col(column).rank("dense").cast(pl.String)
    return number.str.zfill(number.str.len_bytes().max())


def in_order_of_ids(study: Study) -> Study:
    """The order of arrival would say something about who is who."""
    return replace(study, observations=study.observations.sort("id"))
