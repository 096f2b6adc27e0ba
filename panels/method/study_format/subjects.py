"""The tables that format 2 added: questions, products, entities and criteria."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import polars as pl

from panels.method.study import NOT_APPLICABLE, Criterion, Question
from panels.method.study_format.header import LONGEST_TEXT
from panels.method.vocabulary import EntityRole, Outcome
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_, Phrase, Unreadable, hinted, nearest, quoted
from panels.tables.reading import check_table, read_table
from panels.tables.source import Source
from panels.tables.spelling import fold, key, normalize

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
MOST_CRITERIA = 20
MOST_LEVELS = 20
DOES_NOT_APPLY = {key(NOT_APPLICABLE), "doesnotapply", "na"}
# R and spreadsheets write these for a missing value, which must not become a pass.
MAY_BE_MISSING = ("NA", "#N/A")

QUESTION_COLUMNS = (
    Column("question", parsers.NAME, required=True, unique=True),
    Column("topic", parsers.NAME, default=""),
    Column("wording", default=""),
)
PRODUCT_COLUMNS = (
    Column("product", parsers.NAME, required=True, unique=True),
    Column("surface", default=""),
)
ENTITY_COLUMNS = (
    Column("entity", parsers.NAME, required=True, unique=True),
    Column("role", parsers.code(EntityRole)),
)
CRITERION_COLUMNS = (
    Column("criterion", parsers.NAME, required=True),
    Column("level", parsers.NAME, required=True),
    Column("fails", parsers.BOOLEAN, required=True),
    Column("name", default=""),
)


def read_questions(source: Source) -> dict[str, Question]:
    rows = read_table(source, QUESTION_COLUMNS).drop(ROW).iter_rows()
    return {name: Question(topic, wording) for name, topic, wording in rows}


def read_products(source: Source) -> dict[str, str]:
    return dict(read_table(source, PRODUCT_COLUMNS).drop(ROW).iter_rows())


def read_entities(source: Source) -> dict[str, str]:
    rows = read_table(source, ENTITY_COLUMNS).drop(ROW).iter_rows()
    return {name: role or "" for name, role in rows}


def read_criteria(source: Source) -> dict[str, Criterion]:
    table = check_table(source, CRITERION_COLUMNS)
    table.refuse_repeats("criterion", "level")
    criterion, row = pl.col("criterion"), pl.col(ROW)
    limit = Phrase(
        N_("A study has at most %(criteria)s criteria, each of at most %(levels)s levels."),
        criteria=MOST_CRITERIA,
        levels=MOST_LEVELS,
    )
    too_many = criterion.is_first_distinct().cum_sum() > MOST_CRITERIA
    table.refuse(too_many | (row.cum_count().over(criterion) > MOST_LEVELS), "criterion", limit)
    scales: dict[str, dict[str, bool]] = defaultdict(dict)
    names: dict[str, str] = {}
    for at, name, level, fails, title in table.accepted().iter_rows():
        if any(key(name) == key(other) for other in scales.keys() - {name}):
            remedy = N_("Another criterion is spelt almost the same. Spell them alike, or apart.")
            table.refuse(row == at, "criterion", remedy)
        if key(level) not in DOES_NOT_APPLY:
            scales[name][level] = fails
        elif fails:
            table.refuse(row == at, "fails", N_("A criterion that does not apply cannot fail."))
        names[name] = names.get(name) or title
    table.accepted()
    return {name: Criterion(scales[name], title) for name, title in names.items()}


def name_parser(registry: Collection[str], table: str, *, any_case: bool = True) -> parsers.Parser:
    """A question, product or entity: any name, or one of its table where the study has that."""
    known = _unambiguous({name: fold(name) for name in registry})
    absent = Phrase(
        N_("This is not in the table %(table)s. Add it there, or correct it."), table=table
    )
    unfit = Phrase(
        N_("Give a name of at most %(limit)s characters, with no tab or control character."),
        limit=LONGEST_TEXT,
    )
    twice = N_("Other rows spell this %(other)s. Spell it one way, or it would count as two.")

    def reader(values: Sequence[str]) -> parsers.Read:
        spellings: dict[str, str] = {}

        def read(text: str) -> str:
            name = normalize("NFC", text)
            if registry:
                if found := name if name in registry else known.get(fold(name)):
                    return found
                raise Unreadable(hinted(absent, (hint := nearest(name, registry)) and quoted(hint)))
            if len(name) > LONGEST_TEXT or CONTROL.search(name):
                raise Unreadable(unfit)
            if any_case and (other := spellings.setdefault(fold(name), name)) != name:
                raise Unreadable(Phrase(twice, other=quoted(other)))
            return name

        return read

    return parsers.Parser(pl.Categorical(), reader)


def level_parser(criterion: Criterion) -> parsers.Parser:
    """UNKNOWN, like an empty cell, is no level."""
    known: dict[str, str | None] = {key(Outcome.UNKNOWN): None}
    known |= dict.fromkeys(DOES_NOT_APPLY, NOT_APPLICABLE)
    known |= _unambiguous({level: key(level) for level in criterion.fails})
    codes = ", ".join([*map(quoted, criterion.fails), NOT_APPLICABLE])

    def read(text: str) -> str | None:
        if (level := normalize("NFC", text)) in criterion.fails:
            return level
        if (whole := level.removesuffix(".0")) in criterion.fails:
            return whole  # as pandas writes a column with an empty cell
        if key(text) not in known or text.upper() in MAY_BE_MISSING:
            raise Unreadable(Phrase(N_("Use one of %(codes)s."), codes=codes))
        return known[key(text)]

    return parsers.each(pl.Categorical(), read)


def _unambiguous(loose: Mapping[str, str]) -> dict[str, str]:
    """From a loose spelling to the one name that has it."""
    uses = Counter(loose.values())
    return {spelling: name for name, spelling in loose.items() if uses[spelling] == 1}
