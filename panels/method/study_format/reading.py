"""From a folder or a zip to a study."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import TypeVar

import polars as pl

from panels.method.figures.unweighted_languages import refuse_unweighted
from panels.method.study import OBSERVATIONS, RATINGS, Study
from panels.method.study_format.files import HEADER, RECORD, role, study_files
from panels.method.study_format.header import read_header
from panels.method.study_format.observations import check_observations, read_ratings
from panels.method.study_format.record import read_record
from panels.method.study_format.registries import (
    cldr_frame,
    read_countries,
    read_frame,
    read_languages,
)
from panels.method.vocabulary import FrameSource
from panels.tables.faults import BadInput, Fault
from panels.tables.source import Source

T = TypeVar("T")


def read_study(
    study: Path | Source, *, encoding: str | None = None, admitted: bool = False
) -> Study:
    """Raises `BadInput` with the faults of every file, as far as each depends on no faulty one.

    A study that is published or stored already is `admitted`: no later refusal applies to it.
    """
    files = {
        role(name): replace(source, admitted=admitted)
        for name, source in study_files(study, encoding).items()
    }
    faults: list[Fault] = []

    def read(name: str, reader: Callable[[Source], T]) -> T | None:
        try:
            return reader(files[name]) if name in files else None
        except BadInput as error:
            faults.extend(error.faults)
            return None

    countries = read("countries", read_countries) or {}
    languages = read("languages", read_languages) or {}
    frame = rows = ratings = None
    if not faults:
        populations = {code: country.population for code, country in countries.items()}
        frame = read("frame", lambda file: read_frame(file, populations, languages))
        rows = read(
            "observations",
            lambda file: check_observations(file, countries, languages, text=False).accepted(),
        )
    if rows is not None:
        ratings = read("ratings", lambda file: read_ratings(file, rows["id"]))
    header = read(HEADER, read_header)
    record, recorded_period = read(RECORD, read_record) or ({}, None)
    if faults:
        raise BadInput(faults)
    assert header is not None
    assert rows is not None
    if frame is None:
        frame = cldr_frame(countries, languages)
        header = replace(header, frame_source=FrameSource.CLDR)
    whole = Study(
        header,
        countries,
        languages,
        frame,
        rows.select(OBSERVATIONS.names()).cast(OBSERVATIONS),
        RATINGS.to_frame() if ratings is None else ratings,
        _period(rows["observed_at"]) or recorded_period,
        record,
    )
    if not admitted:
        refuse_unweighted(whole, files["languages"].name)
    return whole


def _period(times: pl.Series) -> tuple[date, date] | None:
    first, last = times.min(), times.max()
    if isinstance(first, datetime) and isinstance(last, datetime):
        return first.date(), last.date()
    return None
