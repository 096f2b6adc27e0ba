"""Whom each answer to an open question names. The snapshot keeps that, and none of its text."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from languages.findings.frames import unpacked
from panels.audits.design.askings import askings
from panels.audits.models import Audit, Entity
from panels.core.database.bulk import row_batches
from panels.fieldwork.questions.planned import answers_to, products_in
from panels.method.mentions import Names
from panels.method.questions.identical import identical
from panels.method.vocabulary import Outcome
from panels.tables.spelling import as_name

PART = "mentions"
BATCH = 2_000
PLACE = ["product", "language", "question"]
# A row for each planned answer. One that is missing, failed, invalid or erased has no `key`.
NAMED = pl.Schema(
    {**dict.fromkeys(PLACE, pl.String()), "key": pl.Int64(), "named": pl.List(pl.Int64())}
)
TEXT = pl.Schema({"text": pl.Int64(), "length": pl.Int64()})


def entities_in(audit: Audit, wave: int) -> list[Entity]:
    """A topic, such as the news, has no name to look for."""
    return list(audit.entities.filter(from_wave__lte=wave).exclude(role=Entity.Role.TOPIC))


def names_of(entities: list[Entity]) -> Names:
    return Names({one.pk: [one.name, *one.aliases] for one in entities})


def named_in(audit: Audit, wave: int) -> pl.DataFrame:
    """`named` lists the entities in the order of their first mentions."""
    return unpacked(audit, PART, wave, pl.Schema({**NAMED, "identical": pl.Boolean()}))


def read_mentions(audit: Audit, wave: int) -> pl.DataFrame:
    rows = pl.DataFrame(list(_rows(audit, wave)), {**NAMED, **TEXT}, orient="row")
    cached = identical(pl.col("text"), pl.col("length"))
    return rows.with_columns(wave=wave, entity=0).select(*NAMED, identical=cached)


def _rows(audit: Audit, wave: int) -> Iterator[tuple[Any, ...]]:
    asked = [one for one in askings(audit, wave) if one.question.is_open]
    if not asked:
        return
    names = names_of(entities_in(audit, wave))
    answers = audit.observations.filter(wave=wave, entity=None, invalid="", text__isnull=False)
    fields = ("product", "prompt", "repeat", "language", "text__answer")
    read: dict[tuple[Any, ...], tuple[Any, ...]] = {}
    for batch in row_batches(answers.exclude(outcome=Outcome.ACCESS_FAILURE), BATCH, "pk", *fields):
        for key, *place, language, text in batch:
            named = dict.fromkeys(one.entity for one in names.mentions(text, language))
            read[*place, language] = key, list(named), hash(text), len(text)
    for _wave, product, asking, repeat in answers_to(wave, asked, products_in(audit, wave)):
        question, tag = asking.question, asking.language.tag
        found = read.get((product.pk, question.pk, repeat, tag), (None, [], None, None))
        yield as_name(product.name), tag, as_name(question.name), *found
