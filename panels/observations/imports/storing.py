"""Adding checked observations at the database's own speed."""

import json
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import Any

import polars as pl
from django.db import connection

from panels.audits.models import Audit, PromptText
from panels.core.database.bulk import insert_rows, look_up
from panels.core.models import Job, User
from panels.fieldwork.models import Observation, ObservationText, Participant, Tag
from panels.fieldwork.record_rules import LABELS
from panels.fieldwork.texts import TextRow, seal
from panels.observations.imports.base import json_line

CODES = ("panel", "country", "language", "outcome", "error", "drift", "invalid")
# In this order, and followed by the text's salted digest, they enter the ledger's digest.
STORED = ("id", "participant", "observed_at", "wave", *CODES, *LABELS)
# In a question audit, these follow them.
PLACE = ("product_id", "entity_id", "prompt_id", "repeat")
LEVELS = ("levels", "received_levels")
FIELDS = ("audit", "origin", "recorded_by", "digest", "awaits_judges")


def store_observations(
    audit: Audit,
    rows: pl.DataFrame,
    known_people: dict[str, int],
    actor: User,
    job: Job,
    batches: Callable[[pl.DataFrame], Iterable[pl.DataFrame]] = pl.DataFrame.iter_slices,
) -> str:
    """Returns a digest of what was stored. It holds no text, so it outlives an erasure.

    `batches` gives the rows a few thousand at a time, with their answers.
    """
    _add_people(audit, rows["participant"], known_people)
    if audit.is_question_audit:
        columns, sealed_columns = [*STORED, *PLACE], len(STORED) + len(PLACE)
        complete = batches(rows.with_columns(panel=None))
    else:
        columns, sealed_columns = [*STORED, "prompt_id"], len(STORED)
        complete = _with_prompts(audit, batches(rows))
    if audit.criteria:
        columns += LEVELS
    fields = [*FIELDS, "code", *(name.removesuffix("_id") for name in columns[1:])]
    constant = (audit.pk, Observation.Origin.IMPORT.value, actor.pk)
    stored_time = connection.ops.adapt_datetimefield_value
    digest = sha256()

    def sealed(
        batch: pl.DataFrame, people: dict[str, int], texts: list[TextRow]
    ) -> Iterator[tuple[Any, ...]]:
        """Row by row, so that the database stores one while the next is sealed."""
        words = batch.select("awaits_judges", "prompt", "answer", "links").iter_rows()
        for record, (awaits_judges, prompt, answer, links) in zip(
            batch.select(columns).iter_rows(), words, strict=True
        ):
            text, text_digest = seal(prompt, answer, links)
            texts.append(text)
            levels = record[-1:] if audit.criteria else ()
            digest.update(json_line((*record[:sealed_columns], *levels, text_digest)))
            code, person, time, *rest = record
            derived = (text_digest, awaits_judges)
            yield *constant, *derived, code, people.get(person), stored_time(time), *rest

    done, keys = 0, audit.participants.values_list("pseudonym", "pk")
    for batch in (_as_stored(audit, batch) for batch in complete):
        job.progress, done = done / rows.height, done + batch.height
        texts: list[TextRow] = []
        people = dict(look_up(keys, "pseudonym", batch["participant"]))
        insert_rows(Observation, fields, sealed(batch, people, texts))
        _add_texts_and_tags(audit, batch, texts)
    return digest.hexdigest()


def _as_stored(audit: Audit, rows: pl.DataFrame) -> pl.DataFrame:
    if audit.criteria:
        levels = pl.col("levels").fill_null("")
        rows = rows.with_columns(levels, received_levels=levels)
    return rows.with_columns(
        pl.col(*CODES, *LABELS, "prompt", "answer").cast(pl.String).fill_null(""),
        pl.col("links").fill_null([]),
    )


def _with_prompts(audit: Audit, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """In a population audit, a row has one of the design's prompts if it has its wording."""
    wordings = PromptText.objects.filter(audit=audit).values_list("language", "text", "prompt")
    schema = {"language": pl.String, "prompt": pl.String, "prompt_id": pl.Int64}
    worded = ("language", "prompt")
    prompts = pl.DataFrame(list(wordings), schema, orient="row").unique(worded, keep="last")
    for rows in batches:
        as_text = rows.with_columns(pl.col(*worded).cast(pl.String))
        yield as_text.join(prompts, worded, "left", maintain_order="left")


def _add_people(audit: Audit, names: pl.Series, known: dict[str, int]) -> None:
    new = names.filter(~names.is_in(list(known))).drop_nulls().unique(maintain_order=True)
    insert_rows(Participant, ["audit", "pseudonym"], ((audit.pk, name) for name in new))


def _add_texts_and_tags(audit: Audit, batch: pl.DataFrame, texts: list[TextRow]) -> None:
    keys = dict(look_up(audit.observations.values_list("code", "pk"), "code", batch["id"]))
    insert_rows(
        ObservationText,
        ["observation", *TextRow._fields],
        (
            (keys[code], prompt, answer, json.dumps(links), *rest)
            for code, (prompt, answer, links, *rest) in zip(batch["id"], texts, strict=True)
        ),
    )
    tagged = batch.select("id", "tags").drop_nulls().iter_rows()
    rows = ((keys[code], name) for code, names in tagged for name in names)
    insert_rows(Tag, ["observation", "name"], rows)
