"""Finding a study's files in a folder or a zip. A zip is read in place and never unpacked."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from panels.method import limits
from panels.method.faults import BadInput, Fault, Phrase, nearest, quoted
from panels.method.source import damage_reported
from panels.method.tables import Source
from panels.method.vocabulary import N_

HEADER = "study.toml"
RECORD = "record.json"
TABLES = ("countries", "languages", "frame", "observations", "ratings")
REQUIRED = (HEADER, "languages", "observations")
TABLE_FILE = re.compile(rf"({'|'.join(TABLES)})\.(?:[ct]sv(?:\.gz)?|xlsx)")
SPREADSHEET_FILE = re.compile(r"(\w.*?)\.(?:[ct]sv|xls|ods|numbers).*")
BAG_PAYLOAD = "data"
ENCRYPTED = 0x1

Listing = list[tuple[str, Source]]


def study_files(study: Path | Source) -> dict[str, Source]:
    """The files that count, by their own name in lower case."""
    place = str(study) if isinstance(study, Path) else study.name
    with damage_reported(place):
        listing = _list(study)
    counted = [(name, source) for name, source in listing if role(name)]
    roles = [role(name) for name, _ in counted]
    twice = N_("Another file holds the same table. Keep only one of them.")
    faults = [Fault(source.name, twice) for name, source in counted if roles.count(role(name)) > 1]
    absent = [table for table in TABLES if table not in roles]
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
    return dict(counted)


def role(name: str) -> str | None:
    """The table that a file holds, or the name of one of the other two files."""
    if table := TABLE_FILE.fullmatch(name):
        return table[1]
    return name if name in (HEADER, RECORD) else None


def pack_study(study: Path | Source, target: IO[bytes]) -> None:
    """Write the files that count, unchanged, as a zip. The same files give the same bytes."""
    with ZipFile(target, "w") as archive:
        for name, source in sorted(study_files(study).items()):
            entry = ZipInfo(name)
            entry.compress_type, entry.file_size = ZIP_DEFLATED, source.size
            with (
                damage_reported(source.name),
                source.opener() as content,
                archive.open(entry, "w") as packed,
            ):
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
    try:
        with source.opener() as stream, ZipFile(stream) as archive:
            entries = archive.infolist()
        if any(entry.header_offset < 0 for entry in entries):
            raise BadZipFile
    except (BadZipFile, ValueError):
        raise BadInput(
            Fault(source.name, N_("Give a study's folder, or an intact zip of it."))
        ) from None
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
            ),
        )
        for entry, path in paths.items()
        if path.parent == home and not entry.is_dir()
    ]


def require_ordinary(source: Source, entry: ZipInfo) -> None:
    # zipfile puts no bound on what one read of bzip2 or LZMA unpacks.
    if entry.flag_bits & ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        remedy = N_("Make this zip again with ordinary compression and no password.")
        raise BadInput(Fault(source.name, remedy))


@contextmanager
def _open_entry(source: Source, entry: ZipInfo) -> Iterator[IO[bytes]]:
    require_ordinary(source, entry)
    with source.opener() as stream, ZipFile(stream) as archive, archive.open(entry) as content:
        yield content
