"""The observations of format 2, in either kind of study."""

import math
from dataclasses import replace

import polars as pl

from panels.method.questions.cells import LEAGUE, PAIR
from panels.method.questions.identical import identical
from panels.method.study import CELL, Study, level_column, model_level_column
from panels.method.study_format.observations import observation_columns, refuse_unusable_passes
from panels.method.study_format.subjects import level_parser, name_parser
from panels.method.values import CHANCE, SAMPLED
from panels.method.vocabulary import SCORED, Outcome
from panels.tables import limits, parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_, Amount, BadInput, Fault, Phrase
from panels.tables.reading import Table, check_table
from panels.tables.source import Source

# An honest draw falls this many standard deviations short about three times in a million.
SHORTFALL = 4.5
LEAST_CHANCE = 1e-9
MOST_PROMPTS = 1_000
MOST_FIGURES = 200_000


def read_observations(source: Source, scope: Study) -> pl.DataFrame:
    """`scope` is the study so far, without its observations."""
    table = check_table(source, _columns(scope))
    refuse_unusable_passes(table)
    _refuse_wrong_chances(table)
    if scope.header.is_question_audit:
        remedy = N_("A missing answer has no outcome and no label. Empty those, or write no here.")
        judged_somehow = pl.col("outcome").is_not_null() | pl.col("model_outcome").is_not_null()
        table.refuse(pl.col("missing") & judged_somehow, "missing", remedy)
    rows = table.accepted().with_columns(checked=~SAMPLED | pl.col("checked"))
    judged = rows.select(ROW, *set(CELL) & set(rows.columns), "check_chance", "checked").filter(
        pl.col("language").is_in([tag for tag, one in scope.languages.items() if one.judged])
    )
    if not source.admitted:
        _refuse_too_few_checks(source.name, judged)
    if not scope.header.is_question_audit:
        _refuse_beyond(source.name, N_("prompts"), rows["question"].n_unique(), MOST_PROMPTS)
        return rows
    _refuse_too_large(source.name, rows, len(scope.languages))
    _refuse_overfull_cells(table, judged, scope)
    marked = pl.col("identical")
    if rows["identical"].has_nulls() and rows["answer"].count():
        text = pl.when(pl.col("answer").str.strip_chars() != "").then("answer")
        marked = marked.fill_null(identical(text, text.str.len_chars()))
    return rows.with_columns(marked.fill_null(False))


def _columns(scope: Study) -> list[Column]:
    header = scope.header
    first = observation_columns(scope.countries, scope.languages, text=False)
    columns = {column.name: column for column in first}
    question = name_parser(scope.questions, "questions", any_case=False)
    added = [
        Column("question", question, required=header.is_question_audit),
        Column("model_outcome", parsers.code(Outcome)),
        Column("check_chance", parsers.decimal(0, 1), default=1.0),
        Column("checked", parsers.BOOLEAN),
        *(
            Column(name(key), level_parser(criterion))
            for key, criterion in scope.criteria.items()
            for name in (level_column, model_level_column)
        ),
    ]
    if not header.is_question_audit:
        # Left out, each answer would pass for a person, and the interval would be too narrow.
        columns["participant"] = replace(columns["participant"], required=True)
        return [*columns.values(), *added]
    del columns["panel"], columns["country"]
    products = name_parser(scope.products, "products")
    entities = name_parser(scope.entities, "entities")
    return [
        *columns.values(),
        *added,
        Column("product", products, required=not header.product, default=header.product or None),
        Column("entity", entities, required=not header.entity, default=header.entity or None),
        Column("identical", parsers.BOOLEAN),
        Column("missing", parsers.BOOLEAN, default=False),
        Column("answer", parsers.TEXT),
    ]


def _refuse_wrong_chances(table: Table) -> None:
    unread = pl.col(ROW).is_in([fault.row for fault in table.faults if fault.row])
    sampled = SAMPLED & ~unread
    table.refuse(CHANCE < LEAST_CHANCE, "check_chance", N_("Give a chance above 0 and at most 1."))
    remedy = N_(
        "A chance under 1 needs the model’s label in model_outcome: PASS, ISSUE, CRITICAL or"
        " NO_ANSWER. Without one, a person must check the answer, and its chance is 1."
    )
    labelled = pl.col("model_outcome").is_in(SCORED).fill_null(False)
    table.refuse(sampled & ~labelled, "check_chance", remedy)
    remedy = N_("A chance under 1 needs yes or no here: was the answer drawn for a check?")
    table.refuse(sampled & pl.col("checked").is_null(), "checked", remedy)


def _refuse_too_few_checks(file: str, rows: pl.DataFrame) -> None:
    """Checks that were never done must not pass for checks that were never drawn."""
    checked, expected, variance = (
        rows.filter(SAMPLED)
        .select(pl.sum("checked"), CHANCE.sum(), variance=(CHANCE * (1 - CHANCE)).sum())
        .row(0)
    )
    if checked < expected - SHORTFALL * math.sqrt(variance):
        remedy = N_(
            "Of the rows with a chance under 1, %(checked)s are checked, but their chances call for"
            " about %(expected)s. Mark every drawn row as checked, even if it has no verdict yet."
        )
        told = Phrase(remedy, checked=Amount(checked), expected=Amount(round(expected)))
        raise BadInput(Fault(file, told, column="checked"))


def _refuse_overfull_cells(table: Table, judged: pl.DataFrame, scope: Study) -> None:
    sizes = judged.group_by(CELL).agg(pl.len(), pl.col(ROW).max())
    remedy = N_(
        "The same product, entity, wave and language have more answers to this question than the"
        " %(repeats)s that repeats allows. Raise repeats, or correct or remove the row."
    )
    for tag, most in sizes.group_by("language").agg(pl.max("len")).iter_rows():
        if most > (repeats := scope.repeats_in(tag)):
            full = sizes.filter(pl.col("language") == tag, pl.col("len") > repeats)
            last = pl.col(ROW).is_in(full[ROW].implode())
            table.refuse(last, "question", Phrase(remedy, repeats=repeats))
    table.accepted()


def _refuse_too_large(file: str, rows: pl.DataFrame, languages: int) -> None:
    """A few rows can call for very many cells, since each product has every question's."""
    products = rows.select(*LEAGUE, "product").unique().group_by(LEAGUE).len("products")
    pairs = rows.select(*LEAGUE, *PAIR).unique().group_by(LEAGUE).len("pairs")
    count = pl.col("products").cast(pl.Int64)
    cells, figures = (
        products.join(pairs, on=LEAGUE)
        .select(cells=(count * pl.col("pairs")).sum(), figures=(count * (count + languages)).sum())
        .row(0)
    )
    _refuse_beyond(file, N_("cells"), cells, limits.ROWS)
    _refuse_beyond(file, N_("language scores and comparisons"), figures, MOST_FIGURES)


def _refuse_beyond(file: str, what: str, count: int, limit: int) -> None:
    if count > limit:
        remedy = N_("These rows make %(count)s %(what)s, and the limit is %(limit)s. Split them.")
        told = Phrase(remedy, count=Amount(count), what=Phrase(what), limit=Amount(limit))
        raise BadInput(Fault(file, told))
