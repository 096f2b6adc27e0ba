"""The queries to ask, and the log that the most-popular baseline learns from."""

from collections.abc import Mapping
from pathlib import PurePath

import polars as pl

from completion_eval.completions.cases import SHORTEST_PREFIX, nfc
from completion_eval.completions.lines import read_lines
from completion_eval.runner.recording import Query
from panels.tables import parsers
from panels.tables.columns import Column
from panels.tables.faults import BadInput, Fault
from panels.tables.reading import read_table
from panels.tables.source import Source

QUERIES = (
    Column("query", required=True),
    Column("prefix", parsers.TEXT),
    Column("seen", parsers.BOOLEAN),
    Column("language"),
    Column("country"),
)
LOG = (Column("query", required=True), Column("count", parsers.decimal(least=0), default=1.0))


def read_queries(file: Source) -> list[Query]:
    """A table or JSON Lines. A query with no prefix is asked from its first half."""
    if ".jsonl" in PurePath(file.name).name.lower():
        rows = list(read_lines(file, required=["query"]))
    else:
        rows = read_table(file, QUERIES).to_dicts()
    if not rows:
        raise BadInput(Fault(file.name, "This has no queries. Add a row for each."))
    for row in rows:
        if row.get("prefix") is None:
            query = nfc(row["query"])
            row["prefix"] = query[: max(SHORTEST_PREFIX, len(query) // 2)]
    known = {column.name for column in QUERIES}
    return [Query(**{name: row[name] for name in known & row.keys()}) for row in rows]


def read_log(file: Source, mapping: Mapping[str, str]) -> dict[str, float]:
    rows = read_table(file, LOG, mapping=mapping)
    return dict(rows.group_by(pl.col("query").str.normalize("NFC")).agg(pl.sum("count")).rows())
