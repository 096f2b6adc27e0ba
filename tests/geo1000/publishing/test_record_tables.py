"""A large table of a full bundle is spelt in polars, and must be what Python would write."""

from datetime import UTC, datetime
from zipfile import ZipFile

from geo1000.publishing.full_bundle import actions as full_bundle
from geo1000.publishing.full_bundle import record_tables
from tests.factories import make_frozen
from tests.panels.fieldwork.helpers import observe, screenshot
from tests.panels.judging.helpers import judge
from tests.panels.observations.helpers import imported, row
from tests.panels.observations.test_observation_import import HOSTILE

TIMES = [datetime(2026, 1, 2, 3, 4, 5, part, UTC) for part in (0, 1, 120_000, 999_999, 500, 0)]


def test_both_ways_give_the_same_bytes(frozen, lead, settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path
    seen = observe(frozen, screenshots=[screenshot()], links=['https://example.org/ü?a="b"'])
    judge(seen, "ISSUE", note='=It is "wrong".\n')
    judge(observe(make_frozen(lead), "An answer in another audit"), "CRITICAL")
    cells = enumerate(zip(HOSTILE, TIMES, strict=True))
    imported(frozen, [row(f"-{n}", answer=text, observed_at=time) for n, (text, time) in cells])
    # A table of one row now counts as large, and a longer one is read in pieces.
    monkeypatch.setattr("panels.tables.writing.BATCH_ROWS", 1)
    monkeypatch.setattr(record_tables, "LONG_ROWS", 3)

    def tables(fewest):
        monkeypatch.setattr(record_tables, "BATCH_ROWS", fewest)
        with ZipFile(full_bundle.export(frozen, actor=lead)) as bundle:
            names = [name for name in bundle.namelist() if name.startswith("data/evidence/")]
            return {name: bundle.read(name) for name in names}

    in_python = tables(10**6)
    assert b"'=1+1" in in_python["data/evidence/observation_text.csv"]
    assert tables(1) == in_python
