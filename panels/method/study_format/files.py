"""Finding a study's files in a folder or a zip. A zip is read in place and never unpacked."""

import codecs
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from panels.method.study_format.header import is_after_format_1
from panels.tables import limits
from panels.tables.faults import N_, BadInput, Fault, Phrase, nearest, quoted
from panels.tables.source import Source, damage_reported
from panels.tables.unpacking import open_zip

HEADER = "study.toml"
RECORD = "record.json"
TABLES = ("countries", "languages", "frame", "observations", "ratings")
LATER_TABLES = ("questions", "products", "entities", "criteria")
REQUIRED = (HEADER, "languages", "observations")
TABLE_FILE = re.compile(rf"({'|'.join(TABLES + LATER_TABLES)})\.(?:[ct]sv(?:\.gz)?|xlsx)")
SPREADSHEET_FILE = re.compile(r"(\w.*?)\.(?:[ct]sv|xls|ods|numbers).*", re.DOTALL)
BAG_PAYLOAD = "data"

Listing = list[tuple[str, Source]]


def study_files(study: Path | Source, encoding: str | None = None) -> dict[str, Source]:
    """The files that count, by their own name in lower case.

    The encoding, by default the zip's, is that of the files that are not in Unicode.
    """
    place = str(study) if isinstance(study, Path) else study.name
    with damage_reported(place):
        listing = _list(study)
    header = dict(listing).get(HEADER)
    tables = TABLES + LATER_TABLES if header and is_after_format_1(header) else TABLES
    # In format 1, a file named as a later table is none of the study's.
    listing = [entry for entry in listing if role(entry[0]) in (*tables, HEADER, RECORD, None)]
    counted = [(name, source) for name, source in listing if role(name)]
    roles = [role(name) for name, _ in counted]
    twice = N_("Another file holds the same table. Keep only one of them.")
    faults = [Fault(source.name, twice) for name, source in counted if roles.count(role(name)) > 1]
    absent = [table for table in tables if table not in roles]
    for name, source in listing:
        # Passing over "country.csv" would quietly give a study without countries.
        similar = None if role(name) else SPREADSHEET_FILE.fullmatch(name)
        if similar and (table := nearest(similar[1], absent, closeness=0.7)):
            remedy = N_("Save this as %(table)s.csv, .tsv or .xlsx, or move it out of the study.")
            faults.append(Fault(source.name, Phrase(remedy, table=table)))
    missing = N_("The study has no %(file)s. Add it: `geo1000 init` writes an example.")
    faults += [
        Fault(place, Phrase(missing, file=name if name == HEADER else f"{name}.csv"))
        for name in REQUIRED
        if name not in roles
    ]
    if faults:
        raise BadInput(faults)
    limits.check_size(place, sum(source.size for _, source in counted), limits.FILE_BYTES)
    encoding = encoding or (study.encoding if isinstance(study, Source) else None)
    return {name: source.unless_unicode(encoding) for name, source in counted}


def role(name: str) -> str | None:
    """The table that a file holds, or the name of one of the other two files."""
    if table := TABLE_FILE.fullmatch(name):
        return table[1]
    return name if name in (HEADER, RECORD) else None


def pack_study(study: Path | Source, target: IO[bytes], encoding: str | None = None) -> None:
    """Write the files that count as a zip. The same files give the same bytes.

    They stay unchanged, but for one whose encoding was named: in UTF-8 it needs no naming again.
    """
    with ZipFile(target, "w") as archive:
        for name, source in sorted(study_files(study, encoding).items()):
            entry = ZipInfo(name)
            entry.compress_type, entry.file_size = ZIP_DEFLATED, source.size
            recoded = source.encoding is not None
            with archive.open(entry, "w", force_zip64=recoded) as packed:
                if recoded:
                    packed.write(codecs.BOM_UTF8)
                    packed.writelines(source.utf8_blocks())
                else:
                    with damage_reported(source.name), source.opener() as content:
                        shutil.copyfileobj(content, packed)


def _list(study: Path | Source) -> Listing:
    if isinstance(study, Source):
        return _list_zip(study)
    if study.name.lower() == HEADER and study.is_file():
        return _list_folder(study.parent)
    if not study.is_dir():
        return _list_zip(Source.at(study))
    return _list_folder(study / BAG_PAYLOAD if (study / "bagit.txt").exists() else study)


def _list_folder(folder: Path) -> Listing:
    # A broken link is listed, so that it is reported and not taken for an absent table.
    paths = (path for path in sorted(folder.iterdir()) if path.is_file() or role(path.name.lower()))
    return [(path.name.lower(), Source.at(path)) for path in paths]


def _list_zip(source: Source) -> Listing:
    limits.check_size(source.name, source.size, source.limit)
    with open_zip(source, N_("Give a study's folder, or an intact zip of it.")) as archive:
        entries = archive.infolist()
    paths = {entry: PurePosixPath(entry.filename.replace("\\", "/")) for entry in entries}
    homes = {path.parent for path in paths.values() if path.name.lower() == HEADER}
    if len(homes) > 1:
        remedy = N_("This zip holds several studies, such as %(one)s and %(other)s. Give one.")
        one, other, *_ = (quoted(str(home)) for home in sorted(homes))
        raise BadInput(Fault(source.name, Phrase(remedy, one=one, other=other)))
    home = min(homes, default=PurePosixPath())
    return [
        (
            path.name.lower(),
            Source(
                f"{source.name}/{path}",
                entry.file_size,
                partial(_open_entry, source, entry),
                source.limit,
                # Or a gzip inside a zip could grow by the ratio twice over.
                allowance=source.most_unpacked,
            ),
        )
        for entry, path in paths.items()
        if path.parent == home and not entry.is_dir()
    ]


@contextmanager
def _open_entry(source: Source, entry: ZipInfo) -> Iterator[IO[bytes]]:
    with open_zip(source) as archive, archive.open(entry) as content:
        yield content
