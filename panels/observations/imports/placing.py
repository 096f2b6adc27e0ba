"""Which place of a question audit each row of a file fills. A place is filled once, for good."""

from collections import defaultdict
from typing import Any, NamedTuple

import polars as pl

from panels.audits.models import Product
from panels.core.database.bulk import look_up
from panels.fieldwork.models import Observation
from panels.fieldwork.questions import finding
from panels.fieldwork.questions.planned import CODE, Place
from panels.fieldwork.questions.storing import is_judged
from panels.judging.blinding import Visibility
from panels.observations.imports.observations import ObservationImport
from panels.tables.columns import ROW
from panels.tables.faults import MOST_FAULTS, N_, Phrase

CELL = Place._fields[:-1]
NAMING = ("wave", "question", "entity", "language", "prompt")
ASKED: dict[str, Any] = {
    **dict.fromkeys(["prompt_id", "entity_id", "repeats"], pl.Int64),
    **dict.fromkeys(["tag", "country", "wording"], pl.String),
    **dict.fromkeys(["is_judged", "reworded"], pl.Boolean),
}
PLACED: dict[str, Any] = {
    ROW: pl.Int64,
    "id": pl.String,
    "repeat": pl.Int64,
    "is_stored": pl.Boolean,
}
FULL = N_(
    "There are more answers than repeats. The design plans %(repeats)s for this product, question"
    " and language in this wave, and earlier rows or stored answers fill them. Remove the row."
)
TAKEN = N_("The answer %(id)s has this place, and keeps it even if it is invalid. Remove the row.")
TWICE = N_("Row %(row)s has this place too. Correct its repeat, or remove one of the two.")
UNREADABLE = N_(
    "A stored answer to this question is erased, or is hidden from you, so this row cannot be told"
    " from it. Give the row its repeat."
)
OWN_ID = N_("Ids of this form are kept for the audit’s own answers. Give a prefix on upload.")


class Row(NamedTuple):
    number: int
    code: str | None
    repeat: int | None
    repeats: int
    answer: str | None
    observed_at: Any
    participant: str | None


class Placing:
    def __init__(self, run: ObservationImport, visibility: Visibility) -> None:
        self.run, self.visibility = run, visibility
        self.plans = {wave.number: finding.plan_of(wave) for wave in run.waves.opened}
        self.refused: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        # Rows that were taken for a stored answer, where they might be another with its text.
        self.perhaps_further = 0

    def place(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows that have a place, with its columns. One that `is_stored` has the stored id."""
        rows = self._with_products(self._with_askings(rows))
        cells = defaultdict(list)
        columns = (*CELL, ROW, "id", *Row._fields[2:])
        stored = self._stored(rows)
        for batch in self.run.table.whole(rows):
            for values in batch.select(columns).iter_rows():
                cell, row = values[: len(CELL)], Row(*values[len(CELL) :])
                # An answer is kept in memory only where there is one to compare it with.
                cells[cell].append(row if cell in stored else row._replace(answer=None))
        compared = [
            code
            for cell, given in cells.items()
            if cell in stored and not all(row.repeat or row.code for row in given)
            for code in stored[cell].values()
        ]
        self.contents = self._contents(compared)
        placed = [one for cell in cells for one in self._fill(cell, cells[cell], stored[cell])]
        for (column, remedy), numbers in list(self.refused.items())[: MOST_FAULTS + 1]:
            self.run.refuse_rows(numbers, column, remedy)
        places = pl.DataFrame(placed, PLACED, orient="row").cast({ROW: rows[ROW].dtype})
        rows = rows.with_columns(own_id=pl.col("id").str.contains(f"^{CODE}$"))
        rows = rows.drop("id", "repeat").join(places, ROW, maintain_order="left")
        self.run.refuse_rows(
            rows.filter("own_id", ~pl.col("is_stored"))[ROW].to_list(), "id", OWN_ID
        )
        return rows

    def _with_askings(self, rows: pl.DataFrame) -> pl.DataFrame:
        found = []
        groups = rows.group_by(NAMING, maintain_order=True).agg(ROW)
        for at, (wave, question, entity, language, prompt, numbers) in enumerate(groups.rows()):
            if len(self.refused) > MOST_FAULTS:
                break
            try:
                one = self.plans[wave].asking(question, entity, language, prompt)
            except finding.Unplanned as error:
                self.refused[error.field, error.remedy] += numbers
                continue
            keys = (one.question.pk, one.entity and one.entity.pk, one.repeats)
            words = (one.language.tag, one.language.country, one.wording)
            reworded = bool(prompt) and not finding.is_worded(one, prompt)
            found.append((at, *keys, *words, is_judged(one), reworded))
        asked = pl.DataFrame(found, {"at": pl.UInt32, **ASKED}, orient="row")
        by_row = groups.select(ROW).with_row_index("at").join(asked, "at").explode(ROW).drop("at")
        return rows.join(by_row, ROW, maintain_order="left").with_columns(language="tag")

    def _with_products(self, rows: pl.DataFrame) -> pl.DataFrame:
        found = []
        for wave, name, numbers in rows.group_by("wave", "product").agg(ROW).rows():
            try:
                product = self.plans[wave].product(name)
            except finding.Unplanned as error:
                self.refused[error.field, error.remedy] += numbers
                continue
            if product.arrival == Product.Arrival.IMPORT:
                found.append((numbers, product.pk, product.name))
            else:
                self.refused["product", finding.arrives_otherwise(product)] += numbers
        schema = {ROW: pl.List(rows[ROW].dtype), "product_id": pl.Int64, "product": pl.String}
        products = pl.DataFrame(found, schema, orient="row").explode(ROW)  # type: ignore[arg-type]
        return rows.drop("product").join(products, ROW, maintain_order="left")

    def _stored(self, rows: pl.DataFrame) -> defaultdict[tuple[Any, ...], dict[int, str]]:
        """For each cell, the id at each repeat that is filled."""
        answers = Observation.objects.filter(
            product__in=rows["product_id"].unique().to_list(),
            wave__in=rows["wave"].unique().to_list(),
        )
        stored: defaultdict[tuple[Any, ...], dict[int, str]] = defaultdict(dict)
        for *cell, repeat, code in answers.order_by("repeat").values_list(*Place._fields, "code"):
            stored[tuple(cell)][repeat] = code
        return stored

    def _contents(self, codes: list[str]) -> dict[str, tuple[Any, ...]]:
        """What tells a cell's answers apart, for those whose text the actor may read."""
        readable = self.visibility.observations.filter(text__isnull=False)
        rows = readable.values_list("code", "text__answer", "observed_at", "participant__pseudonym")
        return {row[0]: row[1:] for row in look_up(rows, "code", pl.Series(codes, dtype=pl.String))}

    def _fill(
        self, cell: tuple[Any, ...], rows: list[Row], stored: dict[int, str]
    ) -> list[tuple[int, str, int, bool]]:
        """Rows that name their repeat come first, then those that are stored, then the new ones."""
        claimed: dict[int, Row] = {}
        for row in rows:
            if row.repeat and self._may_claim(row, row.repeat, claimed, stored):
                claimed[row.repeat] = row
        free = [n for n in range(rows[0].repeats, 0, -1) if n not in stored and n not in claimed]
        new = []
        for row in (row for row in rows if not row.repeat):
            same = (n for n in stored if n not in claimed and self._is_same(row, stored[n]))
            if repeat := next(same, None):
                claimed[repeat] = row
                self.perhaps_further += bool(free and not row.observed_at)
            else:
                new.append(row)
        for row in new:
            unread = [n for n in stored if n not in claimed and stored[n] not in self.contents]
            if unread and not row.code and free:
                self.refused["question", UNREADABLE].append(row.number)
            elif repeats := free or (None if row.code else unread):
                claimed[repeats.pop()] = row
            else:
                self.refused["question", Phrase(FULL, repeats=row.repeats)].append(row.number)
        return [
            (row.number, stored.get(n) or row.code or Place(*cell, n).code, n, n in stored)  # type: ignore[call-arg]
            for n, row in claimed.items()
        ]

    def _may_claim(
        self, row: Row, repeat: int, claimed: dict[int, Row], stored: dict[int, str]
    ) -> bool:
        if repeat > row.repeats:
            remedy = finding.beyond_repeats(row.repeats)
        elif repeat in claimed:
            remedy = Phrase(TWICE, row=claimed[repeat].number)
        elif repeat in stored and row.code:
            remedy = Phrase(TAKEN, id=stored[repeat])
        else:
            return True
        self.refused["repeat", remedy].append(row.number)
        return False

    def _is_same(self, row: Row, code: str) -> bool:
        """A row with an id of its own is another answer, whatever its text."""
        if row.code or code not in self.contents:
            return False
        answer, time, participant = self.contents[code]
        return (
            (row.answer or "") == answer
            and row.observed_at in (None, time)
            and row.participant in (None, participant)
        )
