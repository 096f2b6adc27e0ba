from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import polars as pl
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from panels.tables.writing import MEDIA_TYPES, write_frames, write_table


def table_download(
    name: str, extension: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> StreamingHttpResponse:
    """A table as CSV, XLSX or JSON, sent while its rows are read."""
    if extension not in MEDIA_TYPES:
        raise Http404
    return _download(name, extension, write_table(extension, header, rows))


def frames_download(
    name: str, extension: str, header: Sequence[str], frames: Iterable[pl.DataFrame]
) -> StreamingHttpResponse:
    """The same for a long table, whose rows come in batches."""
    if extension not in MEDIA_TYPES:
        raise Http404
    return _download(name, extension, write_frames(extension, header, frames))


def _download(name: str, extension: str, pieces: Iterator[bytes]) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{name}.{extension}")
    return StreamingHttpResponse(
        pieces,
        content_type=MEDIA_TYPES[extension],
        headers={"Content-Disposition": disposition},
    )
