"""A rule about one record, written once for its page, its endpoint and its import.

The rules themselves are in `panels.fieldwork.record_rules` and `panels.judging.record_rules`.
They apply to new input only: a study or a bundle is read by the rules of its format.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from panels.tables.columns import ROW
from panels.tables.faults import N_, Amount, Phrase, translated


class Rule(NamedTuple):
    """`broken` is given the values of `fields`. A fault is shown at the first of them."""

    fields: tuple[str, ...]
    broken: Callable[..., object]
    remedy: str


def text_rules(field: str, longest: int) -> tuple[Rule, Rule]:
    too_long = Phrase(N_("This is longer than %(limit)s characters."), limit=Amount(longest))
    null = N_("This holds a null character. Copy it again.")
    return (
        Rule((field,), lambda text: text and len(text) > longest, too_long),
        Rule((field,), lambda text: text and "\0" in text, null),
    )


def enforce(rules: Sequence[Rule], record: Mapping[str, Any]) -> None:
    """Refuse one record, with the first fault of each field."""
    faults: dict[str, str] = {}
    for fields, broken, remedy in rules:
        if broken(*(record[name] for name in fields)):
            faults.setdefault(fields[0], translated(remedy, gettext, intcomma))
    if faults:
        raise ValidationError(faults)


def breaches(rules: Sequence[Rule], rows: pl.DataFrame) -> Iterator[tuple[Rule, list[int]]]:
    """Each rule with the numbers of the rows that break it. An empty cell is None.

    A rule is asked once for each distinct value, so codes cost nothing however long the file.
    """
    for fields, related in groupby(rules, lambda rule: rule.fields):
        distinct = rows.group_by(fields).agg(ROW)
        values = distinct.select(fields)
        for rule in related:
            broken = [at for at, row in enumerate(values.iter_rows()) if rule.broken(*row)]
            if broken:
                yield rule, distinct[ROW].gather(broken).explode().to_list()
