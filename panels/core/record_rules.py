"""A rule about one record, written once for its page, its endpoint and its import.

The rules themselves are in `panels.fieldwork.record_rules` and `panels.judging.record_rules`.
They apply to new input only: a study or a bundle is read by the rules of its format.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from panels.tables.columns import ROW
from panels.tables.faults import MOST_FAULTS, N_, Amount, Phrase, translated


class Rule(NamedTuple):
    """`broken` is given the values of `fields`. A fault is shown at the first of them.

    Where the remedy has placeholders, `broken` returns a dictionary of what fills them.
    """

    fields: tuple[str, ...]
    broken: Callable[..., object]
    remedy: str

    def fault(self, values: Iterable[Any]) -> str | None:
        if not (found := self.broken(*values)):
            return None
        return Phrase(self.remedy, **found) if isinstance(found, dict) else self.remedy


def text_rules(field: str, longest: int) -> tuple[Rule, Rule]:
    too_long = Phrase(N_("This is longer than %(limit)s characters."), limit=Amount(longest))
    null = N_("This holds a null character. Copy it again.")
    return (
        Rule((field,), lambda text: text and len(text) > longest, too_long),
        Rule((field,), lambda text: text and "\0" in text, null),
    )


def faults_of(rules: Sequence[Rule], record: Mapping[str, Any]) -> dict[str, str]:
    """The first fault of each field of one record."""
    faults: dict[str, str] = {}
    for rule in rules:
        if fault := rule.fault(record[name] for name in rule.fields):
            faults.setdefault(rule.fields[0], translated(fault, gettext, intcomma))
    return faults


def enforce(rules: Sequence[Rule], record: Mapping[str, Any]) -> None:
    if faults := faults_of(rules, record):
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
            if not broken:
                continue
            by_fault = defaultdict(list)
            for at, row in zip(broken, values[broken].iter_rows(), strict=True):
                by_fault[rule.fault(row) or rule.remedy].append(at)
            for fault, same in islice(by_fault.items(), MOST_FAULTS + 1):
                yield rule._replace(remedy=fault), distinct[ROW].gather(same).explode().to_list()
