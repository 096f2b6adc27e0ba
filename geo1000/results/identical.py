"""The answers whose cell repeats one text, as a cache would. Such a cell counts as one answer."""

from typing import TypedDict

import polars as pl
from django.db.models import Count

from panels.audits.models import Audit, Snapshot
from panels.core.database.bulk import row_batches
from panels.method.questions.identical import identical
from panels.method.study import CELL
from panels.method.vocabulary import Outcome

BATCH = 2_000
FIELDS = ["prompt" if column == "question" else column for column in CELL]
TEXTS = pl.Schema(
    dict.fromkeys(("key", "text", "length", *CELL), pl.Int64) | {"language": pl.String}
)


class WaveMarks(TypedDict):
    """`keys` are the primary keys of the identical ones among so many `answers`."""

    answers: int
    keys: list[int]


def identical_by_wave(audit: Audit) -> dict[str, WaveMarks]:
    """A wave's texts are read again only once it has more answers, so an erasure moves nothing."""
    kept = Snapshot.objects.filter(audit=audit).values_list("identical", flat=True).first() or {}
    counts = audit.observations.values_list("wave").annotate(answers=Count("*")).order_by("wave")
    return {
        str(wave): marks
        if (marks := kept.get(str(wave))) and marks["answers"] == answers
        else {"answers": answers, "keys": identical_keys(audit, wave)}
        for wave, answers in counts
    }


def identical_keys(audit: Audit, wave: int) -> list[int]:
    answers = audit.observations.filter(wave=wave, text__isnull=False, entity__isnull=False)
    answers = answers.exclude(outcome=Outcome.ACCESS_FAILURE)
    # Only a hash of each text is held, so that memory does not grow with their length.
    rows = [
        (key, hash(text), len(text), *cell)
        for batch in row_batches(answers, BATCH, "pk", "text__answer", *FIELDS)
        for key, text, *cell in batch
        if text.strip()
    ]
    repeated = identical(pl.col("text"), pl.col("length"))
    return pl.DataFrame(rows, TEXTS, orient="row").filter(repeated)["key"].to_list()
