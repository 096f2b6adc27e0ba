"""The rows of a table of facts, each checked by itself."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from django.core.exceptions import ValidationError

from panels.audits.models import Audit, ReferenceFact
from panels.audits.models.fact import MOST_FACTS
from panels.method.names import COUNTRY, LANGUAGE
from panels.method.study_format.registries import COUNTRY_ALIASES, LANGUAGE_ALIASES, language_column
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_, Amount, BadInput, Fault, Phrase, Unreadable, hinted, nearest
from panels.tables.reading import Table, check_table
from panels.tables.source import Source
from panels.tables.spelling import fold

DATES = ("valid_from", "valid_until", "as_of")
COLUMNS = (
    Column("fact", parsers.NAME, required=True, aliases=("statement", "olgu")),
    Column("source", parsers.NAME, required=True, aliases=("kaynak",)),
    Column("entity", parsers.NAME),
    Column("questions", parsers.NAME, aliases=("question", "prompts", "prompt")),
    *(Column(name, parsers.TIME) for name in DATES),
    Column("country", COUNTRY, aliases=COUNTRY_ALIASES),
    Column("language", LANGUAGE, aliases=LANGUAGE_ALIASES),
    Column("corrects", parsers.NAME),
)
LONGEST = {"fact": 2_000, "source": 500}
# A name may hold a separator itself, so the first that leaves only known names is the one.
SEPARATORS = (r"\Z", "\n", ";", r"\|", ",", r"\s", "[\n;|,]")
TOO_MANY = Phrase(N_("An audit has at most %(most)s facts."), most=Amount(MOST_FACTS))


class Row(NamedTuple):
    number: int
    fact: ReferenceFact
    entity: int | None  # as the row names it
    corrects: str | None


def read_rows(audit: Audit, source: Source | Path, **layout: Any) -> tuple[Table, list[Row]]:
    entities: dict[str, int | None] = dict(audit.entities.values_list("name", "pk"))
    entities = entities or {audit.entity: None}
    table = check_table(source, _columns(audit, entities), **layout)
    if table.rows.height > MOST_FACTS:
        raise BadInput(Fault(table.file, TOO_MANY))
    for column, most in LONGEST.items():
        remedy = Phrase(N_("Use at most %(most)s characters."), most=Amount(most))
        table.refuse(pl.col(column).str.len_chars() > most, column, remedy)
        table.refuse(pl.col(column).str.contains("\0"), column, N_("Remove the NUL character."))
    rows = []
    for cells in table.accepted().with_columns(pl.col(DATES).dt.date()).iter_rows(named=True):
        fact = ReferenceFact(
            audit=audit,
            statement=cells["fact"].replace("\r\n", "\n"),
            source=cells["source"],
            entity_id=entities.get(cells["entity"]),
            questions=cells["questions"] or [],
            country=cells["country"] or "",
            language=cells["language"] or "",
            **{name: cells[name] for name in DATES},
        )
        rows.append(Row(cells[ROW], fact, fact.entity_id, cells["corrects"]))
        try:
            fact.clean_dates()
        except ValidationError as error:
            refuse_invalid(table, rows[-1], error)
    return table, rows


def refuse(table: Table, row: Row, column: str, remedy: str) -> None:
    table.faults.append(Fault(table.file, remedy, row.number, table.headers.get(column, column)))


def refuse_invalid(table: Table, row: Row, error: ValidationError) -> None:
    for field, (message, *_) in getattr(error, "message_dict", {"": error.messages}).items():
        refuse(table, row, field if field in DATES else "fact", message)


def _columns(audit: Audit, entities: Collection[str]) -> list[Column]:
    """With parsers that know this audit's names."""
    entity = Names(entities, N_("This audit has no such entity."))
    question = Names(
        audit.prompt_set.values_list("name", flat=True),
        N_("This audit has no such question. Give short names, parted by semicolons."),
    )
    own = {
        "entity": parsers.each(pl.String(), entity.one),
        "questions": parsers.each(pl.List(pl.String()), question.several),
        "language": language_column(set(audit.language_set.values_list("tag", flat=True))).parser,
    }
    return [replace(column, parser=own.get(column.name, column.parser)) for column in COLUMNS]


class Names:
    """Finds a name as it is spelt, or else whatever its case and spacing."""

    def __init__(self, names: Iterable[str], remedy: str) -> None:
        self.names, self.remedy = list(names), remedy
        self.known = {fold(name): name for name in self.names} | {n: n for n in self.names}

    def find(self, text: str) -> str | None:
        return self.known.get(text) or self.known.get(fold(text))

    def one(self, text: str) -> str:
        if name := self.find(text):
            return name
        raise Unreadable(hinted(self.remedy, nearest(text, self.names)))

    def several(self, text: str) -> list[str]:
        for separator in SEPARATORS:
            parts = [part.strip() for part in re.split(separator, text) if part.strip()]
            if all(map(self.find, parts)):
                break
        return sorted(set(map(self.one, parts or [text])))
