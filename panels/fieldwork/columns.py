import polars as pl
from django.db.models import QuerySet

from panels.core.database.bulk import select_frame
from panels.fieldwork.models import Observation
from panels.method.study import OBSERVATIONS

FIELDS = {name: name for name in OBSERVATIONS} | {
    "id": "code",
    "participant": "participant__pseudonym",
    "key": "pk",
}


def observation_frame(observations: QuerySet[Observation]) -> pl.DataFrame:
    """Stored observations as a study holds them, each with its primary `key`."""
    return select_frame(observations, FIELDS).cast(OBSERVATIONS).cast({"key": pl.Int64})
