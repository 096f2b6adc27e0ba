"""What leaves as a file: evidence, and tables that the imports read again."""

from collections.abc import Iterator
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from geo1000.workflow.observations.sight import Sight, tags_by_observation
from panels.core.downloads import table_download
from panels.fieldwork.models import Evidence, Observation, Tag
from panels.judging.models import Rating

# No read stays open between batches, since on SQLite it would hold up captures.
BATCH = 2_000
# In CSV, text that a spreadsheet would run gets an apostrophe. This column lets an import undo it.
GUARDED = "formulas_guarded"
RATING_COLUMNS = {
    "observation": "observation__code",
    "judge": "judge_label",
    "stage": "stage",
    "outcome": "outcome",
    "error": "error",
    "drift": "drift",
    "imported": "imported",
    "made_at": "made_at",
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
    columns = sight.columns
    links = columns.pop("links")
    guarded = _guarded(extension)

    def rows() -> Iterator[tuple[Any, ...]]:
        for batch in _batches(found.values_list("pk", links, *columns.values())):
            near = Tag.objects.filter(observation__pk__range=(batch[0][0], batch[-1][0]))
            tags = tags_by_observation(near)
            for row in batch:
                yield *row[2:], "\n".join(row[1] or ()), "\n".join(tags[row[0]]), *guarded.values()

    header = [*columns, "links", "tags", *guarded]
    return table_download(f"{sight.audit.slug}-observations", extension, header, rows())


def export_ratings(
    sight: Sight, found: QuerySet[Observation], extension: str
) -> StreamingHttpResponse:
    """The ratings that the verdicts of `found` rest on."""
    guarded = _guarded(extension)
    ratings = standing_ratings(sight, found).values_list("pk", *RATING_COLUMNS.values())
    rows = (
        (*row[1:-1], ", ".join(row[-1]), *guarded.values())
        for batch in _batches(ratings)
        for row in batch
    )
    header = [*RATING_COLUMNS, *guarded]
    return table_download(f"{sight.audit.slug}-ratings", extension, header, rows)


def standing_ratings(sight: Sight, found: QuerySet[Observation]) -> QuerySet[Rating]:
    return (sight.ratings & Rating.objects.standing()).filter(observation__in=found.values("pk"))


def _guarded(extension: str) -> dict[str, str]:
    return {GUARDED: "yes"} if extension == "csv" else {}


def _batches(rows: QuerySet[Any, tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    """Each row begins with its primary key."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk")[:BATCH]):
        yield batch
        last = batch[-1][0]
