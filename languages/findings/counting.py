"""Each finding's counts, wave by wave, among the answers to its own questions."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

import polars as pl

from languages.findings.frames import PLACE
from panels.audits.models import ReferenceFact
from panels.method.figures.language_review import NOT_PASSED
from panels.method.questions.shares import shares_by
from panels.method.study import Thresholds
from panels.method.vocabulary import Code, Outcome
from panels.tables.faults import N_
from panels.tables.spelling import as_name

FINDING = ["key", "entity"]
CELL = ["entity", *PLACE]
CANDIDATES = 16  # answers among which a finding's quote is chosen
VERDICT, LABEL, WAVE = pl.col("verdict"), pl.col("label"), pl.col("wave")
SHOWN = pl.col("answers") + pl.col("labels")
READ = {"scored": VERDICT.is_not_null(), "labelled": LABEL.is_not_null()}


class Course(Code):
    """The values are what the API has always given."""

    NEW = "NOT_RECHECKED", N_("New")
    STILL_SEEN = "STILL_SEEN", N_("Still seen")
    BACK = "BACK", N_("Back again")
    TOO_FEW = "TOO_FEW", N_("Too few answers to tell")
    GONE = "NOT_SEEN_SINCE", N_("Gone")
    FACT_ENDED = "FACT_ENDED", N_("The fact no longer holds")


@dataclass(frozen=True, kw_only=True)
class Counts:
    """`answers` of the `scored` have a verdict that shows it, and `labels` of the `labelled` do.

    A label whose answer a judge passed is `overturned`, and is not among the `labels`.
    """

    answers: int
    critical: int
    scored: int
    labels: int
    critical_labels: int
    overturned: int
    labelled: int

    @property
    def shown(self) -> int:
        return max(self.answers, self.labels)

    @property
    def sightings(self) -> int:
        """For an order only, as `SHOWN` is: an answer can have both a verdict and a label."""
        return self.answers + self.labels


COUNTS = [field.name for field in fields(Counts)]


def showing(key: int | pl.Expr) -> dict[str, pl.Expr]:
    """For each answer, whether it is in these counts of a finding."""
    judged = VERDICT.is_in(NOT_PASSED) & (pl.col("fact") == key)
    labelled = LABEL.is_in(NOT_PASSED) & (pl.col("label_fact") == key)
    passed = VERDICT.eq_missing(Outcome.PASS.value)
    flags = {
        "answers": judged,
        "critical": judged & VERDICT.eq(Outcome.CRITICAL.value),
        "labels": labelled & ~passed,
        "critical_labels": labelled & ~passed & LABEL.eq(Outcome.CRITICAL.value),
        "overturned": labelled & passed,
    }
    return {name: flag.fill_null(False).cast(pl.Int64) for name, flag in flags.items()}


def sightings_in(answers: pl.DataFrame) -> pl.DataFrame:
    """An answer has a row for the finding of its verdict, and one for that of its label."""
    judged = VERDICT.is_in(NOT_PASSED).fill_null(False)
    apart = ~judged | (pl.col("fact") != pl.col("label_fact"))
    by_verdict = answers.filter(judged).with_columns(key="fact")
    by_label = answers.filter(LABEL.is_in(NOT_PASSED), apart).with_columns(key="label_fact")
    return pl.concat([by_verdict, by_label]).with_columns(**showing(pl.col("key")))


def count_findings(
    answers: pl.DataFrame,
    sightings: pl.DataFrame,
    facts: Mapping[int, ReferenceFact],
    thresholds: Thresholds | None,
) -> list[dict[str, Any]]:
    """Tables are kept by column, to be quick to read. Only with `thresholds` are there rates."""
    seen = sightings.filter(SHOWN > 0).with_columns(last=WAVE.max().over(FINDING))
    if seen.is_empty():
        return []
    own = _own_questions(seen, facts)
    cells = _own_cells(answers, sightings, own)
    latest = cells.join(seen.select(*FINDING, wave="last").unique(), on=[*FINDING, "wave"])
    judged = seen.filter(pl.col("answers") > 0)
    tables = {
        "questions": own.select(*FINDING, "question").sort("question"),
        "languages": _most_first(latest, ["language"]),
        "products": _most_first(latest, ["product"]),
        "examples": _examples(seen),
        "places": judged.group_by(*FINDING, *PLACE[:3])
        .agg(pl.col("answers", "critical").sum())
        .sort(pl.col("answers").neg(), *PLACE[:3]),
        "shares": judged.group_by(*FINDING, "language", "wave")
        .agg(pl.col("answers").sum())
        .sort("language", "wave"),
        "waves": _waves(cells),
    }
    findings: dict[tuple[int, int], dict[str, Any]] = {}
    for name, table in tables.items():
        for columns in table.group_by(FINDING).agg(pl.all()).iter_rows(named=True):
            key, entity = columns.pop("key"), columns.pop("entity")
            findings.setdefault((key, entity), {"key": key, "entity": entity})[name] = columns
    rates = _rates(cells, thresholds) if thresholds else {}
    for (key, entity), finding in findings.items():
        # As text, since they grow with the waves and a list of findings does not read them.
        totals = {name: finding.pop(name, None) for name in ("places", "shares")}
        finding["totals"], waves = json.dumps(totals), finding["waves"]
        history = zip(*map(waves.pop, ("shown", "there", "waiting")), strict=True)
        waves["course"] = [course and course.value for course in courses(history)]
        waves["rate"] = [rates.get((key, entity, wave)) for wave in waves["wave"]]
    return [findings[key] for key in sorted(findings)]


def courses(waves: Iterable[tuple[int, int, int]]) -> Iterator[Course | None]:
    """A wave gives how often it shows the finding, what was read where it was last seen, and how
    many answers still wait. One that read nothing there says nothing."""
    course, asked = None, 0
    for shown, there, waiting in waves:
        if shown:
            again = Course.BACK if course == Course.GONE else Course.STILL_SEEN
            course, asked = again if course else Course.NEW, there
        elif there and course != Course.GONE:
            course = Course.GONE if there >= asked and not waiting else Course.TOO_FEW
        yield course if there else None


def within(country: pl.Expr, language: pl.Expr) -> pl.Expr:
    """Answers for which a fact with these limits holds."""
    return pl.all_horizontal(
        (limit == "") | (limit == pl.col(name).cast(pl.String))
        for name, limit in (("country", country), ("language", language))
    )


def _own_questions(seen: pl.DataFrame, facts: Mapping[int, ReferenceFact]) -> pl.DataFrame:
    """Those that its fact is tied to, and any other in which it was seen."""
    rows = []
    for key, entity, found in seen.group_by(FINDING).agg(pl.col("question").unique()).rows():
        fact = facts.get(key) or ReferenceFact()
        tied = set(map(as_name, fact.questions))
        own = tied.union(found)
        # Several questions that were picked for showing it would make an interval claim too much.
        fixed = own == tied or len(own) == 1
        rows += [(key, entity, name, fixed, fact.country, fact.language) for name in own]
    names = [*FINDING, "question", "fixed", "only_country", "only_language"]
    return pl.DataFrame(rows, names, orient="row").cast({"question": pl.Categorical})


def _own_cells(answers: pl.DataFrame, sightings: pl.DataFrame, own: pl.DataFrame) -> pl.DataFrame:
    asked = answers.group_by("wave", *CELL).agg(
        pl.col("identical").any(),
        planned=pl.len(),
        read=(READ["scored"] | READ["labelled"]).sum(),
        waiting=(pl.col("unjudged") & LABEL.is_null()).sum(),
        **{name: flag.sum() for name, flag in READ.items()},
    )
    flags = pl.col(list(showing(0)))
    found = sightings.group_by("key", "wave", *CELL).agg(flags.sum())
    cells = own.join(asked, on=["entity", "question"]).join(found, ["key", "wave", *CELL], "left")
    applies = within(pl.col("only_country"), pl.col("only_language"))
    return cells.with_columns(flags.fill_null(0)).filter(applies | (SHOWN > 0))


def _waves(cells: pl.DataFrame) -> pl.DataFrame:
    """From the first that shows it. `there` is what was read in the cells that last showed it."""
    waves = (
        cells.group_by(*FINDING, "wave")
        .agg(pl.col(*COUNTS, "waiting").sum(), shown=SHOWN.sum())
        .sort("wave")
        .with_columns(last=pl.when(pl.col("shown") > 0).then(WAVE).forward_fill().over(FINDING))
        .filter(pl.col("last").is_not_null(), pl.col("scored") + pl.col("labelled") > 0)
    )
    places = cells.filter(SHOWN > 0).select("key", *CELL, last=WAVE)
    there = (
        waves.select(*FINDING, "wave", "last")
        .join(places, on=[*FINDING, "last"])
        .join(cells, on=["key", "wave", *CELL])
        .group_by(*FINDING, "wave")
        .agg(there=pl.col("read").sum())
    )
    return waves.join(there, [*FINDING, "wave"], "left").fill_null(0).drop("last").sort("wave")


def _most_first(cells: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    sums = cells.group_by(*FINDING, *by).agg(pl.col(COUNTS).sum()).filter(SHOWN > 0)
    return sums.sort(SHOWN.neg(), *by)


def _examples(seen: pl.DataFrame) -> pl.DataFrame:
    """Of the last wave that shows it: verdicts before labels, and from where it is commonest."""
    rows = seen.filter(pl.col("last").eq(WAVE))
    common = (pl.len().over(*FINDING, name).alias(name) for name in ("language", "product"))
    rows = rows.sort("critical", "answers", *common, "id", descending=True)
    return rows.group_by(FINDING, maintain_order=True).head(CANDIDATES).select(*FINDING, "id")


def _rates(cells: pl.DataFrame, thresholds: Thresholds) -> dict[tuple[Any, ...], Any]:
    rated = cells.filter("fixed").sort("key", "wave", *CELL)
    shaped = rated.with_columns(hits="answers", answers="planned")
    return shares_by(shaped, [*FINDING, "wave"], thresholds)
