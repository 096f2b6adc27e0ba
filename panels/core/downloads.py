from collections.abc import Iterable, Sequence
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from panels.method.tables.writing import MEDIA_TYPES, write_table


def table_download(
    name: str, extension: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> StreamingHttpResponse:
    """A table as CSV, XLSX or JSON, sent while its rows are read."""
    if extension not in MEDIA_TYPES:
        raise Http404
    disposition = content_disposition_header(True, f"{name}.{extension}")
    return StreamingHttpResponse(
        write_table(extension, header, rows),
        content_type=MEDIA_TYPES[extension],
        headers={"Content-Disposition": disposition, "Cache-Control": "private, no-store"},
    )
