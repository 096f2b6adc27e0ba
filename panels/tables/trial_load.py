"""Run as a script: loads the workbook on standard input, within a memory and a time that are given.

Calamine lays each sheet out in full and copies shared text into every cell, so a small file can
ask for all the memory there is, and a failed allocation ends the process that made it.

With a third argument it prints, as JSON, each sheet's cells that a spreadsheet shows as filled
though the file holds no value for them: merged ones, and formulas that were never computed.
"""

import io
import json
import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

OPEN_DOCUMENT = "content.xml"
OFFICE_OPEN = "xl/workbook.xml"
ADDRESS = re.compile(r"([A-Z]{1,3})\$?(\d+)")


class Area(NamedTuple):
    """Rows and columns count from 0, and both ends belong to it."""

    kind: Literal["merged", "uncomputed"]
    top: int
    left: int
    bottom: int
    right: int


def _name(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_name(name): value for name, value in element.attrib.items()}


def _rows(content: bytes, *tags: str) -> Iterator[Element]:
    endings = tuple(f"}}{tag}" for tag in tags)
    for _, element in iterparse(io.BytesIO(content)):  # noqa: S314
        if element.tag.endswith(endings):
            yield element
            element.clear()


def _places(address: str) -> list[tuple[int, int]]:
    return [
        (int(row) - 1, sum((ord(c) - 64) * 26**n for n, c in enumerate(reversed(letters))) - 1)
        for letters, row in ADDRESS.findall(address.upper())
    ]


def _office_open(archive: ZipFile) -> Iterator[tuple[str, Area]]:
    book = fromstring(archive.read(OFFICE_OPEN))  # noqa: S314
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))  # noqa: S314
    parts = {link.get("Id"): link.get("Target", "") for link in links}
    names = {name.lower(): name for name in archive.namelist()}
    # A program that cannot compute writes 0 or nothing, and asks the spreadsheet to do it.
    deferred = any(c.get("fullCalcOnLoad") in ("1", "true") for c in book.iterfind("{*}calcPr"))
    for sheet in map(_attributes, book.iterfind("{*}sheets/{*}sheet")):
        path = posixpath.normpath(posixpath.join("/xl", parts[sheet["id"]]))
        content = archive.read(names[path[1:].lower()])
        if b"<f" in content or b":f" in content:
            yield from ((sheet["name"], area) for area in _uncomputed(content, deferred))


def _uncomputed(content: bytes, deferred: bool) -> Iterator[Area]:
    row = -1
    for cells in _rows(content, "row"):
        row, space = int(cells.get("r", row + 2)) - 1, cells.tag.removesuffix("row")
        for at, cell in enumerate(cells):
            if (formula := cell.find(f"{space}f")) is None or cell.find(f"{space}is") is not None:
                continue
            value = cell.findtext(f"{space}v")
            empty_text = value == "" and cell.get("t") == "str"
            if (not value and not empty_text) or (deferred and value == "0"):
                own = _places(cell.get("r", "")) or [(row, at)]
                spill = _places(formula.get("ref", "")) if formula.get("t") == "array" else []
                yield Area("uncomputed", *own[0], *(spill or own)[-1])


def _open_document(archive: ZipFile) -> Iterator[tuple[str, Area]]:
    row, areas = 0, list[Area]()
    for element in _rows(archive.read(OPEN_DOCUMENT), "table", "table-row"):
        if _name(element.tag) == "table":
            yield from ((_attributes(element)["name"], area) for area in areas)
            row, areas = 0, []
            continue
        height, column = int(_attributes(element).get("number-rows-repeated", 1)), 0
        for cell in element:
            given = _attributes(cell)
            width = int(given.get("number-columns-repeated", 1))
            down, across = (int(given.get(f"number-{n}-spanned", 1)) for n in ("rows", "columns"))
            if down * across > 1:
                areas.append(Area("merged", row, column, row + down - 1, column + across - 1))
            if "formula" in given and "value-type" not in given and not len(cell):
                areas.append(Area("uncomputed", row, column, row + height - 1, column + width - 1))
            column += width
        row += height


def _load(content: bytes, *, merges: bool) -> list[tuple[str, Area]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in book.sheet_names]
    return [
        (sheet.name, Area("merged", *first, *last))
        for sheet in (sheets if merges else ())
        for first, last in sheet.merged_cell_ranges
    ]


def _inspect(content: bytes) -> list[tuple[str, Area]]:
    archive = ZipFile(io.BytesIO(content))
    if archive.testzip():  # calamine would unpack a part past its declared size
        sys.exit(1)
    parts = archive.namelist()
    # Calamine knows merged cells in XLSX and XLSB only. XLSB always stores a formula's result.
    found = _load(content, merges=OPEN_DOCUMENT not in parts)
    if OPEN_DOCUMENT in parts:
        found += _open_document(archive)
    elif OFFICE_OPEN in parts:
        found += _office_open(archive)
    return found


if __name__ == "__main__":
    memory, seconds = map(int, sys.argv[1:3])
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    workbook = sys.stdin.buffer.read()
    sys.stdout.write(
        json.dumps(_inspect(workbook) if sys.argv[3:] else _load(workbook, merges=False))
    )
