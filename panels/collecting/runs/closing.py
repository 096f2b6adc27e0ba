"""The end of a run: its wave closes by itself once nothing more can arrive."""

from django.db import transaction

from panels.audits import policies, waves
from panels.audits.models import Wave
from panels.audits.questions.size import size_of
from panels.collecting.models import Collector, Lane, PendingRequest, Run
from panels.collecting.runs import notices, outcomes, queue
from panels.collecting.runs.answers import ANSWERS
from panels.collecting.runs.presence import is_alive
from panels.collecting.runs.work import work_of
from panels.core.models import User

State = PendingRequest.State


def is_complete(wave: Wave) -> bool:
    """Every planned answer is stored, or has ended for good. Closing then stops nothing early."""
    if not wave.audit.is_question_audit:
        return False
    ended = PendingRequest.objects.filter(
        lane__run__wave=wave, lane__kind=ANSWERS, state=State.ENDED
    )
    return waves.unanswered(wave) <= ended.count()


@transaction.atomic
def close_wave(wave: Wave, *, actor: User | None, reason: str = "") -> None:
    """For either kind of audit. A run's requests that are still to be sent end with its wave."""
    policies.lock(wave.audit)
    lanes = Lane.objects.filter(run__wave=wave, kind=ANSWERS)
    if lanes.exists():
        queue.lock_plan(wave.audit)
    waves.close_wave(wave, actor=actor, reason=reason, complete=is_complete(wave))
    alive = [one.pk for one in Collector.objects.all() if is_alive(one)]
    for lane in lanes.all():
        for lost in lane.pending.filter(state=State.SENT).exclude(collector__in=alive):
            outcomes.write_off(lane, lost)
        queue.end_requests(lane)
        lane.save()


def close_by_itself(wave: Wave) -> None:
    close_wave(wave, actor=None)
    planned = size_of(wave.audit, wave.number).answers
    notices.tell(wave, notices.CLOSED, planned=planned, missing=waves.unanswered(wave))


def conclude(run: Run) -> None:
    """For a run that has nothing to send. Calling it again changes nothing."""
    with transaction.atomic():
        policies.lock(run.audit)
        queue.lock_plan(run.audit)
        run.wave.refresh_from_db()
        if run.wave.is_open and is_complete(run.wave):
            close_by_itself(run.wave)
        for lane in run.lanes.filter(queue.holding(State.SET_ASIDE), pause=""):
            notices.tell_once(lane, State.SET_ASIDE, notices.INCOMPLETE)
            lane.save()
    for work in work_of(run.wave).values():
        work.conclude()
