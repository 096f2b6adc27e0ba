"""Waves that open, collect and close by themselves. The clock looks at each audit once a minute.

What is due follows from the stored waves and the date alone. So a site that was down catches up
when it is back, and two clocks at once do nothing twice.
"""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits import policies, waves
from panels.audits.models import Audit, Wave
from panels.audits.permissions import Permission, permissions_of
from panels.collecting.models import CollectionPlan, Lane, PendingRequest, Run
from panels.collecting.runs import actions, closing, notices, pacing, queue
from panels.collecting.runs.answers import ANSWERS
from panels.collecting.runs.progress import Progress
from panels.collecting.runs.quotes import Quote, quote
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User

State = PendingRequest.State
# These pass without anyone's help, so the lane tries again.
PASSING = (Lane.Pause.FAILING, Lane.Pause.LIMITED)
TRY_AGAIN_AFTER = timedelta(hours=1)

logger = logging.getLogger(__name__)


def largest_quote(audit: Audit) -> Quote:
    """Of the waves that a schedule would start. Amendments only add, so this is the last one's."""
    policies.require_frozen(audit)
    if not audit.is_question_audit:
        raise Refused(_("Only a question audit collects on a schedule."))
    wave = audit.wave_set.filter(closed_at=None, run=None).last()
    if wave is None or not (asked := quote(wave)).requests:
        raise Refused(_("No wave is left that has anything to ask through a connection."))
    return asked


def has_judge_model(audit: Audit) -> bool:
    return audit.connections.filter(product=None).exists()


@transaction.atomic
def accept_schedule(
    audit: Audit, *, requests: int, likely_cost: float, checks: int | None = None, actor: User
) -> None:
    """Each wave may start by itself, with at most so many requests at that likely cost.

    With a budget of `checks`, it is also drawn by itself once the judge model has labelled it.
    """
    plan = actions.lock(audit, actor)
    asked = largest_quote(audit)
    actions.require_accepted(asked, requests, likely_cost, plan)
    if checks and not has_judge_model(audit):
        raise Refused(_("Checks are drawn on schedule only where a judge model is connected."))
    plan.scheduled_by, plan.checks = actor, checks
    plan.accepted_requests, plan.accepted_cost = asked.requests, round(asked.likely_cost, 2)
    editing.save(plan, actor=actor)
    seen = {"requests": plan.accepted_requests, "likely_cost": plan.accepted_cost}
    audit.log("schedule.accepted", actor=actor, checks=checks, **seen)


@transaction.atomic
def stop_schedule(audit: Audit, *, actor: User) -> None:
    """A run that has started goes on."""
    _stop(actions.lock(audit, actor), actor)


def _stop(plan: CollectionPlan, actor: User | None) -> None:
    if plan.scheduled_by_id:
        plan.scheduled_by = None
        editing.save(plan, actor=actor)
        plan.audit.log("schedule.stopped", actor=actor)


def keep_schedules() -> None:
    scheduled = Q(audit__collection_plan__scheduled_by__isnull=False)
    under_way = Run.objects.filter(Q(on_site=True) | scheduled).filter(
        Q(wave__closed_at=None) | Q(pk__in=_stalled().values("run"))
    )
    plans = CollectionPlan.objects.filter(
        Q(scheduled_by__isnull=False) | Q(audit__in=under_way.values("audit"))
    )
    for audit in list(Audit.objects.filter(collection_plan__in=plans)):
        try:
            for run in list(under_way.filter(audit=audit)):
                _tend(run)
            while _start_next(audit):
                pass
        except Exception:
            logger.exception("The schedule of audit %s could not be kept.", audit.pk)


def _stalled() -> QuerySet[Lane]:
    stalled = Q(pause__in=PASSING) | Q(queue.holding(State.SET_ASIDE), pause="")
    return Lane.objects.filter(stalled, not_before__lte=timezone.now() - TRY_AGAIN_AFTER)


def _tend(run: Run) -> None:
    """A run that is not sending holds its wave open until the wave's last day is over."""
    if not queue.busy_runs().filter(pk=run.pk).exists():
        closing.conclude(run)
    with transaction.atomic():
        policies.lock(run.audit)
        queue.lock_plan(run.audit)
        run.wave.refresh_from_db()
        sending = run.lanes.filter(queue.holding(State.WAITING, State.SENT), kind=ANSWERS, pause="")
        # A population audit's run only labels, and its lead closes the wave.
        is_over = run.audit.is_question_audit and timezone.localdate() > run.wave.ends_on
        if run.wave.is_open and is_over and (Progress(run).is_abandoned or not sending.exists()):
            closing.close_by_itself(run.wave)
        for lane in _stalled().filter(run=run):
            pacing.start_afresh(lane, timezone.now())


@transaction.atomic
def _start_next(audit: Audit) -> bool:
    """Returns whether the wave after it may be due too."""
    policies.lock(audit)
    plan, today = queue.lock_plan(audit), timezone.localdate()
    wave = audit.wave_set.filter(closed_at=None).first()
    lead = plan.scheduled_by
    if not (lead and wave) or today < wave.starts_on or Run.objects.filter(wave=wave).exists():
        return False
    if not wave.opened_at and _is_overtaken(wave):
        waves.open_wave(wave, actor=None)
        closing.close_wave(wave, actor=None)
        audit.log("wave.missed", actor=None, wave=wave.number)
        notices.tell(wave, notices.MISSED)
        return True
    asked = quote(wave)
    is_lead = Permission.MANAGE in permissions_of(lead, audit)
    if not is_lead or asked.exceeds(plan.accepted_requests, plan.accepted_cost):
        _stop(plan, None)
        notices.tell(wave, notices.LAPSED)
        return False
    if not wave.opened_at:
        waves.open_wave(wave, actor=None)
    actions.begin(wave, started_by=lead, actor=None)
    notices.tell(wave, notices.OPENED_LATE if today > wave.ends_on else notices.OPENED)
    return False


def _is_overtaken(wave: Wave) -> bool:
    """Asking it now would only measure the next wave's days twice, and pay twice."""
    later = wave.audit.wave_set.filter(number__gt=wave.number)
    today = timezone.localdate()
    return today > wave.ends_on and later.filter(starts_on__lte=today).exists()
