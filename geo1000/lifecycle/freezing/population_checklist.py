"""The checklist of a population audit, and the draw that its freeze stores."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from django.utils.translation import gettext as _

from geo1000.lifecycle.freezing.checklist import Checklist, Gap
from panels.audits.design.prompts import unworded_languages
from panels.audits.models import Audit, Prompt
from panels.core import editing
from panels.core.models import User
from panels.core.names import country_name, language_name, some_names
from panels.countries.frame import awaited_cells, frame_faults, store_frame
from panels.fieldwork.drawn_slots import add_slots, drawn_slots
from panels.method.draws import Design, Slots, draw
from panels.method.vocabulary import (
    ELIGIBLE,
    Eligibility,
    FrameSource,
    Frequency,
    LanguageSet,
    Panel,
)
from sentinels.cycle.design import cycle_of, design_of, unreachable

MOST_SLOTS = 2_000_000
DESIGNED_PANELS = (Panel.POPULATION, Panel.FAIRNESS, Panel.SENTINEL)


class PopulationChecklist(Checklist):
    def __init__(self, audit: Audit) -> None:
        super().__init__(audit)
        self.design: Design = design_of(audit)

    def own_gaps(self) -> Iterator[Gap]:
        yield from self._countries()
        yield from self._languages()
        yield from self._prompts()

    def prepare(self, actor: User) -> None:
        store_frame(self.audit, actor=actor)
        if (cycle := cycle_of(self.audit)).pk is None:
            editing.save(cycle, actor=actor)
        add_slots(self.audit, self.slots)

    @cached_property
    def blockers(self) -> list[Gap]:
        found = [gap for gap in self.gaps if gap.blocks]
        if not found and sum(slots.people for slots in self.slots) > MOST_SLOTS:
            message = _("The design draws more than %(limit)s slots.") % {"limit": MOST_SLOTS}
            found.append(Gap("audits:method", message))
        return found

    @property
    def can_draw(self) -> bool:
        return self._has_population and not unreachable(self.design)

    @cached_property
    def slots(self) -> list[Slots]:
        """After the freeze, with those that amendments added, but not an escalation's."""
        if self.audit.frozen:
            return [slots for slots in drawn_slots(self.audit) if slots.panel in DESIGNED_PANELS]
        return draw(self.design) if self.can_draw else []

    @property
    def _has_population(self) -> bool:
        return any(self.design.languages[tag].main for tag in self.design.weighted_cells)

    def _countries(self) -> Iterator[Gap]:
        route, countries = "countries:registry", self.design.countries
        if not any(country.weighted for country in countries.values()):
            yield Gap(route, _("Say in which countries the product is available."))
            return
        if outside := [
            code
            for code, country in countries.items()
            if country.eligible and country.frequency == Frequency.OUTSIDE_REACH
        ]:
            message = _("These are eligible, but their frequency class keeps them out: %(names)s.")
            yield Gap(route, message % _countries(outside), "N06")
        unshared = self.audit.country_set.filter(status__in=ELIGIBLE, share=None)
        if codes := unshared.exclude(share_source="").values_list("code", flat=True):
            message = _(
                "The file of shares lacks these. Import it again with a share for them, or drop"
                " their share to count them in full: %(names)s."
            )
            yield Gap(route, message % _countries(codes))
        if unknown := [c for c, one in countries.items() if one.status == Eligibility.UNKNOWN]:
            message = _("Access is unknown here, so these enter no figure: %(names)s.")
            yield Gap(route, message % _countries(unknown), blocks=False)

    def _languages(self) -> Iterator[Gap]:
        route, languages = "languages:registry", self.design.languages
        if not any(language.main for language in languages.values()):
            yield Gap(route, _("Add at least one language that the product supports."), "N16")
            return
        if unexplained := [tag for tag, one in languages.items() if not one.reason.strip()]:
            message = _("Say why these languages are in scope: %(names)s.")
            yield Gap(route, message % _languages(unexplained), "N16")
        if not any(LanguageSet.LOW_RESOURCE in one.sets for one in languages.values()):
            message = _("No low-resource language is in scope, and the card will say so.")
            yield Gap(route, message, "N17", blocks=False)
        if any(country.weighted for country in self.design.countries.values()):
            yield from self._frame()

    def _frame(self) -> Iterator[Gap]:
        route = "countries:frame"
        for fault in frame_faults(self.audit, self.design.frame):
            yield Gap(route, fault)
        framed = {cell.country for cell in self.design.frame}
        waiting = {cell.country for cell in awaited_cells(self.audit, self.design.frame)} - framed
        if waiting:
            message = _(
                "These became eligible after the frame was reviewed, and have no cells in it. Add"
                " their cells: %(names)s."
            )
            yield Gap(route, message % _countries(waiting))
        if self._has_population:
            yield from self._languages_without_people(route)
        elif not waiting:
            yield Gap(route, _("Nobody in the eligible countries speaks a supported language."))
        if self.audit.frame_source == FrameSource.CLDR:
            message = _("Review the frame, or the card will say “unreviewed CLDR frame”.")
            yield Gap(route, message, blocks=False)
        if countries := set(unreachable(self.design)) - waiting:
            message = _("Choose a fallback language for countries with none in scope: %(names)s.")
            yield Gap("sentinels:cycle", message % _countries(countries), "N06")

    def _languages_without_people(self, route: str) -> Iterator[Gap]:
        """One that is spoken in CE-3 countries alone is rightly outside the population score."""
        languages = self.design.languages
        spoken = {cell.language for cell in self.design.weights.cells}
        ignored = {tag for tag in languages.keys() - spoken if languages[tag].main}
        if ignored:
            message = _(
                "These main languages have no people in the frame, so the population score would"
                " ignore them. Add their cells, or make them experimental: %(names)s."
            )
            yield Gap(route, message % _languages(ignored))
        if empty := languages.keys() - self.design.weighted_cells.keys() - ignored:
            message = _("The frame has no people for these, so they get no sample: %(names)s.")
            yield Gap(route, message % _languages(empty), blocks=False)

    def _prompts(self) -> Iterator[Gap]:
        audit = self.audit
        asked = set(Prompt.objects.filter(audit=audit, asked=True).values_list("pk", flat=True))
        missing = unworded_languages(audit)
        if not asked:
            yield Gap("audits:prompts", _("Add a prompt for people to ask."))
        elif (audit.prompts_per_person or 0) > len(asked):
            message = _("Each person is to ask %(each)s prompts, but there are only %(all)s.")
            counts = {"each": audit.prompts_per_person, "all": len(asked)}
            yield Gap("audits:method", message % counts)
        if unworded := {tag for prompt in asked & missing.keys() for tag in missing[prompt]}:
            message = _("Word each prompt in these languages: %(names)s.")
            yield Gap("audits:prompts", message % _languages(unworded))


def _countries(codes: Iterable[str]) -> dict[str, str]:
    return {"names": some_names(codes, country_name)}


def _languages(tags: Iterable[str]) -> dict[str, str]:
    return {"names": some_names(tags, language_name)}
