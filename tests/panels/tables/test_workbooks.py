"""Cells that a spreadsheet shows as filled, though the file holds no value for them."""

import io
import struct
from dataclasses import replace

import pytest
import xlsxwriter
from click.testing import CliRunner

from geo1000.cli import main
from panels.method.vocabulary import Panel
from panels.tables import parsers
from panels.tables.columns import Column
from panels.tables.faults import BadInput
from panels.tables.reading import read_table
from panels.tables.source import Source
from tests.panels.tables.bombs import RELATIONS, STUDY, zipped

COLUMNS = [
    Column("id", required=True),
    Column("panel", parsers.code(Panel), default=Panel.POPULATION),
    Column("planned", parsers.whole_number()),
]
ROWS = [["id", "panel", "planned", "note"], ["a", "FAIRNESS"], ["b"], ["c", "SENTINEL"]]


def xlsx(change, rows=ROWS, corner=(0, 0)):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate(rows):
            sheet.write_row(corner[0] + number, corner[1], cells)
        change(sheet)
    return file.getvalue()


def ods(second_panel, attributes=""):
    def text(value, attributes=""):
        return f'<table:table-cell office:value-type="string" {attributes}><text:p>{value}</text:p></table:table-cell>'  # noqa: E501

    rows = [text("id") + text("panel"), text("a") + text("FAIRNESS", attributes)]
    rows.append(text("b") + second_panel)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        '<table:table table:name="data"><table:table-row table:number-rows-repeated="2">'
        "<table:table-cell/></table:table-row>"
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": b"application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": b"<manifest/>",
            "content.xml": content.encode(),
        }
    )


def xlsb_with_a_merge():
    def record(kind, body=b""):
        number = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*number, len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, 3, 0, 3)) + record(145)
    for number, cells in enumerate(ROWS):
        sheet += record(0, struct.pack("<I21x", number))
        sheet += b"".join(record(6, struct.pack("<I4x", n) + wide(c)) for n, c in enumerate(cells))
    sheet += record(146) + record(177, struct.pack("<I", 1))
    sheet += record(176, struct.pack("<4I", 1, 2, 1, 1)) + record(178) + record(130)
    book = record(156, bytes(8) + wide("a") + wide("data")) + record(144) + record(132)
    link = (
        f'<Relationships><Relationship Id="a" Type="{RELATIONS}/%s" Target="%s"/></Relationships>'
    )
    return zipped(
        {
            "_rels/.rels": (link % ("officeDocument", "xl/workbook.bin")).encode(),
            "xl/workbook.bin": book,
            "xl/_rels/workbook.bin.rels": (link % ("worksheet", "worksheets/sheet1.bin")).encode(),
            "xl/worksheets/sheet1.bin": sheet,
        }
    )


def merged(cells, value="FAIRNESS"):
    return lambda sheet: sheet.merge_range(cells, value)


def formula(cell, value):
    return lambda sheet: sheet.write_formula(cell, "=B2", None, value)


def panels(content, **options):
    source = replace(Source.upload("t.xlsx", content), **options)
    return read_table(source, COLUMNS)["panel"].to_list()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xlsx(merged("B2:B3")), "B2:B3 are merged"),
        (xlsx(merged("D4:D5"), corner=(2, 2)), "D4:D5 are merged"),
        (xlsx(merged("A3:B3", "b"), [*ROWS[:2], ["b", None, 5]]), "A3:B3 are merged"),
        (xlsx(merged("B1:B2", "panel"), [["id", None], *ROWS[1:]], (1, 0)), "B1:B2 are merged"),
        (xlsb_with_a_merge(), "B2:B3 are merged"),
        (ods("<table:covered-table-cell/>", 'table:number-rows-spanned="2"'), "B4:B5 are merged"),
        (ods('<table:table-cell table:formula="of:=[.B4]"/>'), "formula in B5"),
        (xlsx(formula("B3", "")), "formula in B3"),
        (xlsx(formula("C3", 0)), "formula in C3"),
        (xlsx(formula("A9", "")), "formula in A9"),
        (xlsx(formula("B1", "")), "formula in B1"),
        (xlsx(formula("A3", "#N/A")), "A3 shows the error #N/A"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_cell_that_only_looks_filled_is_refused_by_name(content, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        panels(content)
    assert len(refusal.value.faults) == 1


def test_merges_and_formulas_that_hide_nothing_are_read():
    def change(sheet):
        sheet.merge_range("A1:D1", "A title")
        sheet.merge_range("D3:D5", "A note that is not read")
        sheet.write_formula("E4", "=B3", None, "")
        sheet.write_formula("B4", "=B3", None, "FAIRNESS")
        sheet.merge_range("A5:A6", "c")
        sheet.merge_range("B5:B6", "SENTINEL")

    assert panels(xlsx(change, corner=(1, 0))) == ["FAIRNESS", "FAIRNESS", "SENTINEL"]
    assert panels(ods("<table:table-cell/>")) == ["FAIRNESS", "POPULATION"]


def test_a_stored_workbook_reads_as_it_did_when_it_was_admitted():
    assert panels(xlsx(merged("B2:B3")), admitted=True) == ["FAIRNESS", "POPULATION", "SENTINEL"]


def test_a_study_with_a_merged_panel_gives_no_card(tmp_path):
    rows = [["id", "panel", "language", "outcome"], *([n, None, "en", "PASS"] for n in "abc")]
    files = STUDY | {"observations.xlsx": xlsx(merged("B2:B4"), rows)}
    (study := tmp_path / "study.zip").write_bytes(zipped(files))
    result = CliRunner().invoke(main, ["card", str(study), "--json"])
    assert (result.exit_code, "B2:B4 are merged" in result.stderr) == (2, True)
