"""A report to take away: whole as JSON, or as a table with a row for each figure."""

import json
from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import Any

from django.http import FileResponse, Http404
from django.http.response import HttpResponseBase

from completion_eval.models import ResultsFile
from completion_eval.wording import Figure
from panels.core.downloads import table_download

PARTS = ("value", "low", "high", "numerator", "denominator", "n", "established")
HEADER = ("of", "breakdown", "group", "figure", *PARTS)
ELSEWHERE = {"settings", "runs", "comparisons", "by", "intervals", "points"}


def download(name: str, extension: str, report: Figure | None) -> HttpResponseBase:
    if report is None:
        raise Http404
    if extension != "json":
        return table_download(name, extension, HEADER, _rows(report))
    return _attachment(BytesIO(json.dumps(report, indent=2).encode()), f"{name}.json")


def original(file: ResultsFile) -> FileResponse:
    return _attachment(file.original.open(), file.original_name, "application/octet-stream")


def _attachment(content: Any, name: str, media_type: str | None = None) -> FileResponse:
    headers = {"Cache-Control": "private, no-store"}
    return FileResponse(
        content, as_attachment=True, filename=name, content_type=media_type, headers=headers
    )


def _rows(report: Figure) -> Iterator[tuple[Any, ...]]:
    yield from (("", "", "", *figure) for figure in _figures(report))
    for name, whole in (report.get("settings") or report["runs"]).items():
        groups = [("", "", whole)]
        groups += [
            (by, code, part) for by, parts in whole["by"].items() for code, part in parts.items()
        ]
        for breakdown, code, figures in groups:
            for figure in _figures(figures | figures.get("intervals", {})):
                yield name, breakdown, code, *figure
    for pair in report["comparisons"]:
        for figure in _figures(pair["differences"], "difference."):
            yield pair["second"], "baseline", pair["first"], *figure


def _figures(figures: Figure, path: str = "") -> Iterator[tuple[Any, ...]]:
    for name, figure in figures.items():
        if name in ELSEWHERE:
            continue
        if isinstance(figure, Mapping) and "value" not in figure:
            yield from _figures(figure, f"{path}{name}.")
        else:
            parts = figure if isinstance(figure, Mapping) else {"value": figure}
            yield path + name, *map(parts.get, PARTS)
