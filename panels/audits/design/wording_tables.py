"""The prompts' wordings as a table, to export and to import."""

from collections import defaultdict

import polars as pl
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _

from panels.audits.design.bases.imports import DesignImport
from panels.audits.design.prompts import MOST_PROMPTS, store_prompt
from panels.audits.models import Audit, Prompt, PromptText
from panels.audits.models.content import LONGEST_NAME, LONGEST_WORDING
from panels.core.downloads import table_download
from panels.core.imports.base import Report
from panels.core.names import language_name
from panels.method.names import LANGUAGE
from panels.method.study_format.registries import LANGUAGE_ALIASES, language_column
from panels.tables import parsers
from panels.tables.columns import Column
from panels.tables.faults import N_, BadInput, Fault, Phrase
from panels.tables.reading import check_table
from panels.tables.spelling import fold


def export_wordings(audit: Audit, extension: str) -> StreamingHttpResponse:
    """A row for each prompt and language, also where the wording is still to be written.

    A frozen design gives its newest wordings, each with the wave from which it holds.
    """
    tags = list(audit.language_set.values_list("tag", flat=True))
    texts = audit.prompttext_set.order_by("pk")
    newest = {
        row[:2]: row[2:] for row in texts.values_list("prompt", "language", "text", "from_wave")
    }
    header = ("prompt", "language", "name", "wording", *(["from_wave"] if audit.frozen else []))
    rows = [
        (prompt.name, tag, language_name(tag), *newest.get((prompt.pk, tag), ("", 1)))[
            : len(header)
        ]
        for prompt in audit.prompt_set.all()
        for tag in tags
    ]
    return table_download("wordings", extension, header, rows)


class WordingImport(DesignImport):
    model = PromptText
    route = "audits:prompts"
    columns = (
        Column("prompt", parsers.NAME, aliases=("prompt name", "short name")),
        Column("language", LANGUAGE, required=True, aliases=LANGUAGE_ALIASES),
        Column("wording", required=True, may_be_empty=True, aliases=("text", "metin", "question")),
    )

    def plan(self) -> Report:
        self.prompts = {prompt.name: prompt for prompt in self.audit.prompt_set.all()}
        self.wordings: dict[str, dict[str, str]] = defaultdict(dict)
        empty = []
        for name, tag, wording in self._rows():
            if wording:
                self.wordings[name][tag] = wording.replace("\r\n", "\n")
            else:
                empty.append(f"{name} ({language_name(tag)})")
        if len(self.wordings.keys() | self.prompts.keys()) > MOST_PROMPTS:
            remedy = Phrase(N_("An audit has at most %(most)s prompts."), most=MOST_PROMPTS)
            raise BadInput(Fault(self.source.name, remedy))
        stored = self.audit.prompttext_set.values_list("prompt__name", "language", "text")
        replaced = [
            f"{name} ({language_name(tag)})"
            for name, tag, text in stored
            if self.wordings.get(name, {}).get(tag, text) != text
        ]
        count = sum(map(len, self.wordings.values()))
        return Report(
            _("Wordings in this table: %(count)s.") % {"count": count},
            {
                _("New prompts"): [name for name in self.wordings if name not in self.prompts],
                _("Wordings that are replaced"): replaced,
                _("Rows without a wording, which change nothing"): empty,
            },
        )

    def store(self) -> None:
        for name, wordings in self.wordings.items():
            new = Prompt(audit=self.audit, name=name, position=Prompt.next_position(self.audit))
            store_prompt(self.prompts.get(name, new), wordings, self.actor)

    def _rows(self) -> list[tuple[str, str, str | None]]:
        prompt, _any_language, wording = self.columns
        scope = language_column(set(self.audit.language_set.values_list("tag", flat=True)))
        table = check_table(self.source, (prompt, scope, wording), **self.layout)
        if len(self.prompts) == 1:
            (only,) = self.prompts
            table.rows = table.rows.with_columns(pl.col("prompt").fill_null(pl.lit(only)))
        spellings = {fold(name): name for name in self.prompts}
        retyped = {
            name: spellings.get(fold(name), name)
            for name in table.rows["prompt"].drop_nulls().unique()
            if name not in self.prompts
        }
        table.rows = table.rows.with_columns(pl.col("prompt").replace(retyped))
        table.refuse(pl.col("prompt").is_null(), "prompt", N_("Give the prompt's short name."))
        for column, most in (("prompt", LONGEST_NAME), ("wording", LONGEST_WORDING)):
            remedy = Phrase(N_("Use at most %(most)s characters."), most=most)
            table.refuse(pl.col(column).str.len_chars() > most, column, remedy)
            table.refuse(pl.col(column).str.contains("\0"), column, N_("Remove the NUL character."))
        table.refuse_repeats("prompt", "language")
        return table.accepted().select("prompt", "language", "wording").rows()
