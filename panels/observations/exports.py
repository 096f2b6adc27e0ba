"""Observations and their ratings, as tables that the imports read again."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from django.db.models import Exists, F, OuterRef, Q, Subquery, TextField
from django.db.models.functions import Cast
from django.http import StreamingHttpResponse

from panels.audits.criteria.rubric import read
from panels.core.database.bulk import Among
from panels.core.downloads import frames_download, table_download
from panels.fieldwork.models import Observation, Participant
from panels.fieldwork.tags import tags_by_observation
from panels.judging.level_columns import spread_levels
from panels.judging.models import Rating
from panels.judging.verdicts import Stage
from panels.method.study import level_column
from panels.observations.filters import ObservationFilter
from panels.tables.batches import batched

# No read stays open between batches, since on SQLite it would hold up captures.
BATCH = 2_000
NOT_TEXT: dict[str, pl.DataType] = {
    "key": pl.Int64(),
    "wave": pl.Int64(),
    "repeat": pl.Int64(),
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


def export_observations(filters: ObservationFilter, extension: str) -> StreamingHttpResponse:
    visibility = filters.visibility
    # For a join, PostgreSQL would read all participants with each batch.
    pseudonym = Participant.objects.filter(pk=OuterRef("participant")).values("pseudonym")
    columns: dict[str, Any] = {"key": "pk", **visibility.columns} | {
        "participant": Subquery(pseudonym),
        "links": Cast("text__links", TextField()),
    }
    schema = {name: NOT_TEXT.get(name, pl.String()) for name in columns}
    rubric = visibility.audit.rubric
    levels = [level_column(one.key) for one in rubric]
    header = [*(name for name in visibility.columns if name != "levels"), "tags", *levels]
    rows = Observation.objects.order_by("pk").values_list(*columns.values())

    def as_frame(keys: list[int]) -> pl.DataFrame:
        batch = rows.filter(Among(F("pk"), keys))
        tags = tags_by_observation(keys)
        frame = pl.DataFrame(list(zip(*batch, strict=True)), schema, orient="col")
        return (
            spread_levels(frame, rubric)
            .with_columns(
                pl.col(pl.Categorical).cast(pl.String),
                pl.col("links").str.json_decode(pl.List(pl.String)).list.join("\n"),
                pl.col("observed_at").dt.to_string(ISO_TIME),
                tags=pl.Series(["\n".join(tags.get(key, ())) for key in keys]),
            )
            .select(header)
        )

    audit = visibility.audit
    name = "answers" if audit.is_question_audit else "observations"
    frames = map(as_frame, _key_batches(filters))
    return frames_download(f"{audit.slug}-{name}", extension, header, frames)


def export_ratings(filters: ObservationFilter, extension: str) -> StreamingHttpResponse:
    """The ratings that the verdicts of the matching observations rest on."""
    visibility = filters.visibility
    agreed = Exists(Rating.objects.agreed().filter(pk=OuterRef("pk")))
    standing = visibility.ratings & Rating.objects.standing().filter(
        ~Q(stage=Stage.CONSENSUS) | agreed
    )
    ratings = standing.order_by("observation", "pk").values_list(*RATING_COLUMNS.values(), "levels")
    criteria = [one.key for one in visibility.audit.rubric]
    rows = (
        (*row, ", ".join(other_errors), *map(read(levels).get, criteria))
        for keys in _key_batches(filters)
        for *row, other_errors, levels in ratings.filter(Among(F("observation"), keys))
    )
    header = [*RATING_COLUMNS, *map(level_column, criteria)]
    return table_download(f"{visibility.audit.slug}-ratings", extension, header, rows)


def _key_batches(filters: ObservationFilter) -> Iterator[list[int]]:
    """Keys first: a join in key order would start from the table's first row for each batch."""
    for stretch, _end in filters.stretches():
        yield from batched(stretch, BATCH)
