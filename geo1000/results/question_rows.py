"""A question audit's observations: one row for each planned answer, whether or not it came."""

from typing import Any

import polars as pl
from django.db.models import QuerySet

from geo1000.results.identical import identical_by_wave
from panels.audits.design.askings import askings
from panels.audits.models import Audit
from panels.core.database.bulk import select_frame
from panels.fieldwork.models import Observation
from panels.method.study import QUESTION_OBSERVATIONS
from panels.tables.spelling import as_name

# By primary keys, since the database would take longer to join the names.
PLACE = pl.Schema(
    dict.fromkeys(("wave", "entity", "question", "product", "repeat"), pl.Int64)
    | {"language": pl.String}
)
FIELDS = {name: name for name in (*PLACE, "outcome", "error", "drift", "invalid")} | {
    "id": "code",
    "participant": "participant__pseudonym",
    "question": "prompt",
    "key": "pk",
}


def scored_answers(audit: Audit, last_wave: int) -> QuerySet[Observation]:
    """An open question is about no entity, and enters no score."""
    return audit.observations.filter(wave__lte=last_wave, entity__isnull=False)


def question_rows(audit: Audit, last_wave: int) -> pl.DataFrame:
    """Those that came have their primary `key`."""
    stored = (
        select_frame(scored_answers(audit, last_wave), FIELDS).cast(PLACE).cast({"key": pl.Int64})
    )
    missing = _planned(audit, last_wave).join(stored, on=PLACE.names(), how="anti")
    named = missing.with_columns(id=pl.concat_str(pl.lit("missing"), *PLACE, separator=":"))
    marked = [key for wave in identical_by_wave(audit).values() for key in wave["keys"]]
    names: dict[str, QuerySet[Any]] = {
        "product": audit.products.all(),
        "entity": audit.entities.all(),
        "question": audit.prompt_set.all(),
    }
    rows = pl.concat([stored, named], how="diagonal").with_columns(
        *(
            pl.col(column).replace_strict(
                {one.pk: as_name(one.name) for one in records}, return_dtype=pl.String
            )
            for column, records in names.items()
        ),
        missing=pl.col("key").is_null(),
        identical=pl.col("key").is_in(marked).fill_null(False),
    )
    columns = {name: kind for name, kind in QUESTION_OBSERVATIONS.items() if name in rows}
    return rows.select(*columns, "key").cast(pl.Schema(columns))


def _planned(audit: Audit, last_wave: int) -> pl.DataFrame:
    cells = pl.DataFrame(
        [
            (wave, one.entity.pk, one.question.pk, one.repeats, one.language.tag)
            for wave in range(1, last_wave + 1)
            for one in askings(audit, wave)
            if one.entity
        ],
        {name: kind for name, kind in PLACE.items() if name != "product"},
        orient="row",
    )
    products = pl.DataFrame(
        list(audit.products.values_list("pk", "from_wave")),
        {"product": pl.Int64, "from_wave": pl.Int64},
        orient="row",
    )
    return (
        cells.join(products, how="cross")
        .filter(pl.col("from_wave") <= pl.col("wave"))
        .with_columns(repeat=pl.int_ranges(1, pl.col("repeat") + 1))
        .explode("repeat")
        .select(PLACE.names())
    )
