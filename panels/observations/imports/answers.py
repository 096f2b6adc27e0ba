"""Which rows of a file of answers a question audit takes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from panels.audits.design.askings import askings
from panels.audits.models import Audit
from panels.audits.models.audit import MOST_REPEATS
from panels.core.models import Job
from panels.fieldwork.questions.finding import Names
from panels.judging.blinding import Visibility
from panels.method.study_format.registries import language_column
from panels.observations.imports.base import JUDGED, VALID
from panels.observations.imports.observations import FORM_COLUMNS, ObservationImport
from panels.observations.imports.placing import Placing
from panels.observations.imports.repeats import compare_with_stored
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_, BadInput, Fault, Phrase, Unreadable
from panels.tables.reading import Table, check_table
from panels.tables.spelling import fold

ALIASES = {
    "answer": ("response", "output"),
    "prompt": ("wording", "question text"),
    "outcome": ("verdict",),
    "id": ("answer id", "observation id"),
    "participant": ("asked by", "participant id"),
}
AS_IN_OBSERVATIONS = (
    *("language", "prompt", "answer", "outcome", "error", "drift", "wave", "id", "participant"),
    *("observed_at", "links", "model_label", "plan", "invalid", "tags"),
)
NAMED = ("question", "product", "entity", "language")
ROWS_COMPARED_WITH_EARLIER_WAVES = 20
HIDDEN = N_("An answer here is stored already, and you may not see it yet. Remove the row.")
FILLED = N_(
    "An answer is stored here already, with other content under %(columns)s. It keeps its place,"
    " even if it is invalid, since asking again would hide failures. Remove the row."
)


class AnswerImport(ObservationImport):
    columns = (
        Column("question", aliases=("question id", "question key")),
        Column("product", aliases=("assistant", "model")),
        Column("entity", aliases=("brand", "company")),
        Column("repeat", parsers.whole_number(1, MOST_REPEATS)),
        *(
            replace(column, required=False, aliases=ALIASES.get(column.name, column.aliases))
            for column in map(FORM_COLUMNS.__getitem__, AS_IN_OBSERVATIONS)
        ),
    )
    unjudged = pl.col("awaits_judges")
    before_the_freeze = N_("Observed before the freeze: %(count)s.")

    def own_columns(self) -> Sequence[Column]:
        audit = self.audit
        tags = set(audit.language_set.values_list("tag", flat=True))
        read = {
            "question": parsers.each(pl.String(), self._read_question),
            "product": _one_of(audit.products.all(), N_("The design has no such product.")),
            "entity": _one_of(audit.entities.all(), N_("The design has no such entity.")),
            "language": language_column(tags).parser,
        }
        columns = super().own_columns()
        return [replace(one, parser=read.get(one.name, one.parser)) for one in columns]

    def read_rows(self) -> Table:
        table = check_table(self.source, self.own_columns(), aside="answer", **self.layout)
        if not {"answer", "outcome"} & set(table.headers):
            remedy = N_("No column holds the answers or their outcomes. Choose one, or name it so.")
            raise BadInput(Fault(table.file, remedy, column="answer"))
        is_key = pl.col("question").is_in(self._questions.names)
        table.rows = table.rows.with_columns(pl.col(*NAMED).cast(pl.String)).with_columns(
            *(
                pl.coalesce(name, pl.lit(self.options.get(f"default_{name}") or None, pl.String))
                for name in ("product", "language")
            ),
            question=pl.when(is_key).then("question"),
            prompt=pl.coalesce(
                pl.when(pl.col("prompt").str.contains(r"\S")).then("prompt"),
                pl.when(~is_key).then("question"),
            ),
        )
        return table

    def admit(self, visibility: Visibility) -> None:
        unread = {fault.row for fault in self.table.faults if fault.row}
        rows = self.table.rows.filter(~pl.col(ROW).is_in(unread))
        self.new = rows.filter(~pl.col("id").is_in(self._stored(rows, visibility)).fill_null(False))
        self.waves.fill()
        self.placing = Placing(self, visibility)
        placed = self.placing.place(self.new)
        self._stored(placed.filter("is_stored"), visibility)
        self.new = placed.filter(~pl.col("is_stored"))
        self.admit_records()
        remedy = N_("No judge reads this question or language, so it takes no outcome.")
        self.refuse_new(JUDGED & ~pl.col("is_judged"), "outcome", remedy)
        if not self.options.get("other_wordings"):
            self._refuse_other_wordings()
        self.new = self.new.with_columns(prompt=pl.coalesce("prompt", "wording"))
        self.queue_or_hold(pl.col("is_judged"), sampled=pl.lit(True))

    def remarks(self) -> list[str]:
        remarks = super().remarks()
        if "answer" not in self.table.headers:
            remarks.append(_("The file has no column of answers, so no text is stored."))
        if self.placing.perhaps_further:
            sentence = _(
                "Skipped because the same text is stored, though a repeat is free: %(count)s."
                " If these are further answers, give each row its repeat."
            )
            remarks.append(sentence % {"count": intcomma(self.placing.perhaps_further)})
        if number := self._wave_of_the_same_answers():
            sentence = _(
                "The first answers are word for word those of wave %(number)s."
                " Check that this is not that wave’s file."
            )
            remarks.append(sentence % {"number": number})
        return remarks

    def notes(self) -> Iterable[tuple[str, int]]:
        yield from super().notes()
        yield _("In another wording than the design’s: %(count)s."), self.count(pl.col("reworded"))

    def lists(self) -> dict[str, list[str]]:
        counts = sorted(self.new.group_by("product").len().iter_rows())
        return {_("Answers by product"): [f"{name}: {intcomma(n)}" for name, n in counts]}

    def store(self, job: Job) -> dict[str, object]:
        return super().store(job) | {"other_wordings": self.count(pl.col("reworded"))}

    @cached_property
    def _questions(self) -> Names:
        return Names(self.audit.prompt_set.values_list("name", flat=True))

    @cached_property
    def _wordings(self) -> set[str]:
        last = self.audit.wave_set.count()
        return {fold(asking.wording) for asking in askings(self.audit, last)}

    def _read_question(self, text: str) -> str:
        """A key, or else a wording, which `read_rows` moves to the column of prompts."""
        if key := self._questions.get(text):
            return key
        if fold(text) in self._wordings:
            return text
        remedy = N_("The design has no question with this key or wording.")
        raise Unreadable(self._questions.hinted(remedy, text))

    def _stored(self, rows: pl.DataFrame, visibility: Visibility) -> list[str]:
        known, unlike = compare_with_stored(self.table, rows, visibility)
        for columns, numbers in unlike.items():
            headers = ", ".join(self.table.headers.get(name, name) for name in columns)
            remedy = Phrase(FILLED, columns=headers) if columns else HIDDEN
            self.refuse_rows(numbers, "question", remedy)
        return known

    def _refuse_other_wordings(self) -> None:
        remedy = N_(
            "This is not the design’s wording of the question. Correct it, give the row the"
            " invalid reason WRONG_PROMPT, or tick “Keep other wordings” (other_wordings)."
        )
        self.refuse_new(pl.col("reworded") & VALID, "prompt", remedy)

    def _wave_of_the_same_answers(self) -> int | None:
        """Without ids or times, nothing else tells last month's file from this month's."""
        cell = ("product_id", "entity_id", "language", "prompt_id")
        first = self.new.head(ROWS_COMPARED_WITH_EARLIER_WAVES).filter("has_answer")
        rows = [
            row
            for batch in self.table.whole(first)
            for row in batch.select(*cell, text__answer="answer").to_dicts()
        ]
        for wave in self.waves.opened:
            earlier = Visibility(self.actor, self.audit).observations.filter(wave=wave.number)
            if (
                rows
                and (wave.number < first["wave"]).all()
                and all(earlier.filter(**row).exists() for row in rows)
            ):
                return wave.number
        return None


def import_for(audit: Audit) -> type[ObservationImport]:
    return AnswerImport if audit.is_question_audit else ObservationImport


def _one_of(records: Iterable[object], remedy: str) -> parsers.Parser:
    """As an enumeration, so that the preview offers the names to choose from."""
    names = Names(map(str, records))

    def read(text: str) -> str:
        if name := names.get(text):
            return name
        raise Unreadable(names.hinted(remedy, text))

    return parsers.each(pl.Enum(names.names), read)
