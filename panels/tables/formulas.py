"""The apostrophe that keeps a spreadsheet from running a CSV's text.

It comes off again only in rows that say they have it, so a person's own apostrophe stays.
"""

import re

import polars as pl

GUARDED = "formulas_guarded"
YES = "yes"
# What a spreadsheet would take for a formula, or what looks guarded already.
FORMULA = r"'*[=+\-@\t\r]"
STARTS_FORMULA = re.compile(FORMULA)
TEXTS = pl.col(pl.String)


def needs_guard(cell: object) -> bool:
    return isinstance(cell, str) and STARTS_FORMULA.match(cell) is not None


def any_needs_guard(rows: pl.DataFrame) -> bool:
    return any(texts.str.contains(f"^{FORMULA}").any() for texts in rows.select(TEXTS))


def with_guard(texts: pl.Expr) -> pl.Expr:
    return texts.str.replace(f"^({FORMULA})", "'$1")


def guarded(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(with_guard(TEXTS), pl.lit(YES).alias(GUARDED))


def unguarded(rows: pl.DataFrame) -> pl.DataFrame:
    marked = pl.col(GUARDED).str.strip_chars().str.to_lowercase() == YES
    bare = (
        pl.when(marked).then(texts.str.replace(f"^'({FORMULA})", "$1")).otherwise(texts)
        for texts in rows.select(TEXTS)
        if texts.str.starts_with("'").any()
    )
    return rows.with_columns(bare).drop(GUARDED)
