"""Small files that ask for far too much memory or time. Each function gives a name and bytes."""

import gzip
import io
import json
import random
import zipfile

MB = 1_000_000
HEADER = b"id,country,language,outcome,answer\n"
STUDY = {
    "study.toml": b'format=1\nname="a"\nentity="b"\nproduct="c"\nowner="d"\n',
    "languages.csv": b"language,support\nen,LS-5\n",
}
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def repeated(piece, times, start=b"", end=b""):
    """Gzip members may follow each other, so a piece is packed only once."""
    return gzip.compress(start) + gzip.compress(piece) * times + gzip.compress(end)


def zipped(files):
    """A file's content is bytes, or a list of pieces."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, pieces in files.items():
            with archive.open(name, "w") as entry:
                entry.writelines([pieces] if isinstance(pieces, bytes) else pieces)
    return content.getvalue()


def workbook_of(rows, texts=b""):
    """From the XML of its rows, in pieces, and of its shared texts."""
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    link = f'{links}<Relationship Id="a" Type="{RELATIONS}/%s" Target="%s"/></Relationships>'
    book = (
        f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">'
        '<sheets><sheet name="data" sheetId="1" r:id="a"/></sheets></workbook>'
    )
    sheet = [f'<worksheet xmlns="{MAIN}"><sheetData>'.encode(), *rows, b"</sheetData></worksheet>"]
    return zipped(
        {
            "_rels/.rels": (link % ("officeDocument", "xl/workbook.xml")).encode(),
            "xl/workbook.xml": book.encode(),
            "xl/_rels/workbook.xml.rels": (link % ("worksheet", "worksheets/sheet1.xml")).encode(),
            "xl/sharedStrings.xml": b"<sst>%b</sst>" % texts,
            "xl/worksheets/sheet1.xml": sheet,
        }
    )


def long_answers():
    """6 MB that unpack to 6 GB."""
    rows = (b"a,GB,en,PASS," + b"x" * 100_000 + b"\n") * 100
    return "answers.csv.gz", repeated(rows, 600, HEADER)


def long_answers_behind_noise():
    noise = b"".join(
        b"a,GB,en,PASS,%b\n" % random.randbytes(50_000).hex().encode() for _ in range(60)
    )
    return "answers.csv.gz", gzip.compress(HEADER + noise) + long_answers()[1]


def empty_lines():
    return "answers.csv.gz", repeated(b"\n" * MB, 40, HEADER)


def blank_file():
    return "answers.txt.gz", repeated(b"\n" * MB, 40)


def short_rows():
    return "answers.csv.gz", repeated(b"a,,,,\n" * 200_000, 40, HEADER)


def short_rows_within_the_limit():
    return "answers.csv.gz", repeated(b'a",,,,\n' * 100_000, 49, HEADER)


def short_objects_within_the_limit():
    first = b'[{"id":1,"country":1,"language":1,"outcome":1},'
    return "answers.json.gz", repeated(b'{"id":1},' * 100_000, 49, first, b"{}]")


def endless_row():
    return "answers.csv.gz", repeated(b"," * MB, 40, HEADER + b"a")


def empty_objects():
    """65 kB that hold 20 million objects."""
    return "answers.json.gz", repeated(b"{}," * MB, 20, b"[", b"{}]")


def empty_objects_unpacked():
    return "answers.json", b"[" + b"{}," * 20 * MB + b"{}]"


def empty_objects_in_lines():
    return "answers.jsonl.gz", repeated(b"{}\n" * MB, 15)


def empty_objects_in_one():
    return "answers.json.gz", repeated(b"{}," * MB, 5, b'[{"query":[', b"{}]}]")


def empty_objects_in_line():
    return "answers.jsonl.gz", repeated(b"{}," * MB, 5, b'{"query":[', b"{}]}")


def deep_object():
    return "answers.json.gz", repeated(b"[" * MB, 2, b'[{"id":', b"]" * 2 * MB + b"}]")


def one_wide_object():
    wide = dict.fromkeys(["id", "country", "language", "outcome", *map(str, range(1_990))], "x")
    return "answers.json", json.dumps([wide, *[{}] * 300_000]).encode()


def workbook_of_spaces():
    return "answers.xlsx", workbook_of([b" " * MB] * 150)


def workbook_of_one_shared_text():
    row = b"<row>" + b'<c t="s"><v>0</v></c>' * 100 + b"</row>"
    return "answers.xlsx", workbook_of([row] * 20_000, b"<si><t>%b</t></si>" % (b"x" * 30_000))


def workbook_with_a_far_cell():
    cell = b'<row r="%d"><c r="%b"><v>1</v></c></row>'
    return "answers.xlsx", workbook_of([cell % (1, b"A1"), cell % (1_000_000, b"XFD1000000")])


def zip_of_many_files():
    return "answers.xlsx", zipped({f"{number:0100}": b"" for number in range(40_000)})


def study_of_long_ids():
    rows = (b"x" * 100_000 + b",en,PASS\n") * 10
    return "study.zip", zipped(
        STUDY | {"observations.csv": [b"id,language,outcome\n"] + [rows] * 150}
    )


def study_packed_twice():
    return "study.zip", zipped(STUDY | {"observations.csv.gz": long_answers()[1]})


def study_with_empty_objects():
    record = [b'{"a":[', *[b"{}," * MB] * 15, b"{}]}"]
    return "study.zip", zipped(STUDY | {"observations.csv": HEADER, "record.json": record})


def bundle_of_empty_objects():
    tags = dict.fromkeys(["bagit.txt", "manifest-sha256.txt", "tagmanifest-sha256.txt"], b"")
    return "bundle.zip", zipped(tags | {"data/card.json": [b"[", *[b"{}," * MB] * 15, b"{}]"]})


def bundle_of_manifest_lines():
    files = dict.fromkeys(["bagit.txt", "tagmanifest-sha256.txt"], b"")
    return "bundle.zip", zipped(files | {"manifest-sha256.txt": [b"ab\n" * MB] * 16})


# For an import of observations.
TABLES = [
    long_answers,
    long_answers_behind_noise,
    empty_lines,
    blank_file,
    short_rows,
    short_rows_within_the_limit,
    short_objects_within_the_limit,
    endless_row,
    empty_objects,
    empty_objects_unpacked,
    empty_objects_in_lines,
    empty_objects_in_one,
    empty_objects_in_line,
    deep_object,
    one_wide_object,
    workbook_of_spaces,
    workbook_of_one_shared_text,
    workbook_with_a_far_cell,
    zip_of_many_files,
]
# For loading a study.
BUNDLES = [bundle_of_empty_objects, bundle_of_manifest_lines]
STUDIES = [study_of_long_ids, study_packed_twice, study_with_empty_objects, *BUNDLES]
