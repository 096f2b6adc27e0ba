"""Which answers look as if they came from a cache, so that their repeats count as one."""

import polars as pl

from panels.method.study import CELL

LONG_ANSWER = 200  # characters; two shorter answers may be alike by chance


def identical(text: pl.Expr, length: pl.Expr) -> pl.Expr:
    """For each row: all its cell's answers are the same, or two long ones are.

    `text` is the answer or an unsalted hash of it, and null where there is none.
    """
    all_alike = (text.count() > 1) & (text.drop_nulls().n_unique() == 1)
    long = text.filter(length >= LONG_ANSWER).drop_nulls()
    return (all_alike | (long.n_unique() < long.len())).over(CELL)
