"""Adding checked observations at the database's own speed."""

import json
from collections.abc import Iterator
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
from panels.observations.imports.base import BATCH, json_line

CODES = ("panel", "country", "language", "outcome", "error", "drift", "invalid")
# In this order, and followed by the text's salted digest, they enter the ledger's digest.
STORED = ("id", "participant", "observed_at", "wave", *CODES, *LABELS)
FIELDS = ("audit", "origin", "recorded_by", "prompt", "awaits_judges", "digest")


def store_observations(
    audit: Audit, rows: pl.DataFrame, known_people: dict[str, int], actor: User, job: Job
) -> str:
    """Returns a digest of what was stored. It holds no text, so it outlives an erasure."""
    people = known_people | _add_people(audit, rows["participant"], known_people)
    wordings = PromptText.objects.filter(audit=audit).values_list("language", "text", "prompt")
    prompts = {(language, text): prompt for language, text, prompt in wordings}
    rows = rows.with_columns(
        pl.col(*CODES, *LABELS, "prompt", "answer").cast(pl.String).fill_null(""),
        pl.col("links").fill_null([]),
    )
    constant = (audit.pk, Observation.Origin.IMPORT.value, actor.pk)
    stored_time = connection.ops.adapt_datetimefield_value
    digest = sha256()

    def sealed(batch: pl.DataFrame, texts: list[TextRow]) -> Iterator[tuple[Any, ...]]:
        """Row by row, so that the database stores one while the next is sealed."""
        words = batch.select("language", "outcome", "prompt", "answer", "links").iter_rows()
        for record, (language, outcome, prompt, answer, links) in zip(
            batch.select(STORED).iter_rows(), words, strict=True
        ):
            text, text_digest = seal(prompt, answer, links)
            texts.append(text)
            digest.update(json_line((*record, text_digest)))
            code, person, time, *rest = record
            derived = (prompts.get((language, prompt)), not outcome, text_digest)
            yield *constant, *derived, code, people[person], stored_time(time), *rest

    for number, batch in enumerate(rows.iter_slices(BATCH)):
        job.progress = number * BATCH / rows.height
        texts: list[TextRow] = []
        insert_rows(Observation, [*FIELDS, "code", *STORED[1:]], sealed(batch, texts))
        _add_texts_and_tags(audit, batch, texts)
    return digest.hexdigest()


def _add_people(audit: Audit, names: pl.Series, known: dict[str, int]) -> dict[str, int]:
    new = names.filter(~names.is_in(list(known))).unique(maintain_order=True)
    insert_rows(Participant, ["audit", "pseudonym"], ((audit.pk, name) for name in new.to_list()))
    return dict(look_up(audit.participants.values_list("pseudonym", "pk"), "pseudonym", new))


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
