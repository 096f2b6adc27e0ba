"""Questions as a table, with a row for each wording."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl
from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse

from panels.audits.models import Audit
from panels.audits.questions import wordings
from panels.audits.questions.size import require_at_most
from panels.audits.questions.wordings import Question
from panels.core.downloads import table_download
from panels.method.names import LANGUAGE
from panels.method.study_format.registries import LANGUAGE_ALIASES, language_column
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_, BadInput, Fault, Phrase
from panels.tables.reading import Table, check_table
from panels.tables.source import Source
from panels.tables.spelling import fold

COLUMNS = (
    Column("question", parsers.NAME, required=True, aliases=("question id", "short name", "id")),
    Column("language", LANGUAGE, aliases=LANGUAGE_ALIASES),
    Column("wording", required=True, may_be_empty=True, aliases=("prompt", "text", "metin")),
    Column("topic", parsers.NAME, aliases=("category", "konu")),
    Column("entity", parsers.NAME),
    Column("open", parsers.BOOLEAN),
)
DIFFERS = N_("Row %(row)s says otherwise for the same question. Correct one of the two.")

Row = Mapping[str, Any]


@dataclass(frozen=True)
class QuestionTable:
    questions: list[Question]
    # Rows that word a question otherwise than most of its rows do: row, question and wording.
    outvoted: list[tuple[int, str, str]]


def read_questions(
    source: Source | Path,
    languages: Collection[str],
    entities: Sequence[str],
    stored: Mapping[str, Question] | None = None,
    **layout: Any,
) -> QuestionTable:
    """`languages` are tags, `entities` names, and `stored` is from `questions_of`.

    Rows may repeat, as in a table of answers. With one language, its column may be left out.
    """
    language = language_column(languages)
    if len(languages) == 1:
        language = replace(language, required=False, default=min(languages))
    columns = [language if column.name == "language" else column for column in COLUMNS]
    table = check_table(source, columns, **layout)
    by_question: dict[str, list[Row]] = defaultdict(list)
    for row in _distinct_rows(table):
        by_question[fold(row["question"])].append(row)
    read = QuestionTable([], [])
    for key, rows in by_question.items():
        question, outvoted = _read_question(table, rows, (stored or {}).get(key), entities)
        read.questions.append(question)
        read.outvoted.extend((row[ROW], row["question"], row["wording"]) for row in outvoted)
    table.accepted()
    return read


def export_questions(audit: Audit, extension: str) -> StreamingHttpResponse:
    """Also with a row for each wording that is still to be written."""
    tags = list(audit.language_set.values_list("tag", flat=True))
    rows = (
        (q.name, tag, q.wordings.get(tag, ""), q.topic, q.entity, "yes" if q.is_open else "no")
        for q in wordings.questions_of(audit).values()
        for tag in tags
    )
    return table_download("questions", extension, [column.name for column in COLUMNS], rows)


def _distinct_rows(table: Table) -> Iterator[Row]:
    tidy = pl.col("wording").str.replace_all("\r\n", "\n").str.strip_chars().replace("", None)
    rows = table.accepted().with_columns(tidy)
    worded = rows.drop_nulls("wording")
    if worded.is_empty():
        raise BadInput(Fault(table.file, N_("This table holds no wording.")))
    try:
        require_at_most("questions", rows["question"].n_unique())
        require_at_most("wordings", worded.n_unique(["question", "language"]))
    except ValidationError as error:
        raise BadInput(Fault(table.file, error.messages[0])) from None
    alike = rows.group_by([column.name for column in COLUMNS], maintain_order=True)
    return alike.agg(pl.first(ROW), times=pl.len()).iter_rows(named=True)


def _read_question(
    table: Table, rows: list[Row], stored: Question | None, entities: Sequence[str]
) -> tuple[Question, list[Row]]:
    """With the rows that were outvoted."""
    stated = _stated(table, rows)
    chosen, outvoted = _commonest_wordings(table, rows)
    values = {column: row[column] for column, row in stated.items()}
    question = Question(
        rows[0]["question"],
        {tag: row["wording"] for tag, row in chosen.items()},
        values.get("topic", ""),
        values.get("entity", ""),
        values.get("open"),
    )
    whole = wordings.settled(question, stored, entities)
    if not whole.wordings:
        _refuse(table, rows[0], "question", N_("Word it in at least one language."))
    for column, tag, remedy in wordings.faults_of(whole, entities):
        _refuse(table, chosen.get(tag) or stated.get(column, rows[0]), column, remedy)
    return question, outvoted


def _stated(table: Table, rows: list[Row]) -> dict[str, Row]:
    """For each column that holds for a whole question, the first row that fills it."""
    stated: dict[str, Row] = {}
    for row in rows:
        for column in ("topic", "entity", "open"):
            first = None if row[column] is None else stated.setdefault(column, row)
            if first and fold(str(first[column])) != fold(str(row[column])):
                _refuse(table, row, column, Phrase(DIFFERS, row=first[ROW]))
    return stated


def _commonest_wordings(table: Table, rows: list[Row]) -> tuple[dict[str, Row], list[Row]]:
    """By language, the row whose wording more than half of the rows have; and those outvoted."""
    by_language: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row["wording"]:
            by_language[row["language"]].append(row)
    chosen, outvoted = {}, []
    for tag, worded in by_language.items():
        votes: Counter[str] = Counter()
        for row in worded:
            votes[row["wording"]] += row["times"]
        ((commonest, most),) = votes.most_common(1)
        chosen[tag] = next(row for row in worded if row["wording"] == commonest)
        for row in (row for row in worded if row["wording"] != commonest):
            if 2 * most > votes.total():
                outvoted.append(row)
            else:
                _refuse(table, row, "wording", Phrase(DIFFERS, row=chosen[tag][ROW]))
    return chosen, outvoted


def _refuse(table: Table, row: Row, column: str, remedy: str) -> None:
    value = row[column] if isinstance(row[column], str) else None
    table.faults.append(
        Fault(table.file, remedy, row[ROW], table.headers.get(column, column), value)
    )
