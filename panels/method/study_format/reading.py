"""From a folder or a zip to a study."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import TypeVar

import polars as pl

from panels.method.figures.unweighted_languages import refuse_unweighted
from panels.method.study import RATINGS, Header, Study
from panels.method.study_format.files import HEADER, RECORD, role, study_files
from panels.method.study_format.header import is_after_format_1, read_header
from panels.method.study_format.observations import (
    check_observations,
    observation_columns,
    read_ratings,
)
from panels.method.study_format.record import read_record, take_periods
from panels.method.study_format.registries import (
    LANGUAGE_COLUMNS,
    QUESTION_LANGUAGE_COLUMNS,
    cldr_frame,
    read_countries,
    read_frame,
    read_languages,
)
from panels.method.study_format.second_observations import read_observations
from panels.method.study_format.subjects import (
    read_criteria,
    read_entities,
    read_products,
    read_questions,
)
from panels.method.vocabulary import FrameSource
from panels.tables.columns import Column, Wanted
from panels.tables.faults import N_, BadInput, Fault, Phrase
from panels.tables.reading import open_grid
from panels.tables.source import Source

T = TypeVar("T")
# Stands in for a faulty header of format 1, whose tables can be checked all the same.
FIRST_FORMAT = Header("", "", "", "")
LABEL_COLUMNS = ("model_outcome", "check_chance", "checked")


class _Files:
    """Gathers the faults of several files."""

    def __init__(self, sources: dict[str | None, Source]) -> None:
        self.sources = sources
        self.faults: list[Fault] = []

    def read(self, name: str, reader: Callable[[Source], T]) -> T | None:
        try:
            return reader(self.sources[name]) if name in self.sources else None
        except BadInput as error:
            self.faults.extend(error.faults)
            return None

    def refuse(self, names: Sequence[str], remedy: str) -> None:
        present = (self.sources.pop(name) for name in names if name in self.sources)
        self.faults += [Fault(source.name, remedy) for source in present]


def read_study(
    study: Path | Source, *, encoding: str | None = None, admitted: bool = False
) -> Study:
    """Raises `BadInput` with the faults of every file, as far as each depends on no faulty one.

    A study that is published or stored already is `admitted`: no later refusal applies to it.
    """
    found = study_files(study, encoding)
    files = _Files({role(name): replace(one, admitted=admitted) for name, one in found.items()})
    later = is_after_format_1(files.sources[HEADER])
    scope = _read_scope(files, read_header(files.sources[HEADER]) if later else FIRST_FORMAT)
    frame = rows = ratings = None
    if not files.faults:
        populations = {code: country.population for code, country in scope.countries.items()}
        frame = files.read("frame", lambda file: read_frame(file, populations, scope.languages))
        rows = files.read("observations", lambda file: _read_observations(file, scope))
    if rows is not None:
        ratings = files.read("ratings", lambda file: read_ratings(file, rows["id"], scope.criteria))
    header = files.read(HEADER, read_header)
    record, recorded_period = files.read(RECORD, read_record) or ({}, None)
    if files.faults:
        raise BadInput(files.faults)
    assert header is not None
    assert rows is not None
    whole = replace(
        scope,
        header=header,
        frame=frame or [],
        observations=rows.select(scope.schema.names()).cast(scope.schema),
        ratings=RATINGS.to_frame() if ratings is None else ratings,
        measured=_period(rows["observed_at"]) or recorded_period,
        record=record,
    )
    if header.is_question_audit:
        return replace(whole, periods=take_periods(RECORD, record) | _periods(rows))
    if frame is None:
        header = replace(header, frame_source=FrameSource.CLDR)
        whole = replace(whole, header=header, frame=cldr_frame(whole.countries, whole.languages))
    if not admitted:
        refuse_unweighted(whole, files.sources["languages"].name)
    return whole


def ignored_labels(study: Path | Source, encoding: str | None = None) -> Phrase | None:
    """A warning for a readable study of format 1, which allows any extra column, these too."""
    files = {role(name): one for name, one in study_files(study, encoding).items()}
    if is_after_format_1(files[HEADER]):
        return None
    header = open_grid(files["observations"], Wanted(observation_columns((), ()), {})).header
    found = Wanted([Column(name) for name in LABEL_COLUMNS], {}).candidates(header)
    warning = N_(
        "This study is in format 1, which ignores these columns: %(columns)s. To use a model’s"
        " labels, write format = 2 in study.toml."
    )
    return Phrase(warning, columns=", ".join(found)) if "model_outcome" in found else None


def _read_scope(files: _Files, header: Header) -> Study:
    """The tables against which the frame and the observations are checked."""
    if header.is_question_audit:
        remedy = N_("A question study samples no people, so it has no such table. Move it out.")
        files.refuse(("countries", "frame"), remedy)
    else:
        remedy = N_('Only a study with kind = "questions" has this table. Move it out.')
        files.refuse(("products", "entities"), remedy)
    columns = QUESTION_LANGUAGE_COLUMNS if header.is_question_audit else LANGUAGE_COLUMNS
    return Study(
        header,
        files.read("countries", read_countries) or {},
        files.read("languages", lambda file: read_languages(file, columns)) or {},
        frame=[],
        observations=pl.DataFrame(),
        questions=files.read("questions", read_questions) or {},
        products=files.read("products", read_products) or {},
        entities=files.read("entities", read_entities) or {},
        criteria=files.read("criteria", read_criteria) or {},
    )


def _read_observations(file: Source, scope: Study) -> pl.DataFrame:
    if scope.header.method_version > 1:
        return read_observations(file, scope)
    return check_observations(file, scope.countries, scope.languages, text=False).accepted()


def _periods(rows: pl.DataFrame) -> dict[int, tuple[date, date]]:
    day = pl.col("observed_at").dt.date()
    dated = rows.select("wave", "observed_at").drop_nulls()
    days = dated.group_by("wave").agg(first=day.min(), last=day.max())
    return {wave: (first, last) for wave, first, last in days.iter_rows()}


def _period(times: pl.Series) -> tuple[date, date] | None:
    first, last = times.min(), times.max()
    if isinstance(first, datetime) and isinstance(last, datetime):
        return first.date(), last.date()
    return None
