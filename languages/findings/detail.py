"""One finding in one wave: where it shows, in which answers, and what those cite."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl
from django.http import Http404

from languages.findings.counting import COUNTS, READ, SHOWN, showing, within
from languages.findings.examples import Example, Quotes
from languages.findings.finding import Finding, InPlace, InWave, places_in
from languages.findings.frames import Sight
from languages.sources.citations import EXAMPLE, Source, citations_in, sources_of
from panels.audits.models import ReferenceFact

MOST_SOURCES = 20


class Cited(NamedTuple):
    """How many of the answers that show the finding cite a page, and how many `others` do."""

    source: Source
    answers: int
    labels: int
    others: int


@dataclass(frozen=True)
class Detail:
    finding: Finding
    sight: Sight
    number: str | None = None  # of the wave; by default the last that shows the finding

    @cached_property
    def wave(self) -> InWave:
        number = self.number or str(self.finding.seen.wave)
        for wave in self.finding.waves:
            if str(wave.wave) == number:
                return wave
        raise Http404

    @cached_property
    def rows(self) -> pl.DataFrame:
        """The answers to its own questions that have a verdict or a label."""
        finding, fact = self.finding, self.finding.fact or ReferenceFact()
        own = self.sight.answers(self.wave.wave).filter(
            pl.col("entity") == finding.counts["entity"],
            pl.col("question").is_in(finding.questions),
            READ["scored"] | READ["labelled"],
        )
        applies = within(pl.lit(fact.country), pl.lit(fact.language))
        return own.with_columns(**showing(finding.key), **READ).filter(applies | (SHOWN > 0))

    def by(self, column: str) -> list[InPlace]:
        sums = self.rows.group_by(column).agg(pl.col(COUNTS).sum()).filter(pl.col(column) != "")
        return places_in(sums.sort(SHOWN.neg(), column).to_dict(), column)

    def codes(self, **place: str) -> list[str]:
        """Of the answers that show it, or whose label was overturned. Verdicts come first."""
        rows = self.rows.filter(SHOWN + pl.col("overturned") > 0, **place)
        common = pl.len().over("language")
        order = rows.sort("answers", "labels", common, "id", descending=[True, True, True, False])
        return order["id"].to_list()

    def examples(self, codes: Sequence[str]) -> list[Example]:
        quotes = Quotes(self.sight.readable, self.sight.labels, codes)
        return quotes.examples(codes, self.finding.key)

    @cached_property
    def others(self) -> int:
        return self.rows.filter(SHOWN == 0).height

    @cached_property
    def sources(self) -> list[Cited]:
        audit = self.finding.audit
        cited = citations_in(audit, self.wave.wave).join(self.rows, on="id", maintain_order="left")
        pages = (
            cited.group_by("page")
            .agg(EXAMPLE, pl.col("answers", "labels").sum(), others=(SHOWN == 0).sum())
            .filter(SHOWN > 0)
            .sort(SHOWN.neg(), "others", "page")
            .head(MOST_SOURCES)
        )
        counts = pages.select(Cited._fields[1:]).rows()
        pairs = zip(sources_of(audit, pages), counts, strict=True)
        return [Cited(source, *numbers) for source, numbers in pairs if source]

    @property
    def most_cited(self) -> Source | None:
        """None if another page is cited as often."""
        times = [cited.answers + cited.labels for cited in self.sources[:2]]
        return self.sources[0].source if times and times[0] > sum(times[1:]) else None
