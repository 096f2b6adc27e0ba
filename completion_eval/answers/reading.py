"""From tables of labelled answers to settings that share one set of questions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

import polars as pl

from completion_eval.answers.vocabulary import (
    ANSWERED,
    COLUMNS,
    CORRECT,
    QUESTION,
    WRONG,
    Answers,
    Finisher,
    Result,
)
from completion_eval.cautions import Caution, raised
from panels.method.names import COUNTRY, LANGUAGE
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import MOST_FAULTS, N_, BadInput, Fault, Phrase, quoted
from panels.tables.reading import ColumnsMissing, Table, check_table
from panels.tables.source import Source
from panels.tables.spelling import normalize

MOST_SETTINGS = 100
OTHER_OUTCOMES = {
    "incorrect": Result.WRONG,
    **dict.fromkeys(("not attempted", "abstained", "refused", "no answer"), Result.UNANSWERED),
}
OTHER_FINISHERS = {"human": Finisher.PERSON, "none": Finisher.NOBODY}
EXPECTED = (
    Column("question", parsers.NAME, aliases=("question_id", "id")),
    Column("outcome", parsers.code(Result, OTHER_OUTCOMES), required=True),
    Column("setting", parsers.NAME),
    Column("confidence", parsers.decimal()),
    Column("language", LANGUAGE),
    Column("country", COUNTRY),
    Column("completed_by", parsers.code(Finisher, OTHER_FINISHERS)),
    Column("critical", parsers.BOOLEAN),
    Column("should_refuse", parsers.BOOLEAN, default=False),
)


@dataclass(frozen=True)
class AnswersFile:
    source: Source | Path
    mapping: Mapping[str, str | None] = field(default_factory=dict)  # our name: the file's header
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # column: label: meaning
    number_rows: bool = False  # tell rows apart by order, where questions repeat or have no column
    setting: str = ""  # for a file with no such column; its own name by default


def read_answers(*files: AnswersFile | Source | Path) -> Answers:
    parts, faults = [], []
    for file in files:
        try:
            parts.append(read_file(file if isinstance(file, AnswersFile) else AnswersFile(file)))
        except BadInput as error:
            faults += error.faults
    if faults:
        raise BadInput(faults)
    return combine(parts)


def combine(parts: Sequence[pl.DataFrame]) -> Answers:
    """Join what `read_file` gave, once it is clear that the settings share their questions."""
    rows = pl.concat(part.with_columns(part=number) for number, part in enumerate(parts))
    if faults := _unusable_settings(rows) or _unshared_questions(rows):
        raise BadInput(faults)
    unpaired = int(rows["numbered"].sum()) if rows["setting"].n_unique() > 1 else 0
    return Answers(rows.select(*COLUMNS, times=1), raised({Caution.NUMBERED: unpaired}))


def read_file(file: AnswersFile) -> pl.DataFrame:
    try:
        table = check_table(file.source, EXPECTED, mapping=file.mapping, values=file.values)
    except ColumnsMissing as error:
        if not {"query", "candidates"} <= set(error.header):
            raise
        remedy = N_(
            "This file holds completions, not answers. Add it to an evaluation of completions,"
            " or use `geo1000 eval completions`."
        )
        raise BadInput(Fault(error.faults[0].file, remedy)) from None
    if table.rows.is_empty():
        table.faults.append(Fault(table.file, N_("This has no rows below its header.")))
    _identify(table, file)
    _settle_severity(table)
    answers = ANSWERED & ~pl.col("should_refuse")
    table.refuse(
        CORRECT & pl.col("should_refuse"),
        "outcome",
        N_(
            "This question should be refused. Write refused if it was, or wrong if it was answered."
        ),
    )
    if not table.faults:  # An unreadable confidence is not also a missing one.
        confident = pl.col("confidence").is_not_null()
        table.refuse(
            answers & ~confident & (answers & confident).any().over("setting"),
            "confidence",
            N_("This answer has no confidence. Give one for all of a setting's answers, or none."),
        )
    return (
        table.accepted()
        .cast(COLUMNS)
        .select(
            *COLUMNS, ROW, file=pl.lit(table.file), numbered=pl.lit("question" not in table.headers)
        )
    )


def stem(file: str) -> str:
    """Keeps the dots of a name such as claude-3.5."""
    name = PurePath(file).name
    return re.sub(r"(?i)(\.(csv|tsv|txt|xlsx|jsonl))?(\.gz)?$", "", name) or name


def _identify(table: Table, file: AnswersFile) -> None:
    """Give each row its setting and a question of its own."""
    for name in ("question", "setting"):
        if name in table.headers:
            table.refuse(pl.col(name).is_null(), name, N_("This cell is empty. Fill it in."))
    question, named = pl.col("question"), normalize("NFC", file.setting or stem(table.file))
    table.rows = table.rows.with_columns(pl.col("setting").fill_null(named))
    key = ["setting", *QUESTION]
    repeat = pl.int_range(1, pl.len() + 1).over(key)
    if file.number_rows and "question" in table.headers:
        numbered = pl.when(repeat > 1).then(pl.format("{} #{}", question, repeat))
        table.rows = table.rows.with_columns(question=numbered.otherwise(question))
    elif file.number_rows:
        table.rows = table.rows.with_columns(question=repeat.cast(pl.String))
    elif "question" not in table.headers:
        remedy = N_(
            "This column is missing. Choose the column that names each question, or number "
            "the rows. On the command line, use --column or --number-rows."
        )
        table.faults.append(Fault(table.file, remedy, column="question"))
    else:
        remedy = N_(
            "This question is already in row %(row)s. Remove one of the two, or number "
            "the rows to keep both. On the command line, use --number-rows."
        )
        repeats = table.rows.drop_nulls("question").with_columns(first=pl.first(ROW).over(key))
        table.faults += [
            Fault(table.file, Phrase(remedy, row=first), row, table.headers["question"], text)
            for row, first, text in repeats.filter(pl.col(ROW) != pl.col("first"))
            .select(ROW, "first", "question")
            .head(MOST_FAULTS + 1)
            .rows()
        ]


def _settle_severity(table: Table) -> None:
    """Severity comes from a `critical` column or outcome. With neither, it is not known."""
    outcome = pl.col("outcome").cast(pl.String)
    labelled = outcome == Result.CRITICAL.value
    known = pl.lit("critical" in table.headers) | labelled.any()
    table.rows = table.rows.with_columns(
        outcome.replace(Result.CRITICAL.value, Result.WRONG.value),
        critical=pl.when(known).then(labelled | pl.col("critical").fill_null(False)),
    )
    table.refuse(
        pl.col("critical") & ~WRONG, "critical", N_("Only a wrong answer can be Critical.")
    )


def _unusable_settings(rows: pl.DataFrame) -> list[Fault]:
    settings = rows.unique(["part", "setting"], keep="first", maintain_order=True)
    if settings.height > MOST_SETTINGS:
        remedy = N_("There are more than %(limit)s settings. Check which column names them.")
        return [Fault(settings["file"][-1], Phrase(remedy, limit=MOST_SETTINGS), column="setting")]
    remedy = N_("Another file has a setting of this name. Rename one of the two.")
    return [
        Fault(again["file"], remedy, again[ROW], "setting", again["setting"])
        for again in settings.filter(~pl.col("setting").is_first_distinct()).iter_rows(named=True)
    ]


def _unshared_questions(rows: pl.DataFrame) -> list[Fault]:
    settings = rows["setting"].unique(maintain_order=True).to_list()
    unshared = (
        rows.group_by(QUESTION, maintain_order=True)
        .agg("setting", pl.first("file", ROW), groups=pl.n_unique("should_refuse"))
        .filter((pl.col("setting").list.len() < len(settings)) | (pl.col("groups") > 1))
    )
    absent = N_("This question is missing from %(settings)s. Add it there, if only as unanswered.")
    disputed = N_("The settings disagree on whether this question should be refused.")
    faults = []
    for question in unshared.head(MOST_FAULTS + 1).iter_rows(named=True):
        lacking = [quoted(name) for name in settings if name not in question["setting"]]
        remedy = Phrase(absent, settings=", ".join(lacking)) if lacking else disputed
        faults.append(
            Fault(question["file"], remedy, question[ROW], "question", question["question"])
        )
    return faults
