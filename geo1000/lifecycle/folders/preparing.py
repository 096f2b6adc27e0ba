"""Everything that `geo1000 run` does before the first request."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from geo1000.errors import Unusable
from geo1000.lifecycle.folders.audit_file import Folder
from geo1000.lifecycle.folders.making import NEXT_WAVE, make_audit
from geo1000.lifecycle.folders.records import naming
from panels.audits.models import Audit, Wave
from panels.audits.team.members import active_leads
from panels.collecting.models import Lane, PendingRequest, Run
from panels.collecting.runs import actions, closing, queue
from panels.collecting.runs.quotes import Quote, quote
from panels.core.accounts.links import COMMAND_LINE, command_line_account, is_unclaimed
from panels.core.models import User
from panels.method.vocabulary import StudyKind

State = PendingRequest.State


@dataclass(frozen=True)
class Prepared:
    wave: Wave
    lead: User
    # Of what has been made ready to send, if anything has.
    quote: Quote | None
    notes: list[str]


@transaction.atomic
def prepare(folder: Folder, *, lead_email: str | None, next_wave: bool) -> Prepared:
    """Make or amend the audit, and start or resume its wave. Nothing is sent yet."""
    audit = _audit_named(folder.settings.name)
    lead, notes = _lead(audit, lead_email), []
    if audit is None:
        audit, next_wave = make_audit(folder, lead), False
    else:
        # Amending needs much of the site, which is slow to import.
        from geo1000.lifecycle.folders.following import follow_folder

        actions.lock(audit, lead)
        if next_wave and (unfinished := _make_way(audit, lead)):
            notes.append(f"{unfinished} is not finished, so it goes on, and no other wave starts.")
            next_wave = False
        if follow_folder(audit, folder, lead, next_wave=next_wave):
            notes.append("What was added to the files holds from the next wave: see --next-wave.")
    latest = audit.wave_set.exclude(opened_at=None).last()
    wave = audit.wave_set.filter(opened_at=None)[0] if next_wave or not latest else latest
    with naming():
        return Prepared(wave, lead, _make_ready(wave, lead), notes)


def _audit_named(name: str) -> Audit | None:
    named = Audit.objects.filter(name=name, study_kind=StudyKind.QUESTIONS)
    found = [audit for audit in named if audit.has_own_records]
    if len(found) > 1 or (found and not found[0].frozen):
        raise Unusable(
            f"On this site “{name}” is a draft, or the name of several audits. "
            "Give the folder’s audit another name."
        )
    return found[0] if found else None


def _lead(audit: Audit | None, email: str | None) -> User:
    leads = active_leads().filter(audit=audit).order_by("pk")
    if email:
        user = User.objects.filter(
            email=User.objects.normalize_email(email), is_active=True
        ).first()
        if user is None:
            advice = " This site has no account yet, so leave --lead out." if is_unclaimed() else ""
            raise Unusable(f"No active account has the address {email}.{advice}")
        if audit and not leads.filter(user=user).exists():
            raise Unusable(f"{email} does not lead the audit “{audit}”.")
        if not (audit or user.may_create_audits):
            raise Unusable(f"{email} may not start audits. An administrator can allow it.")
        return user
    if audit and (first := leads.first()):
        return first.user
    if not audit and is_unclaimed():
        return command_line_account()
    accounts = User.objects.filter(is_active=True).exclude(email=COMMAND_LINE)[:2]
    if not audit and len(accounts) == 1 and accounts[0].may_create_audits:
        return accounts[0]
    raise Unusable("This site has accounts. Name the audit’s lead with --lead EMAIL.")


def _make_way(audit: Audit, lead: User) -> Wave | None:
    """Close the open wave, unless it can still be finished: then return it.

    So a command that is typed again after a kill or a pause never leaves half a wave behind.
    """
    if wave := audit.wave_set.under_way():
        lanes = Lane.objects.filter(queue.holding(State.WAITING, State.SENT), run__wave=wave)
        if (
            lanes.exclude(pause=Lane.Pause.RETIRED).exists()
            and timezone.localdate() <= wave.ends_on
        ):
            return wave
        closing.close_wave(wave, actor=lead, reason=NEXT_WAVE)
    return None


def _make_ready(wave: Wave, lead: User) -> Quote | None:
    asked, run = quote(wave), Run.objects.filter(wave=wave).first()
    # A schedule must not come to depend on this command.
    on_site = actions.plan_of(wave.audit).scheduled_by is not None
    if run is None and asked.requests:
        actions.start_run(wave, **asked.totals, actor=lead, on_site=on_site)
    elif run and run.lanes.filter(queue.holding(*actions.UNFINISHED)).exists():
        actions.resume_run(run, actor=lead, on_site=on_site)
    else:
        return None
    return asked
