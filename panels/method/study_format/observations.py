"""The tables of what was seen and how it was rated."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import polars as pl

from panels.method.study import Criterion, level_column
from panels.method.study_format.registries import country_column, language_column
from panels.method.study_format.subjects import level_parser
from panels.method.vocabulary import Drift, ErrorKind, Invalidity, Outcome, Panel
from panels.tables import parsers
from panels.tables.columns import ROW, Column, HeaderMapping
from panels.tables.faults import N_
from panels.tables.reading import Table, ValueMapping, check_table
from panels.tables.source import Source

MOST_WAVES = 10_000
TEXT_COLUMNS = (Column("prompt", parsers.TEXT), Column("answer", parsers.TEXT))
RATING_COLUMNS = (
    Column("observation", required=True, aliases=("observation id",)),
    Column("judge", parsers.NAME, required=True),
    Column("outcome", parsers.code(Outcome), required=True),
)


def observation_columns(
    countries: Collection[str], languages: Collection[str], *, text: bool = True
) -> list[Column]:
    return [
        Column("id", required=True, aliases=("observation id",), unique=True),
        Column("participant", aliases=("participant id",)),
        Column("wave", parsers.whole_number(1, MOST_WAVES), default=1),
        Column("panel", parsers.code(Panel), default=Panel.POPULATION),
        country_column(countries),
        language_column(languages),
        Column("outcome", parsers.code(Outcome), required=True, may_be_empty=True),
        Column("error", parsers.code(ErrorKind)),
        Column("drift", parsers.code(Drift)),
        Column("invalid", parsers.code(Invalidity)),
        Column("observed_at", parsers.TIME),
        *(TEXT_COLUMNS if text else ()),
    ]


def check_observations(
    source: Source | Path,
    countries: Collection[str],
    languages: Collection[str],
    *,
    text: bool = True,
    more: Sequence[Column] = (),
    mapping: HeaderMapping | None = None,
    values: ValueMapping | None = None,
    aside: str | None = None,
) -> Table:
    """Observations within the registries, with every default filled in.

    `more` adds columns, or takes the place of those with the same name.
    """
    columns = {c.name: c for c in (*observation_columns(countries, languages, text=text), *more)}
    table = check_table(source, list(columns.values()), mapping=mapping, values=values, aside=aside)
    refuse_unusable_passes(table)
    table.rows = table.rows.with_columns(participant=pl.coalesce("participant", "id"))
    return table


def refuse_unusable_passes(table: Table) -> None:
    table.refuse(
        (pl.col("outcome") == Outcome.PASS) & (pl.col("drift") == Drift.UNUSABLE),
        "outcome",
        N_("An answer in unusable language cannot pass. Change the outcome or the drift."),
    )


def read_ratings(source: Source, ids: pl.Series, criteria: Mapping[str, Criterion]) -> pl.DataFrame:
    levels = [Column(level_column(key), level_parser(one)) for key, one in criteria.items()]
    table = check_table(source, (*RATING_COLUMNS, *levels))
    table.refuse_repeats("observation", "judge")
    table.refuse(
        ~pl.col("observation").is_in(ids.implode()),
        "observation",
        N_("No observation has this id. Correct it, or remove the rating."),
    )
    return table.accepted().drop(ROW)
