"""How often each domain and page is cited in a wave, and how those answers were judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
from django.http import Http404, StreamingHttpResponse

from languages.findings.counting import LABEL, READ, VERDICT
from languages.findings.examples import Example, Quotes
from languages.findings.frames import Sight
from languages.findings.scope import Scope
from languages.sources.citations import EXAMPLE, Kind, Source, citations_in, kind_of, sources_of
from panels.core.database.bulk import select_frame
from panels.core.downloads import table_download
from panels.judging.blinding import blind_languages
from panels.judging.verdicts import FAULTY
from panels.method.vocabulary import Outcome

FLAGS = {
    "wrong": VERDICT.is_in(FAULTY),
    "labels": LABEL.is_in(FAULTY) & VERDICT.ne_missing(Outcome.PASS.value),
    **READ,
}
SUMS = pl.len().alias("answers"), pl.col(list(FLAGS)).sum()
HEADER = [
    *("wave", "domain", "page", "kind", "entity", "answers"),
    *("wrong", "scored", "model_labelled_wrong", "model_labelled"),
]


class Tally(NamedTuple):
    """Of some `answers`, `wrong` of the `scored` by verdict, and `labels` of the `labelled`."""

    answers: int
    wrong: int
    scored: int
    labels: int
    labelled: int


class Row(NamedTuple):
    source: Source
    tally: Tally


@dataclass(frozen=True)
class Sources:
    sight: Sight
    scope: Scope

    @cached_property
    def _answers(self) -> pl.DataFrame:
        answers = self.scope.narrowed(self.sight.answers(self.scope.wave))
        return answers.select("id", **FLAGS).fill_null(False)

    @cached_property
    def _cited(self) -> pl.DataFrame:
        """An answer to an open question cites too, and has neither verdict nor label."""
        audit, reader, wave = self.sight.audit, self.sight.reader, self.scope.wave
        cited = self.scope.narrowed(citations_in(audit, wave))
        # A link would tell a judge which product gave an answer that they have yet to rate.
        if reader and audit.is_question_audit and blind_languages(reader, audit):
            readable = select_frame(self.sight.readable.filter(wave=wave), {"id": "code"})
            cited = cited.join(readable, "id", "semi", maintain_order="left")
        return cited.join(self._answers, "id", "left", maintain_order="left").fill_null(False)

    @cached_property
    def everything(self) -> Tally:
        """To compare with: whether they cite or not. Its `answers` are those that cite."""
        citing = pl.lit(self._cited["id"].n_unique()).alias("answers")
        return Tally(**self._answers.select(citing, SUMS[1]).row(0, named=True))

    @cached_property
    def kinds(self) -> dict[Kind, Tally]:
        entities = self.sight.audit.entities.in_bulk()
        kinds = {key: kind_of(entities.get(key)).value for key in (0, *entities)}
        kind = pl.col("owner").replace_strict(kinds, return_dtype=pl.String)
        rows = self._cited.with_columns(kind=kind).unique(["id", "kind"]).group_by("kind").agg(SUMS)
        found = {row.pop("kind"): Tally(**row) for row in rows.iter_rows(named=True)}
        return {kind: found[kind] for kind in Kind if kind in found}

    def counted(self, by: str, **only: int) -> pl.DataFrame:
        """By `page` or `domain`, those behind the most wrong answers first."""
        rows = self._cited.filter(True, **only).unique(
            ["id", by], keep="first", maintain_order=True
        )
        wrong = pl.max_horizontal("wrong", "labels")
        return rows.group_by(by).agg(EXAMPLE, *SUMS).sort(wrong, "answers", by, descending=True)

    def named(self, counted: pl.DataFrame) -> list[Row]:
        tallies = map(Tally._make, counted.select(Tally._fields).rows())
        pairs = zip(sources_of(self.sight.audit, counted), tallies, strict=True)
        return [Row(source, tally) for source, tally in pairs if source]

    def page(self, page: int) -> Row:
        if not (found := self.named(self.counted("page", page=page))):
            raise Http404
        return found[0]

    def codes(self, page: int) -> list[str]:
        """Of the answers that cite it, the wrong ones first."""
        rows = self._cited.filter(page=page)
        return rows.sort("wrong", "labels", "id", descending=[True, True, False])["id"].to_list()

    def examples(self, codes: Sequence[str]) -> list[Example]:
        return Quotes(self.sight.readable, self.sight.labels, codes).examples(codes)

    def download(self, extension: str, by: str, **only: int) -> StreamingHttpResponse:
        def cells(source: Source, tally: Tally) -> list[Any]:
            where = source.address.domain, source.shown if by == "page" else None
            owner = source.kind.value, source.entity and source.entity.name
            return [self.scope.wave, *where, *owner, *tally]

        rows = [cells(*row) for row in self.named(self.counted(by, **only))]
        return table_download(f"{self.sight.audit.slug}-{by}s", extension, HEADER, rows)
