"""Labels that a model made elsewhere. The first label of an answer is final."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl
from django.urls import reverse
from django.utils.translation import gettext as _

from panels.core.database.bulk import look_up
from panels.core.errors import Refused
from panels.core.models import Job
from panels.judging.blinding import Visibility, visible_labels
from panels.judging.facts import NO_SUCH_FACT, OCCASION, FactFinder, Occasion
from panels.judging.labels.reading import record_reading
from panels.judging.labels.storing import (
    LONGEST_QUOTE,
    NewLabel,
    labellable,
    require_assisted,
    store_labels,
)
from panels.judging.models import Label
from panels.method.study import model_level_column
from panels.method.vocabulary import ErrorKind, Outcome
from panels.observations.imports.base import BATCH, RecordImport
from panels.observations.imports.levels import gather_levels, with_level_columns
from panels.tables import parsers
from panels.tables.batches import batched
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_
from panels.tables.reading import Table, check_table

UNOPENED = N_("This answer has a label that you have not opened. Open it, or remove the row.")


class LabelImport(RecordImport):
    columns = (
        Column("observation", required=True, aliases=("id", "answer id", "observation id")),
        Column("model_outcome", parsers.code(Outcome), required=True, aliases=("label", "outcome")),
        Column("error", parsers.code(ErrorKind)),
        *(Column(name, parsers.TEXT) for name in ("fact", "quote", "gloss")),
    )
    ledger_kind = "labels.imported"
    fills = (Label,)
    rules = ()

    def own_columns(self) -> Sequence[Column]:
        rubric = self.audit.rubric
        return with_level_columns(self.columns, rubric, model_level_column, required=True)

    def read(self) -> Table:
        require_assisted(self.audit)
        if not self.audit.label_model:
            raise Refused(_("This audit’s own judge model labels its answers."))
        table = check_table(self.source, self.own_columns(), **self.layout)
        gather_levels(table, self.audit.rubric, model_level_column)
        self.tidy(table, dict.fromkeys(("quote", "gloss"), LONGEST_QUOTE), ("observation",))
        remedy = N_("An access failure is recorded with the observation, and is not rated.")
        table.refuse(pl.col("model_outcome") == Outcome.ACCESS_FAILURE, "model_outcome", remedy)
        table.refuse_repeats("observation")
        return table

    def admit(self, visibility: Visibility) -> None:
        rows = self.table.rows.drop_nulls(["observation", "model_outcome"])
        stored = labellable(self.audit).filter(text__isnull=False)
        fields = ("code", "pk", "wave", "label__outcome", "label__levels", *OCCASION)
        found = look_up(stored.values_list(*fields), "code", rows["observation"])
        answers = {code: rest for code, *rest in found}
        drawn, facts = set(self.audit.draws.values_list("wave", flat=True)), FactFinder(self.audit)
        self.labels: dict[int, list[NewLabel]] = defaultdict(list)
        self.languages_read: set[tuple[int, str]] = set()
        refused, fresh, unmatched = defaultdict(list), [], []
        # Whether a row repeats a stored label would tell that label to someone who may not see it.
        opened = set(visible_labels(self.actor, self.audit).values_list("pk", flat=True))
        for row in rows.iter_rows(named=True):
            key, wave, outcome, levels, *where = answers.get(
                row["observation"], (None, 0, None, "")
            )
            earlier = None if outcome is None else (outcome, levels)
            given = (row["model_outcome"], row["levels"] or "")
            hidden = UNOPENED if earlier and key not in opened else None
            if remedy := hidden or _obstacle(key, earlier, given, is_drawn=wave in drawn):
                refused[remedy].append(row[ROW])
                continue
            occasion = Occasion(*where)
            self.languages_read.add((wave, occasion.language))
            if earlier is None:
                words = {name: row[name] or "" for name in ("error", "quote", "gloss", "levels")}
                fact = facts.find(row["fact"], occasion)
                if row["fact"] and not fact:
                    unmatched.append(row[ROW])
                self.labels[wave].append(NewLabel(key, row["model_outcome"], fact=fact, **words))
                fresh.append(row[ROW])
        self.new = rows.filter(pl.col(ROW).is_in(fresh))
        for remedy, numbers in refused.items():
            self.refuse_rows(numbers, "observation", remedy)
        self.refuse_rows(unmatched, "fact", NO_SUCH_FACT)

    def notes(self) -> Iterable[tuple[str, int]]:
        return ()

    def remarks(self) -> list[str]:
        return [_("Whoever imports labels has read them, and so gets none of their checks.")]

    def store(self, job: Job) -> dict[str, Any]:
        for wave, labels in sorted(self.labels.items()):
            for batch in batched(labels, BATCH):
                store_labels(self.audit, wave, batch, actor=self.actor)
        record_reading(self.audit, self.languages_read, self.actor)
        return {}

    def apply(self, job: Job) -> dict[str, Any]:
        return super().apply(job) | {"url": reverse("labels:latest", args=[self.audit.slug])}


def _obstacle(key: int | None, earlier: object, given: object, *, is_drawn: bool) -> str | None:
    if key is None:
        return N_("No answer that takes a label has this id. Correct it, or remove the row.")
    if earlier not in (None, given):
        return N_("This answer has another label, and the first is final. Remove the row.")
    if earlier is None and is_drawn:
        return N_("The checks of this answer’s wave are drawn, so it takes no more labels.")
    return None
