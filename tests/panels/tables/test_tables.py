import csv
import gzip
import io
import itertools
import json
import zipfile
from datetime import UTC, date, datetime

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from panels.method.names import COUNTRY
from panels.method.vocabulary import Outcome, Panel
from panels.tables import limits, parsers, sheets
from panels.tables import source as source_module
from panels.tables.columns import Column
from panels.tables.faults import MOST_FAULTS, BadInput
from panels.tables.preview import preview_table
from panels.tables.reading import read_table
from panels.tables.source import Source
from panels.tables.writing import write_frame, write_frames, write_table

COLUMNS = [
    Column("id", required=True, unique=True),
    Column("outcome", parsers.code(Outcome), required=True, may_be_empty=True),
    Column("answer", parsers.TEXT, aliases=("response",)),
]
HEADER = "id,outcome,answer\n"


def upload(content):
    return Source.upload("t.csv", content.encode() if isinstance(content, str) else content)


def rows(content, columns=COLUMNS, **options):
    return read_table(upload(content), columns, **options).rows()


def faults(content, columns=COLUMNS):
    with pytest.raises(BadInput) as refusal:
        rows(content, columns)
    return refusal.value.faults


def workbook(**tables):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, cells in tables.items():
            sheet = book.add_worksheet(name)
            for address, values in cells.items():
                sheet.write_row(address, values)
    return file.getvalue()


def test_row_numbers_count_titles_and_empty_rows_as_a_spreadsheet_does():
    content = f'Wave one\n\n{HEADER}a,pass,"two\nlines"\n\n,,\nb,,\n'
    assert rows(content) == [(4, "a", "PASS", "two\nlines"), (7, "b", None, None)]


def test_a_sheet_keeps_its_row_numbers_when_the_table_starts_further_in():
    content = workbook(
        notes={"A1": ["Read me"]},
        data={"C3": ["ID", "Outcome", "Response"], "C5": [7, "No answer", 3.142]},
    )
    assert rows(content) == [(5, "7", "NO_ANSWER", "3.142")]


def test_a_decimal_in_a_sheet_is_not_taken_for_grouped_digits():
    content = workbook(data={"A1": ["people"], "A2": [85.372]})
    assert faults(content, [Column("people", parsers.whole_number())])[0].row == 2


def test_two_sheets_with_the_table_are_refused_by_name():
    table = {"A1": ["id", "outcome"], "A2": ["a", "PASS"]}
    assert "'one', 'two'" in faults(workbook(one=table, two=table))[0].remedy


@pytest.mark.parametrize(
    ("body", "row", "cause"),
    [
        ("a,PASS\nb,PASS,x\n", 2, "this row has 2"),
        ("a,PASS,x\nb,PASS,Hello, world\n", 3, "this row has 4"),
        ("a,PASS\nb,PASS,x,\n", 2, "this row has 2"),
        ("a,PASS,x\nb,PA", 3, "this row has 2"),
        ('a,PASS,"open\nb,PASS,x\n', 2, "quotation mark"),
        ('a,PASS,"open\nb,PASS,"x"\n', 2, "quotation mark"),
        ('a,PASS,"Yes" he said\n', 2, "quotation mark"),
        ("a,PASS,x\n,,only an answer\n", 3, "empty"),
        ("a,PASS,x\n a ,PASS,y\n", 3, "already in row 2"),
        ("a,PASS?,x\n", 2, "Did you mean PASS?"),
    ],
)
def test_a_malformed_row_is_refused_even_where_its_fault_is_in_an_unread_column(body, row, cause):
    fault = faults(HEADER + body, COLUMNS[:2])[0]
    assert fault.row == row
    assert cause in fault.remedy


def test_a_space_after_each_separator_is_no_part_of_a_cell():
    typed = 'id, outcome, answer\na, PASS, "Yes"\nb, PASS, "One, two"\nc, PASS, No\n'
    assert [row[3] for row in rows(typed)] == ["Yes", "One, two", "No"]
    assert rows(f"{HEADER}a,PASS, No\n")[0][3] == " No"


def test_a_name_is_the_same_however_its_accents_are_stored():
    judge = Column("judge", parsers.NAME, unique=True)
    assert "already in row 2" in faults("judge\nAy\u015fe\nAys\u0327e\n", [judge])[0].remedy


def test_quotes_inside_a_cell_are_text_and_swallow_no_row():
    found = rows(f'{HEADER}a,PASS,5" wide\nb,PASS,x\nc,PASS,7" tall\n')
    assert [row[3] for row in found] == ['5" wide', "x", '7" tall']


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,outcome,Outcome\na,PASS,ISSUE\n", "More than one column"),
        ("id,outcom\na,PASS\n", "Did you mean 'outcom'?"),
        ("id,outcome,pannel\na,PASS,SENTINEL\n", "If this is the column panel"),
        ("a,PASS\nid,outcome\nz,PASS\n", "above the header"),
        ("a,PASS\n", "column is missing"),
        (" \n", "empty"),
        (b"\x1f\x8bbroken", "damaged"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old format"),
        pytest.param((HEADER * 1000).encode("utf-16")[:-1], "not text", id="half a character"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_cause(content, cause):
    columns = [*COLUMNS, Column("panel", parsers.code(Panel))]
    assert cause in faults(content, columns)[0].remedy


def test_all_faults_come_at_once_in_row_order():
    found = faults(f"{HEADER}a,pas,x\nb\na,ISSUE,x\n,Critcal,x\n")
    assert [(fault.row, fault.column) for fault in found] == [
        (2, "outcome"),
        (3, None),
        (4, "id"),
        (5, "id"),
        (5, "outcome"),
    ]


def test_a_fault_in_many_rows_is_counted_and_many_faults_are_capped():
    same = faults(HEADER + "".join(f"{n},ok,x\n" for n in range(500)))
    assert len(same) + same[-1].repeats == 500
    different = faults(HEADER + "".join(f"{n},ok{n},x\n" for n in range(500)))
    assert len(different) == MOST_FAULTS + 1


def test_a_fault_can_be_translated_and_keeps_control_characters_from_the_terminal():
    fault = faults(f"{HEADER}a,pas\x1b[2J,x\n")[0]
    turkish = {"row %(row)s": "satır %(row)s", "Use one of %(codes)s.": "Seçenekler: %(codes)s."}
    text = fault.describe(lambda message: turkish.get(message, message))
    assert text.startswith("t.csv, satır 2, column outcome, value 'pas\\x1b[2J': Seçenekler: PASS,")


def test_columns_and_values_can_be_mapped_after_a_preview():
    content = "Export;2026\n\nitem;grade;text\nq1;A;x\nq2; B ;y\nq3;A;z\n"
    preview = preview_table(upload(content), COLUMNS)
    assert (preview.headers, preview.count) == (["item", "grade", "text"], 3)
    assert (preview.rows[0], preview.distinct["grade"]) == (["q1", "A", "x"], ["A", "B"])
    found = rows(
        content,
        mapping={"id": "item", "outcome": "grade", "answer": None},
        values={"outcome": {"A": "PASS", "B": "ISSUE"}},
    )
    assert found[:2] == [(4, "q1", "PASS", None), (5, "q2", "ISSUE", None)]


def test_the_encoding_is_found_after_a_long_run_of_ascii(monkeypatch):
    monkeypatch.setattr(source_module, "BLOCK_BYTES", 1000)
    answer = "Şirket ölçüm aletleri üretir, ağırlıklı olarak İstanbul'da çalışır"
    content = HEADER + "".join(f"{n},PASS,x\n" for n in range(500)) + f'z,PASS,"{answer}"\n'
    assert rows(content.encode("cp1254"))[-1][3] == answer


def test_text_that_grows_in_utf8_is_not_taken_for_one_long_row(monkeypatch):
    monkeypatch.setattr(source_module, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(limits, "ROW_BYTES", 4000)
    answer = "บริษัทนี้ผลิตกล้องโทรทรรศน์สำหรับโรงเรียน" * 3
    content = HEADER + "".join(f"{n},PASS,{answer}\n" for n in range(50))
    assert [row[3] for row in rows(content.encode("cp874"))] == [answer] * 50


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(["x^", "é", " ", ",", '"', '"a,\r\n"', "\n", "\r\n", "\r", "a,b\n"])),
    st.integers(8, 64),
)
def test_the_fast_path_agrees_with_the_csv_module_wherever_blocks_are_cut(pieces, block_bytes):
    body = "".join(pieces)
    try:
        records = enumerate(csv.reader(io.StringIO(body, newline=""), strict=True), 2)
        expected = [(n, *(c or None for c in r)) for n, r in records if "".join(r).strip()]
    except csv.Error:
        expected = [()]
    columns = [Column(name, parsers.TEXT, required=True, may_be_empty=True) for name in "pq"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source_module, "BLOCK_BYTES", block_bytes)
        content = f"p,q\n{body}".encode("utf-8-sig")
        if all(len(row) == 3 for row in expected):
            assert rows(content, columns) == expected
        else:
            assert faults(content, columns)


@pytest.mark.parametrize(
    ("limit", "body", "cause"),
    [
        ("ROWS", "a,PASS,x\n" * 101, "more than 100 rows"),
        ("ROWS", "\n" * 101, "more than 100 rows"),
        ("CELL_CHARACTERS", f"a,PASS,{'x' * 101}\n", "A cell has more than"),
        ("ROW_BYTES", '"\n",' * 100, "This row holds more than"),
    ],
)
def test_input_past_a_limit_is_refused(monkeypatch, limit, body, cause):
    monkeypatch.setattr(source_module, "BLOCK_BYTES", 64)
    monkeypatch.setattr(limits, limit, 100)
    assert cause in faults(HEADER + body)[0].remedy


def test_the_size_limit_holds_for_what_a_file_unpacks_to():
    content = gzip.compress(HEADER.encode() + b"\n" * 2_000_000)
    with pytest.raises(BadInput, match="more than 1 MB"):
        read_table(Source.upload("t.csv.gz", content, limit=limits.MB), COLUMNS)


def test_a_far_off_cell_is_refused_before_it_takes_the_memory():
    content = workbook(data={"A1": ["id", "outcome"], "XFD1048576": ["x"]})
    assert "far outside" in faults(content)[0].remedy


HOSTILE = ["=1+1", "+1", "-1", "@A1", "\t=1", "'=1", "{=A1}", "<r></r><f>1</f><r></r>", "a;=1"]


def written(kind, header, records):
    return b"".join(write_table(kind, header, iter(records)))


def test_no_text_in_a_written_csv_starts_a_formula():
    content = written("csv", ["=head"], [[text] for text in HOSTILE] + [[-1]]).decode("utf-8-sig")
    *texts, number = (cells[0] for cells in csv.reader(io.StringIO(content)))
    assert not any(text.startswith(tuple("=+-@\t")) for text in texts)
    assert number == "-1"


def test_a_written_workbook_holds_no_formula_and_gives_text_back_exactly():
    texts = [*HOSTILE, " a\r\nb ", "007", "_x000D_", "سلام"]
    content = written("xlsx", ["answer"], [[text] for text in texts])
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert [row[1] for row in rows(content, COLUMNS[2:])] == texts


def test_rows_beyond_a_sheet_go_on_in_another(monkeypatch):
    monkeypatch.setattr(sheets, "SHEET_ROWS", 2)
    book = CalamineWorkbook.from_filelike(io.BytesIO(written("xlsx", ["a"], [["x"], ["y"]])))
    found = [book.get_sheet_by_index(at, load_merged_cells=False).to_python() for at in (0, 1)]
    assert found == [[["a"], ["x"]], [["a"], ["y"]]]


def test_text_too_long_for_a_cell_comes_back_whole():
    texts = [("p" * 32_767, "a b " * 20_000), ("short", "😀" * 17_000), (" " * 40_000, "=1")]
    content = written("xlsx", ["prompt", "answer"], texts)
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(
        0, load_merged_cells=False
    )
    assert max(len(c.encode("utf-16-le")) for row in sheet.to_python() for c in row) < 2 * 32_767
    assert [row[1:] for row in rows(content, [Column("prompt", parsers.TEXT), COLUMNS[2]])] == texts


def test_text_that_a_spreadsheet_has_cut_off_is_refused_where_it_is_read():
    content = workbook(data={"A1": ["id", "outcome", "answer"], "A2": ["a", "", "x" * 32_767]})
    assert "cut short" in faults(content)[0].remedy
    assert rows(content, COLUMNS[:2]) == [(2, "a", None)]


def by_rows(frame):
    return written("csv", frame.columns, frame.rows())


def by_frames(frame):
    return b"".join(write_frames("csv", frame.columns, frame.iter_slices(100)))


def by_frame(frame):
    write_frame(frame, file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("write", [by_rows, by_frames, by_frame])
@pytest.mark.parametrize("plain_rows", [0, 600])
def test_a_written_csv_gives_its_text_back_exactly(write, plain_rows):
    texts = ["plain"] * plain_rows + [*HOSTILE, "''-1", "'tis"]
    content = write(pl.DataFrame({"note": texts, "answer": texts}))
    assert b'"=' not in content
    found = rows(content, [Column("note"), COLUMNS[2]])
    assert [row[1:] for row in found] == [(text.strip(), text) for text in texts]


def test_a_persons_own_apostrophe_stays():
    assert rows(f"{HEADER}'-1,,'=A1\n") == [(2, "'-1", None, "'=A1")]
    added = written("csv", ["answer"], [["=1"]]) + b"'=2,\r\n"
    assert rows(added, COLUMNS[2:]) == [(2, "=1"), (3, "'=2")]


@pytest.mark.parametrize("count", [0, 1, 1200])
def test_written_json_is_a_list_of_objects(count):
    content = written("json", ["text", "day"], [["=ü", date(2026, 3, 1)]] * count)
    assert json.loads(content) == [{"text": "=ü", "day": "2026-03-01"}] * count


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_writing_starts_before_the_rows_end(kind):
    pieces = write_table(kind, ["n"], ([n] for n in itertools.count()))
    assert b"100" in next(pieces) + next(pieces)


def parsed(parser, *cells):
    content = written("csv", ["value"], [[f" {cell}"] for cell in cells])
    return [row[1] for row in rows(content, [Column("value", parser)])]


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "85372377",
        "85.372.377",
        "85,372,377",
        "85\u202f372\u202f377",
        "85'372'377",
        "8,53,72,377",
        "85372377.0",
        "85.372.377,00",
        "8.5372377E+07",
    ],
)
def test_whole_numbers_are_read_however_they_are_grouped(text):
    assert parsed(parsers.whole_number(), text) == [85_372_377]


@pytest.mark.parametrize(
    ("parser", "cells", "expected"),
    [
        (parsers.whole_number(), ["1.000", "12"], [1000, 12]),
        (parsers.decimal(), ["0,5", "1,234", "1.234"], [0.5, 1.234, 1234]),
        (parsers.decimal(), ["0.5", "1,234", "1.234"], [0.5, 1234, 1.234]),
        (parsers.decimal(), ["75%", "%7", "-1e-3"], [0.75, 0.07, -0.001]),
        (parsers.BOOLEAN, ["Yes", "HAYIR", "1"], [True, False, True]),
        (parsers.TIME, ["01/02/2026", "13/02/2026"], [utc(2026, 2, 1), utc(2026, 2, 13)]),
        (parsers.TIME, ["01/02/2026", "02/13/2026"], [utc(2026, 1, 2), utc(2026, 2, 13)]),
        (parsers.TIME, ["1.2.2026 9:05", "2 Mar 2026"], [utc(2026, 2, 1, 9, 5), utc(2026, 3, 2)]),
        (parsers.TIME, ["2026-03-01T01:00:00+03:00"], [utc(2026, 2, 28, 22)]),
    ],
)
def test_a_column_shows_how_its_values_are_written(parser, cells, expected):
    assert parsed(parser, *cells) == expected


@pytest.mark.parametrize(
    ("parser", "text"),
    [
        *(
            (parsers.whole_number(), t)
            for t in ["1.5", "0.500", "12,34", "8.54E+07", "-1", "9" * 99]
        ),
        *((parsers.decimal(), text) for text in ["1,234", "nan", "1e999", "."]),
        *((parsers.TIME, t) for t in ["01/02/2026", "26-03-01", "March", "46105", "2026-02-30"]),
        (parsers.TIME, "2026-03-01 10:00 CST"),
        (parsers.BOOLEAN, "-1"),
    ],
)
def test_a_doubtful_value_is_refused_and_never_guessed(parser, text):
    with pytest.raises(BadInput, match="row 2, column value"):
        parsed(parser, text)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [("1.234\n-2\n1e-3", [1.234, -2, 0.001]), ("1.234\n0,5", [1234, 0.5]), ("1\n 2 ", [1, 2])],
)
def test_plain_decimals_are_read_at_once_only_where_no_cell_says_otherwise(cells, expected):
    content = f"n;x\n{cells}\n".replace("\n", ";\n")
    assert [row[1] for row in rows(content, [Column("n", parsers.decimal())])] == expected


def test_a_plain_decimal_out_of_range_is_refused():
    assert [f.row for f in faults("n\n0.5\n1.5\n", [Column("n", parsers.decimal(0, 1))])] == [3]


def test_times_in_one_column_may_differ_in_form():
    found = rows("at\n2026-03-01T10:00:00Z\n2026-03-02\n", [Column("at", parsers.TIME)])
    assert found == [(2, utc(2026, 3, 1, 10)), (3, utc(2026, 3, 2))]


@pytest.mark.parametrize(
    "text",
    [
        "2026/03/02 8:05:00 PM GMT+3",
        "2026/03/02 8:05:00\u202fPM GMT+3",
        "2026/03/02 8:05:00 ÖS GMT+3",
        "2026/03/02 10:35:00 pm GMT+5:30",
        "2026/03/02 12:05:00 PM GMT-5",
        "2026/03/02 12:05:00 PM EST",
        "2.3.2026 18:05 CET",
        "2026-03-02 17:05:00 UTC",
        "2026-03-02 20:05 (UTC+03:00)",
        "2026-03-02 20:05:00 +0300 MSK",
        "2026-03-02 20:05 Europe/Istanbul",
        "2026-03-02T20:05:00.000+03:00[Europe/Istanbul]",
        "Mon Mar 02 2026 20:05:00 GMT+0300 (GMT+03:00)",
        "Mon Mar 02 2026 09:05:00 GMT-0800 (Pacific Standard Time)",
        "Mon, 02 Mar 2026 17:05:00 GMT",
    ],
)
def test_a_time_is_read_in_the_zone_that_a_form_tool_wrote(text):
    assert parsed(parsers.TIME, text) == [utc(2026, 3, 2, 17, 5)]


RECORDS = [
    {"id": 1.10, "outcome": "Pass", "answer": 'a "}] \\', "spans": [{"start": 1}]},
    {},
    {"outcome": None, "id": "b", "meta": {"by": "]"}},
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("block_bytes", [8, 30, 1000])
@pytest.mark.parametrize(
    "content", [json.dumps(RECORDS, indent=1), "\r\n".join(map(json.dumps, RECORDS))], ids=len
)
def test_json_is_read_as_a_list_or_by_line_whatever_its_unread_keys_hold(
    monkeypatch, content, block_bytes, encoding
):
    monkeypatch.setattr(source_module, "BLOCK_BYTES", block_bytes)
    content = content.encode(encoding)
    assert rows(content) == [(1, "1.1", "PASS", 'a "}] \\'), (3, "b", None, None)]
    assert preview_table(upload(content)).rows[0][3] == '[{"start": "1"}]'


def test_a_json_list_of_texts_is_a_cell_with_one_on_each_line():
    assert rows('[{"tags": ["a", "b"]}]', [Column("tags")]) == [(1, "a\nb")]


@pytest.mark.parametrize(
    ("content", "row", "cause"),
    [
        ('[{"id": "a", "outcome": "", "answer": ["x"]}]', 1, "under 'answer'"),
        ('{"id": "a", "outcome": ""}\n\n{"id": "b"\n', 3, "each line"),
        ('{"id": "a"}, {"id": "b"}', 1, "each line"),
        ('[{"id": "a", "outcome": ""}, {"id": "b"', None, "whole list"),
        ('[{"id": "a", "outcome": ""}, 5]', None, "whole list"),
        ('[{"id": "a", "outcome": ""}] [{"id": "b"}]', None, "whole list"),
        ('[{"id": "\\ud800", "outcome": ""}]', 1, "not text"),
    ],
)
def test_json_that_is_no_table_is_refused(content, row, cause):
    (fault,) = faults(content)
    assert (fault.row, cause in fault.remedy) == (row, True)


@pytest.mark.parametrize("ids", ["", '"{""ImportId"":""a""}",b,c,d\n'])
def test_a_survey_tools_further_header_rows_are_one_fault(ids):
    columns = [*COLUMNS[:2], Column("country", COUNTRY), Column("at", parsers.TIME)]
    content = f"id,outcome,country,at\nReply,Verdict?,Where?,Start\n{ids}a,PASS,GB,2026-03-02\n"
    (fault,) = faults(content, columns)
    assert f"header goes on down to row {3 if ids else 2}" in fault.remedy


def test_a_packed_table_of_real_rows_is_within_the_ratio(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_FREELY", 0)
    content = HEADER + "".join(f"{n},PASS,It makes lenses.\n" for n in range(5_000))
    assert len(rows(gzip.compress(content.encode()))) == 5_000
