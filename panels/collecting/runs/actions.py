"""What a lead does with a run. Nothing is sent but through `start_run`, or a schedule."""

from contextlib import suppress

from celery import current_app
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from kombu.exceptions import OperationalError as BrokerError

from panels.audits import policies, waves
from panels.audits.models import Audit, Wave
from panels.audits.permissions import Permission, require
from panels.collecting.models import CollectionPlan, Lane, PendingRequest, Run
from panels.collecting.runs import pacing, queue
from panels.collecting.runs.quotes import Quote, quote
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User

State = PendingRequest.State
UNFINISHED = (State.WAITING, State.SENT, State.SET_ASIDE)


def plan_of(audit: Audit) -> CollectionPlan:
    """Until a lead has set anything, one that is not stored."""
    return CollectionPlan.objects.filter(audit=audit).first() or CollectionPlan(audit=audit)


def lock(audit: Audit, actor: User) -> CollectionPlan:
    """First in each of these actions."""
    require(actor, Permission.MANAGE, audit)
    policies.require_own_records(policies.lock(audit))
    if (plan := plan_of(audit)).pk is None:
        editing.save(plan, actor=actor)
    return queue.lock_plan(audit)


@transaction.atomic
def start_run(
    wave: Wave, *, requests: int, likely_cost: float, actor: User, on_site: bool = True
) -> Run:
    """Open the wave if need be, and send what the lead has seen: so many requests at that cost."""
    plan = lock(wave.audit, actor)
    wave.refresh_from_db()
    require_startable(wave)
    require_accepted(quote(wave), requests, likely_cost, plan)
    if not wave.opened_at:
        waves.open_wave(wave, actor=actor)
    return begin(wave, started_by=actor, actor=actor, on_site=on_site)


def require_startable(wave: Wave) -> None:
    policies.require_frozen(wave.audit)
    if Run.objects.filter(wave=wave).exists():
        raise Refused(_("This wave’s collection has started already."))
    if not wave.opened_at:
        waves.require_openable(wave)
    if not quote(wave).requests:
        raise Refused(_("This wave has nothing to ask through a connection."))


def require_accepted(asked: Quote, requests: int, cost: float, plan: CollectionPlan) -> None:
    if asked.exceeds(requests, cost):
        raise Refused(
            _("The requests or their likely cost have grown since you saw them. Look again.")
        )
    unpriced = [str(line.connection) for line in asked.unpriced]
    if unpriced and plan.max_cost is not None:
        message = _("A spending cap needs a price for each paid model. Give one for: %(names)s.")
        raise Refused(message % {"names": ", ".join(unpriced)})


def begin(wave: Wave, *, started_by: User, actor: User | None, on_site: bool = True) -> Run:
    """For an action that holds the locks, and has checked what was accepted."""
    accepted = quote(wave)
    run = Run.objects.create(audit=wave.audit, wave=wave, started_by=started_by, on_site=on_site)
    queue.add_lanes(run)
    seen = {"requests": accepted.requests, "likely_cost": round(accepted.likely_cost, 2)}
    wave.audit.log("run.started", actor=actor, wave=wave.number, **seen)
    wake(run)
    return run


def require_unfinished(run: Run) -> None:
    if not run.lanes.filter(queue.holding(*UNFINISHED)).exists():
        raise Refused(_("This run has nothing left to send."))


@transaction.atomic
def pause_run(run: Run, *, actor: User) -> None:
    """What is in flight is still stored."""
    lock(run.audit, actor)
    require_unfinished(run)
    if run.lanes.exclude(pause=Lane.Pause.LEAD).update(pause=Lane.Pause.LEAD):
        run.audit.log("run.paused", actor=actor, wave=run.wave.number, cause=Lane.Pause.LEAD.value)


@transaction.atomic
def resume_run(run: Run, *, actor: User, on_site: bool = True) -> None:
    """Paused connections go on, and requests that were set aside are asked again."""
    lock(run.audit, actor)
    require_unfinished(run)
    for lane in run.lanes.all():
        lane.told = ""
        pacing.start_afresh(lane, timezone.now())
    run.on_site = on_site
    run.save(update_fields=["on_site"])
    run.audit.log("run.resumed", actor=actor, wave=run.wave.number)
    wake(run)


@transaction.atomic
def set_cap(audit: Audit, max_cost: float | None, *, actor: User) -> None:
    """For each wave, the one under way too. A run that the cap has paused waits to be resumed."""
    plan = lock(audit, actor)
    if plan.max_cost != max_cost:
        plan.max_cost = max_cost
        editing.save(plan, actor=actor)
        audit.log("run.cap_set", actor=actor, max_cost=max_cost)


def wake(run: Run) -> None:
    """Only for haste: the clock would find the run in a moment."""

    def send() -> None:
        with suppress(BrokerError):
            current_app.send_task("panels.collecting.tasks.collect", expires=10)

    if run.on_site:
        transaction.on_commit(send)
