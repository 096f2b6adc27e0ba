"""The standard's sixteen steps (§43), and how far an audit has come with each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from geo1000.cards.numbers import count
from geo1000.lifecycle.freezing.checklist import Gap
from geo1000.lifecycle.home.queues import waves_to_draw
from panels.audits.models import Audit, Snapshot, Wave
from panels.fieldwork.funnel import kept_funnel
from panels.method.vocabulary import Panel

SURVEY = (Panel.POPULATION, Panel.FAIRNESS)
WATCH = (Panel.SENTINEL, Panel.REPLICATION, Panel.TARGETED)

PROCEDURE = {
    1: (_("Freeze the Country Eligibility Registry"), "countries:registry"),
    2: (_("Find the countries that the Population Panel reaches"), "countries:frame"),
    3: (_("Find the countries that need a sentinel"), "sentinels:cycle"),
    4: (_("Set up the sentinel cycle"), "sentinels:cycle"),
    5: (_("Choose participants before their answers"), "fieldwork:slots"),
    6: (_("Classify the sentinel results"), "observations:funnel"),
    7: (_("Escalate the alarms"), "sentinels:alarms"),
    8: (_("Compute the country coverage"), "results:figures"),
    9: (_("Freeze the language registry"), "languages:registry"),
    10: (_("Top up the small languages"), "lifecycle:planner"),
    11: (_("Assess the four language gates"), "languages:gates"),
    12: (_("Judge the answers in each language"), "judging:overview"),
    13: (_("Keep population and equal-language scores apart"), "results:figures"),
    14: (_("Compute the language floor and gaps"), "results:figures"),
    15: (_("Examine countries and languages together"), "languages:crossings"),
    16: (_("Publish the result card"), "publishing:publish"),
}
DESIGN_STEPS = (1, 2, 3, 4, 9, 10)
COMPUTED_STEPS = (8, 13, 14)


class State(models.TextChoices):
    LATER = "later", _("Not yet")
    TO_DO = "caution", _("To do")
    READY = "ready", _("Ready to freeze")
    UNDER_WAY = "active", _("Under way")
    DONE = "good", _("Done")


@dataclass(frozen=True)
class Step:
    number: int
    title: StrOrPromise
    route: str
    state: State
    note: str


Standing = tuple[State, str]


def draft_steps(blockers: Sequence[Gap]) -> list[Step]:
    blocked = {gap.route for gap in blockers}
    scoped = not blocked & {"countries:registry", "languages:registry"}

    def standing(number: int, route: str) -> Standing:
        if route in blocked:
            return State.TO_DO, ""
        ready = number in DESIGN_STEPS and (scoped or route.endswith(":registry"))
        return State.READY if ready else State.LATER, ""

    return [Step(n, title, route, *standing(n, route)) for n, (title, route) in PROCEDURE.items()]


class Progress:
    """Reads only the snapshot, so that it costs the same however large the audit is."""

    def __init__(
        self, audit: Audit, snapshot: Snapshot, waves: Sequence[Wave], outdated: bool
    ) -> None:
        self.outdated = outdated
        self.audit, self.to_do, self.funnel = audit, snapshot.to_do, kept_funnel(snapshot)
        self.opened = sum(wave.opened_at is not None for wave in waves)
        self.over = all(wave.closed_at for wave in waves) and not waves_to_draw(audit)

    def steps(self, *, with_results: bool) -> list[Step]:
        standings = dict.fromkeys(DESIGN_STEPS, (State.DONE, ""))
        standings[5] = self._tally(
            "finished", "planned", gettext("Slots answered: %(part)s of %(whole)s")
        )
        if imported := self.to_do.get("imported"):
            note = gettext("Imported, in no slot: %(number)s") % {"number": count(imported)}
            standings[5] = standings[5][0], f"{standings[5][1]} · {note}"
        if self.to_do and self.total("recorded"):
            judged = gettext("Answers judged: %(part)s of %(whole)s")
            standings |= {
                6: self._tally("judged", "valid", judged, WATCH),
                11: self._gates(),
                12: self._tally("judged", "valid", judged, SURVEY),
                15: self._ongoing,
                16: self._publication(),
                **dict.fromkeys(COMPUTED_STEPS, self._ongoing),
            }
            standings[7] = self._alarms() if with_results else (State.UNDER_WAY, "")
        return [
            Step(number, title, route, *standings.get(number, (State.LATER, "")))
            for number, (title, route) in PROCEDURE.items()
        ]

    def total(self, name: str, panels: Sequence[Panel] = tuple(Panel)) -> int:
        return sum(row[name] for row in self._by_panel if row["panel"] in panels)

    @cached_property
    def _by_panel(self) -> list[dict[str, Any]]:
        opened = self.funnel.drop("country", "language").filter(pl.col("wave") <= self.opened)
        return opened.group_by("panel").sum().to_dicts()

    @cached_property
    def _ongoing(self) -> Standing:
        finished = self.over and not self.total("awaiting_judges")
        return State.DONE if finished else State.UNDER_WAY, ""

    def _tally(
        self, part: str, whole: str, what: str, panels: Sequence[Panel] = tuple(Panel)
    ) -> Standing:
        if not self.opened:
            return State.LATER, ""
        counts = {
            "part": count(self.total(part, panels)),
            "whole": count(self.total(whole, panels)),
        }
        return self._ongoing[0], what % counts

    def _gates(self) -> Standing:
        if left := self.to_do["gates"]:
            return State.TO_DO, gettext("Gates not assessed: %(number)s") % {"number": left}
        return State.DONE, ""

    def _alarms(self) -> Standing:
        if left := self.to_do["alarms"]:
            return State.TO_DO, gettext("Open alarms: %(number)s") % {"number": left}
        return self._ongoing

    def _publication(self) -> Standing:
        if self.audit.kind == Audit.Kind.REHEARSAL:
            return State.LATER, gettext("A rehearsal is never published.")
        if self.outdated:
            return State.TO_DO, gettext("The public card is out of date.")
        if self.audit.cards.exists():
            return self._ongoing
        return State.TO_DO if self._ongoing[0] == State.DONE else State.LATER, ""
