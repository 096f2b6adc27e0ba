"""A file's levels on the audit's criteria: a column for each."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from panels.audits.criteria.rubric import CANNOT_TELL, Criterion, Rubric, written
from panels.judging.record_rules import FAILS_A_CRITERION
from panels.method.study import level_column
from panels.method.study_format.subjects import level_parser
from panels.method.vocabulary import Outcome
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import Phrase
from panels.tables.reading import Table
from panels.tables.spelling import key

Row = dict[str, str | None]
Naming = Callable[[str], str]
NO_TEXT = pl.lit(None, pl.String)


def with_level_columns(
    columns: Sequence[Column], rubric: Rubric, name: Naming = level_column, *, required: bool
) -> list[Column]:
    """A header may be the criterion's name too, unless that means another column."""
    taken = {key(header) for column in columns for header in (column.name, *column.aliases)}
    levels = [
        Column(
            name(one.key),
            _parser(one),
            required=required,
            may_be_empty=True,
            aliases=tuple(a for a in (level_column(one.key), one.name) if key(a) not in taken),
        )
        for one in rubric
    ]
    if rubric.decides:
        columns = [replace(c, required=False) if c.name == "outcome" else c for c in columns]
    return [*columns, *levels]


def gather_levels(table: Table, rubric: Rubric, name: Naming = level_column) -> None:
    """Add `levels` and `failed` as they are stored, but null in a row that says nothing."""
    table.rows = table.rows.with_columns(levels=NO_TEXT, failed=NO_TEXT)
    if rubric:

        def stored(levels: dict[str, str], _row: Row) -> Sequence[str]:
            return written(levels), written(rubric.failed(levels))

        _fill(table, rubric, name, ("levels", "failed"), stored)


def follow_levels(table: Table, rubric: Rubric) -> None:
    """Fill in the outcome and the kind of error where they follow, as a rating does."""
    if not rubric.decides:
        return

    def completed(levels: dict[str, str], row: Row) -> Sequence[str]:
        return rubric.completed(levels, row["outcome"] or "", row["error"] or "")

    _fill(table, rubric, level_column, ("outcome", "error"), completed)
    for one in filter(lambda one: one.fails_as, rubric):
        fails = pl.col(level_column(one.key)).is_in(one.failing)
        remedy = Phrase(FAILS_A_CRITERION, criterion=one.name)
        table.refuse(fails & (pl.col("outcome") == Outcome.PASS), "outcome", remedy)


def _fill(
    table: Table,
    rubric: Rubric,
    name: Naming,
    filled: tuple[str, ...],
    values: Callable[[dict[str, str], Row], Sequence[str]],
) -> None:
    """`values` is asked once for each distinct row."""
    keys = {name(one.key): one.key for one in rubric}
    distinct = table.rows.group_by(*keys, *filled).agg(ROW)
    found = [
        values({keys[column]: row[column] for column in keys if row[column]}, row)
        for row in distinct.drop(ROW).iter_rows(named=True)
    ]
    new = pl.DataFrame(found, dict.fromkeys(filled, pl.String), orient="row")
    typed = (pl.col(one).replace("", None).cast(table.rows.schema[one]) for one in filled)
    table.rows = table.rows.update(new.select(*typed, distinct[ROW]).explode(ROW), on=ROW)


def _parser(criterion: Criterion) -> parsers.Parser:
    """As an enumeration, so that the preview offers the levels to choose from."""
    reader = level_parser(criterion.in_study).reader
    assert reader
    read = reader(())

    def level(text: str) -> object:
        return CANNOT_TELL if key(text) == key("Cannot tell") else read(text) or CANNOT_TELL

    return parsers.each(pl.Enum(list(criterion.choices)), level)
