"""A population audit's results. Its answers lead to participants, so a viewer gets no link."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from geo1000.cards import charts, groups, headline, table
from geo1000.cards.plots import Dots, Link, Trend, no_link
from geo1000.cards.waves import population_trend, wave_finding
from geo1000.results.reading import Results, Table
from languages.findings.fixes import fixes_by_wave
from languages.findings.reading import worst_findings
from panels.audits.permissions import Permission, permissions_of

FIGURES = {
    "scores": ("population_score", "equal_language_score"),
    "languages": ("language", "language_floor", "language_gap"),
    "questions": ("prompt",),
    "criteria": ("criterion",),
}
TREND = ("figure", "wave", "name", "value", "low", "high", "cautions", "synthetic")


class PopulationResults(Results):
    templates = "results/population/"

    @property
    def card(self) -> Any:
        return self.outline

    @property
    def exist(self) -> bool:
        counts = self.card and self.card["counts"]
        return bool(counts and counts["observations"] > counts["unjudged"])

    @property
    def headline(self) -> list[str]:
        return headline.headline(self.card) if self.card else []

    @cached_property
    def to_answers(self) -> Link:
        allowed = Permission.READ_FIELDWORK in permissions_of(self.user, self.audit)
        return self.link_to("observations:list") if allowed else no_link

    @cached_property
    def language_chart(self) -> dict[str, Any]:
        return charts.language_chart(self.card, self.to_answers)

    @property
    def language_tables(self) -> dict[str, Any]:
        return groups.language_tables(self.card)

    @cached_property
    def prompt_plots(self) -> list[Dots]:
        """None for method 1, which knows no prompts."""
        return [charts.prompt_plot(self.card, self.to_answers)] if self.card.get("prompts") else []

    @cached_property
    def trend(self) -> Trend:
        fixes = fixes_by_wave(self.audit, None)
        return population_trend(self.card, self.card["wave_scores"], self.to_answers, fixes)

    @property
    def trend_finding(self) -> str:
        return wave_finding(self.trend)

    @cached_property
    def findings(self) -> list[Any]:
        return worst_findings(self.sight)

    def table(self, name: str) -> Table:
        if name == "trend":
            synthetic = self.card and self.card["header"]["synthetic"]
            rows = (row | {"synthetic": synthetic} for row in self._trend_rows())
            return TREND, [[row.get(column) for column in TREND] for row in rows]
        scores = table.score_rows(self.card) if self.card else ()
        return table.COLUMNS, [row for row in scores if row[0] in FIGURES[name]]

    def _trend_rows(self) -> Iterator[dict[str, Any]]:
        if not self.card:
            return
        figures = zip(("population_score", "language"), self.trend.series.values(), strict=False)
        for figure, points in figures:
            name = self.card["languages"]["lowest"] if figure == "language" else ""
            for point in points:
                about = {"wave": point.wave, "name": name}
                cautions = "EXPLORATORY" if point.caution else ""
                yield {"figure": figure, **about, **(point.score or {}), "cautions": cautions}
                if change := point.change:
                    cautions = "" if change["established"] else "NOT_ESTABLISHED"
                    yield {"figure": "change", **about, **change, "cautions": cautions}
        for wave, fixes in self.trend.marked_fixes:
            yield from ({"figure": "fix", "wave": wave, "name": fix} for fix in fixes)
