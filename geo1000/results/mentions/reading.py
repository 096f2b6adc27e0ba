"""A wave's mentions as figures, and as the passages that were counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product as combinations
from typing import Any, NamedTuple

import polars as pl
from django.db.models import F
from django.http import StreamingHttpResponse

from geo1000.results.mentions.keeping import PLACE, entities_in, named_in, names_of
from languages.findings.frames import Sight
from languages.findings.scope import Scope
from panels.audits.models import Entity
from panels.core.database.bulk import Among
from panels.core.downloads import table_download
from panels.method.estimator import Interval
from panels.method.questions.estimates import FEWEST_QUESTIONS
from panels.method.questions.shares import share_across_questions, shares_by

MEASURES = {
    "named": pl.col("named").list.contains(pl.col("about")),
    "first": pl.col("named").list.first().eq_missing(pl.col("about")),
}
AROUND = 70  # characters on each side of a match
MOST_PASSAGES = 10  # of one answer
HEADER = [
    *("wave", "entity", "measure", "product", "language", "answers", "read", "planned"),
    *("share", "low", "high", "across_questions_low", "across_questions_high"),
]


class Figure(NamedTuple):
    """`answers` of those `read` name the entity. With no product or language, it covers all."""

    entity: Entity
    measure: str
    product: str
    language: str
    answers: int
    read: int
    planned: int
    share: Interval | None
    across_questions: dict[str, float] | None


class Passage(NamedTuple):
    entity: Entity
    name: str  # the one of its names that matched
    before: str
    match: str
    after: str


class Answer(NamedTuple):
    key: int
    product: str
    language: str
    question: str
    passages: list[Passage]
    text: str


@dataclass(frozen=True)
class Mentions:
    sight: Sight
    scope: Scope

    @cached_property
    def entities(self) -> dict[int, Entity]:
        return {one.pk: one for one in entities_in(self.sight.audit, self.scope.wave)}

    @cached_property
    def rows(self) -> pl.DataFrame:
        return self.scope.narrowed(named_in(self.sight.audit, self.scope.wave))

    @cached_property
    def _cells(self) -> pl.DataFrame:
        about = pl.DataFrame({"about": list(self.entities)}, {"about": pl.Int64})
        rows = self.rows.join(about, how="cross", maintain_order="right_left")
        return rows.group_by("about", *PLACE, maintain_order=True).agg(
            pl.col("identical").any(),
            answers=pl.len(),
            scored=pl.col("key").count(),
            **{name: hit.sum() for name, hit in MEASURES.items()},
        )

    def figures(self, measure: str, *by: str, entity: Entity | None = None) -> list[Figure]:
        """For one entity or for each, `by` product, language, both or neither."""
        cells, keys = self._cells.with_columns(hits=measure), ["about", *by]
        cells = cells.filter(about=entity.pk) if entity else cells
        shares = shares_by(cells, keys, self.sight.audit.header.thresholds)
        has_enough = cells["question"].n_unique() >= FEWEST_QUESTIONS
        figures = []
        for key, own in cells.partition_by(keys, as_dict=True).items():
            where, share = dict(zip(keys, key, strict=True)), shares.get(key)
            about = self.entities[where["about"]]
            product, language = where.get("product", ""), where.get("language", "")
            hits, read, planned = own.select("hits", "scored", "answers").sum().row(0)
            wider = share_across_questions(own, share) if share and has_enough else None
            figures.append(
                Figure(about, measure, product, language, hits, read, planned, share, wider)
            )
        return figures

    def every_figure(self) -> Iterator[Figure]:
        cuts = (), ("product",), ("language",), ("product", "language")
        for by, measure in combinations(cuts, MEASURES):
            yield from self.figures(measure, *by, entity=self.scope.entity)

    def download(self, extension: str) -> StreamingHttpResponse:
        def cells(one: Figure) -> list[Any]:
            share: Any = one.share or {}
            wider = one.across_questions or {}
            where = one.product or self.scope.product, one.language or self.scope.language
            return [
                *(self.scope.wave, one.entity.name, one.measure, *where),
                *(one.answers, one.read, one.planned),
                *map(share.get, ("value", "low", "high")),
                *map(wider.get, ("low", "high")),
            ]

        rows = list(map(cells, self.every_figure()))
        return table_download(f"{self.sight.audit.slug}-mentions", extension, HEADER, rows)

    def keys(self, measure: str) -> list[int]:
        """Of the answers behind a figure. Any other `measure` gives those without the name."""
        rows, entity = self.rows.drop_nulls("key"), self.scope.entity
        names = pl.col("named").list.len() > 0
        if entity:
            rows, names = (
                rows.with_columns(about=entity.pk),
                MEASURES.get(measure, MEASURES["named"]),
            )
        return rows.filter(names if measure in MEASURES else ~names)["key"].to_list()

    def answers(self, keys: Sequence[int]) -> list[Answer]:
        """Read from the answers each time, so that an erasure leaves no passage behind."""
        names = names_of(list(self.entities.values()))
        readable = self.sight.readable.filter(Among(F("pk"), list(keys)), text__isnull=False)
        fields = ("pk", "product__name", "language", "prompt__name", "text__answer")
        rows = {row[0]: row for row in readable.values_list(*fields)}
        answers = []
        for key, product, language, question, text in filter(None, map(rows.get, keys)):
            passages = [
                Passage(
                    self.entities[entity],
                    name,
                    text[max(start - AROUND, 0) : start],
                    text[start:end],
                    text[end : end + AROUND],
                )
                for entity, name, start, end in names.mentions(text, language)[:MOST_PASSAGES]
            ]
            answers.append(Answer(key, product, language, question, passages, text))
        return answers
