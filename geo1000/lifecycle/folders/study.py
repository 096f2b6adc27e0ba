"""The study that `geo1000 run --study` writes. Each run brings it up to date."""

from pathlib import Path
from tempfile import TemporaryDirectory

from geo1000.errors import Unusable
from geo1000.results.current import write_study_with_text
from panels.audits.models import Audit
from panels.method.study_format.files import HEADER, role
from panels.method.study_format.header import read_header
from panels.tables.source import Source


def require_room(folder: Path, name: str) -> None:
    """Checked before anything is spent. Only this audit's own study is ever replaced."""
    header = folder / HEADER
    if _study_files(folder) and not (
        header.is_file() and read_header(Source.at(header)).name == name
    ):
        raise Unusable(f"{folder} holds files of another study. Give --study another folder.")


def write_study(audit: Audit, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".") as draft:
            write_study_with_text(audit, Path(draft))
            written = [path.replace(folder / path.name) for path in sorted(Path(draft).iterdir())]
        for path in set(_study_files(folder)) - set(written):
            path.unlink()
    except OSError as error:
        raise Unusable(f"The study cannot be written to {folder}: {error.strerror}.") from None


def _study_files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if role(path.name.lower())]
