"""What leaves as a file: evidence, and tables that the imports read again."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl
from django.core.files.storage import default_storage
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import FileResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from geo1000.workflow.observations.sight import Sight, tags_by_observation
from panels.core.database.bulk import Among, key_batches
from panels.core.downloads import frames_download, table_download
from panels.fieldwork.models import Evidence, Observation
from panels.judging.models import Rating

# No read stays open between batches, since on SQLite it would hold up captures.
BATCH = 2_000
NOT_TEXT: dict[str, pl.DataType] = {
    "key": pl.Int64(),
    "wave": pl.Int64(),
    "observed_at": pl.Datetime("us", "UTC"),
}
ISO_TIME = "%Y-%m-%dT%H:%M:%S%.f%:z"
RATING_COLUMNS = {
    "observation": "observation__code",
    "judge": "judge_label",
    "stage": "stage",
    "outcome": "outcome",
    "error": "error",
    "drift": "drift",
    "imported": "imported",
    "made_at": "made_at",
    "fact": "fact__statement",
    "claim": "text__claim",
    "note": "text__note",
    "reason": "text__reason",
    "other_errors": "other_errors",
}


def evidence_file(sight: Sight, key: int, digest: str) -> FileResponse:
    observation = get_object_or_404(sight.observations, pk=key)
    link: Evidence = get_object_or_404(observation.evidence, digest=digest)
    return FileResponse(
        default_storage.open(link.path),
        content_type=link.media_type,
        filename=f"{link.digest[:12]}.{link.media_type.removeprefix('image/')}",
        headers={
            "Cache-Control": "private, no-store",
            "Content-Security-Policy": "default-src 'none'; sandbox",
            "Cross-Origin-Resource-Policy": "same-origin",
        },
    )


def export_observations(
    sight: Sight, found: QuerySet[Observation], extension: str
) -> StreamingHttpResponse:
    columns = {"key": "pk", **sight.columns, "links": Cast("text__links", TextField())}
    schema = {name: NOT_TEXT.get(name, pl.String()) for name in columns}
    header = [*sight.columns, "tags"]

    def as_frame(batch: list[tuple[Any, ...]]) -> pl.DataFrame:
        keys = [row[0] for row in batch]
        tags = tags_by_observation(keys)
        frame = pl.DataFrame(list(zip(*batch, strict=True)), schema, orient="col")
        return frame.with_columns(
            pl.col("links").str.json_decode(pl.List(pl.String)).list.join("\n"),
            pl.col("observed_at").dt.to_string(ISO_TIME),
            tags=pl.Series(["\n".join(tags.get(key, ())) for key in keys]),
        ).select(header)

    frames = map(as_frame, _batches(found, columns.values()))
    return frames_download(f"{sight.audit.slug}-observations", extension, header, frames)


def export_ratings(
    sight: Sight, found: QuerySet[Observation], extension: str
) -> StreamingHttpResponse:
    """The ratings that the verdicts of `found` rest on."""
    ratings = standing_ratings(sight, found)
    rows = (
        (*row[:-1], ", ".join(row[-1]))
        for batch in _batches(ratings, RATING_COLUMNS.values())
        for row in batch
    )
    return table_download(f"{sight.audit.slug}-ratings", extension, list(RATING_COLUMNS), rows)


def standing_ratings(sight: Sight, found: QuerySet[Observation]) -> QuerySet[Rating]:
    return (sight.ratings & Rating.objects.standing()).filter(observation__in=found.values("pk"))


def _batches(records: QuerySet[Any], fields: Iterable[Any]) -> Iterator[list[tuple[Any, ...]]]:
    """Keys first: a join in key order would start from the table's first row for each batch."""
    rows = records.model.objects.order_by("pk").values_list(*fields)
    return (list(rows.filter(Among(F("pk"), keys))) for keys in key_batches(records, BATCH))
