"""The frame's pages."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from django.utils.translation import gettext_lazy as _

from panels.audits.design.bases.imports import DesignImportView, PasteForm
from panels.audits.design.bases.pages import DesignAction
from panels.core.forms import RevisionForm
from panels.core.shown import Shown
from panels.core.web import page_of
from panels.countries import frame
from panels.countries.forms import CellForm
from panels.countries.imports import FrameImport
from panels.method.study import Cell

CELLS_ON_A_PAGE = 2000  # on average, since a page holds whole languages


class FrameAction(DesignAction):
    form_class: type[Any] = RevisionForm

    @cached_property
    def cells(self) -> list[Cell]:
        return frame.current_frame(self.audit)

    def get_initial(self) -> dict[str, Any]:
        return {"revision": frame.frame_revision(self.cells)}


class Frame(FrameAction):
    template_name = "countries/frame.html"
    title = _("Frame")
    explanation = _(
        "How many people in each country have each language as their primary one. It decides who"
        " is sampled and what their answers weigh."
    )
    following = "audits:prompts"
    done = _("The frame is accepted as reviewed.")

    def shown(self) -> Shown:
        awaited = frame.awaited_cells(self.audit, frame.current_frame(self.audit))
        return {_("Cells to add"): awaited}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        awaited = frame.awaited_cells(self.audit, self.cells)
        countries = {country.code: country for country in self.audit.country_set.all()}
        counted = [
            c for c in self.cells if c.country in countries and countries[c.country].eligible
        ]
        by_language = defaultdict(list)
        for cell in sorted(counted, key=lambda cell: -cell.population):
            by_language[cell.language].append(cell)
        languages: list[dict[str, Any]] = [
            {"tag": tag, "cells": cells, "people": sum(cell.population for cell in cells)}
            for tag, cells in by_language.items()
        ]
        languages.sort(key=lambda language: -language["people"])
        per_page = len(languages) * CELLS_ON_A_PAGE // len(counted) if counted else 1
        return super().get_context_data(
            languages=languages,
            page_obj=page_of(self.request, languages, per_page),
            people=sum(cell.population for cell in counted),
            eligible=sum(country.population for country in countries.values() if country.eligible),
            uncounted=len(self.cells) - len(counted),
            faults=frame.frame_faults(self.audit, self.cells),
            awaited=awaited,
            gaps=frame.frame_gaps(self.audit, [*self.cells, *awaited]),
            **kwargs,
        )

    def perform(self, form: RevisionForm) -> str:
        frame.accept_frame(self.audit, form.cleaned_data["revision"], actor=self.actor)
        return self.request.path


class EditCell(FrameAction):
    title = _("Add or change a cell")
    explanation = _("Once you change a cell, the whole frame counts as reviewed by you.")
    parent = "countries:frame"

    def get_initial(self) -> dict[str, Any]:
        place = {name: self.request.GET.get(name) for name in ("country", "language")}
        people = {(cell.country, cell.language): cell.population for cell in self.cells}
        found = people.get((place["country"] or "", place["language"] or ""))
        return super().get_initial() | place | {"population": found}

    def get_form(self, form_class: Any = None) -> CellForm:
        return CellForm(self.audit, **self.get_form_kwargs())

    def perform(self, form: CellForm) -> None:
        typed = form.cleaned_data
        cell = Cell(typed["country"], typed["language"], typed["population"])
        frame.set_cell(self.audit, cell, typed["revision"], actor=self.actor)


class ReturnToCldr(FrameAction):
    title = _("Go back to the CLDR frame")
    explanation = _("Your cells are removed, and the frame counts as unreviewed again.")
    button = _("Go back to CLDR")
    parent = "countries:frame"

    def perform(self, form: RevisionForm) -> None:
        frame.return_to_cldr(self.audit, form.cleaned_data["revision"], actor=self.actor)


class ImportFrame(DesignImportView):
    kind = FrameImport
    form_class = PasteForm
    title = _("Replace the frame")
    explanation = _(
        "A table with the columns country, language and population. Count each person under one"
        " language only."
    )
