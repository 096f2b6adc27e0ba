"""The few steps of a question audit, and how far it has come with each."""

from collections.abc import Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from geo1000.cards.numbers import count
from geo1000.lifecycle.freezing.checklist import Gap
from geo1000.lifecycle.home.queues import waves_to_draw
from geo1000.lifecycle.home.steps import Standing, State, Step
from geo1000.publishing.actions import last_published_wave
from panels.audits.models import Audit, Wave
from panels.fieldwork.questions.progress import progress_of
from panels.judging.queue import MOST_COUNTED

DESIGNING = {
    "audits:who": _("Choose who is asked, and about whom"),
    "languages:registry": _("Choose the languages and waves"),
    "audits:what": _("Write the questions"),
    "lifecycle:freeze": _("Review and freeze the design"),
}
RUNNING = {
    "fieldwork:progress": _("Collect the answers"),
    "judging:overview": _("Judge the answers"),
    "publishing:publish": _("Publish the result card"),
}
NOT_YET: Standing = State.LATER, ""


def draft_steps(blockers: Sequence[Gap]) -> list[Step]:
    blocked = {gap.route for gap in blockers}
    states = {route: State.TO_DO if route in blocked else State.DONE for route in DESIGNING}
    states["lifecycle:freeze"] = State.LATER if blockers else State.READY
    return [
        Step(number, title, route, states.get(route, State.LATER), "")
        for number, (route, title) in enumerate((DESIGNING | RUNNING).items(), 1)
    ]


def wave_steps(audit: Audit, waves: Sequence[Wave], *, outdated: bool) -> list[Step]:
    """For the latest wave that has opened."""
    standings = [NOT_YET] * len(RUNNING)
    if wave := next((wave for wave in reversed(waves) if wave.opened_at), None):
        judging = _judging(audit, wave)
        standings = [_collecting(wave), judging, _publishing(wave, judging[0], outdated)]
    return [
        Step(number, title, route, *standing)
        for number, ((route, title), standing) in enumerate(
            zip(RUNNING.items(), standings, strict=True), 1
        )
    ]


def _collecting(wave: Wave) -> Standing:
    rows = progress_of(wave)
    stored, planned = sum(row.stored for row in rows), sum(row.planned for row in rows)
    note = gettext("Wave %(wave)s has %(part)s of its %(whole)s answers.")
    counts = {"wave": wave.number, "part": count(stored), "whole": count(planned)}
    return State.UNDER_WAY if wave.is_open and stored < planned else State.DONE, note % counts


def _judging(audit: Audit, wave: Wave) -> Standing:
    waiting = audit.observations.filter(awaits_judges=True, invalid="")[:MOST_COUNTED].count()
    if waiting:
        number = f"{MOST_COUNTED}+" if waiting >= MOST_COUNTED else waiting
        return State.UNDER_WAY, gettext("Waiting for judges: %(number)s") % {"number": number}
    if waves_to_draw(audit):
        return State.TO_DO, gettext("The checks are not drawn yet.")
    return NOT_YET if wave.is_open else (State.DONE, "")


def _publishing(wave: Wave, judging: State, outdated: bool) -> Standing:
    if wave.audit.kind == Audit.Kind.REHEARSAL:
        return State.LATER, gettext("A rehearsal is never published.")
    if outdated:
        return State.TO_DO, gettext("The public card is out of date.")
    if last_published_wave(wave.audit) >= wave.number:
        return State.DONE, ""
    return (State.TO_DO, "") if judging == State.DONE else NOT_YET
