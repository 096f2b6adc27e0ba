"""Levels as tables hold them: in a column for each criterion."""

from collections.abc import Callable

import polars as pl

from panels.audits.criteria.rubric import Rubric
from panels.method.study import level_column


def spread_levels(
    rows: pl.DataFrame, rubric: Rubric, name: Callable[[str], str] = level_column
) -> pl.DataFrame:
    """In place of the stored column `levels`, which an audit without criteria does not read."""
    if not rubric:
        return rows
    stored = pl.col("levels").replace("", None)
    levels = stored.str.json_decode(pl.Struct({one.key: pl.String for one in rubric}))
    columns = {name(one.key): levels.struct.field(one.key).cast(pl.Categorical) for one in rubric}
    return rows.with_columns(**columns).drop("levels")
