import csv
import io

import polars as pl
import pytest

from panels.tables import aside, parsers
from panels.tables.columns import ROW, Column
from panels.tables.reading import check_table
from panels.tables.source import Source

COLUMNS = [Column("id"), Column("prompt", parsers.TEXT), Column("answer", parsers.TEXT)]
PROMPTS = ["Who makes the best telescopes?", "", "Ödev için hangisi?", "a", "Z"]


@pytest.mark.parametrize("header", [("id", "prompt", "answer"), ("id", "prompt", "other")])
def test_a_column_that_waits_on_disk_returns_to_its_own_rows(monkeypatch, header):
    monkeypatch.setattr(aside, "KEPT_IN_MEMORY", 1000)
    text = io.StringIO()
    rows = ((n, PROMPTS[n % 5], f'"{n}"\n' * 60 if n % 7 else "") for n in range(25_000))
    csv.writer(text).writerows([header, *rows])
    source = Source.upload("t.csv", text.getvalue().encode())
    plain, table = (check_table(source, COLUMNS, aside=name) for name in (None, "answer"))
    assert "answer" not in table.rows.columns
    assert table.rows["has_answer"].equals(plain.rows["answer"].is_not_null())
    for chosen in (pl.lit(True), pl.col(ROW) % 9_999 == 2, pl.col(ROW) > 24_990):
        whole = pl.concat(table.whole(table.rows.filter(chosen).reverse()))
        assert whole.drop("has_answer").equals(plain.rows.filter(chosen))
