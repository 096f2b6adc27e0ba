"""Telling the team what a run or the schedule did, or needs. Judges hear nothing of it."""

from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from panels.audits.models import Wave
from panels.audits.permissions import GRANTS, Permission
from panels.collecting.models import Lane
from panels.core import mail
from panels.core.accounts.links import COMMAND_LINE
from panels.core.keys import site_link
from panels.core.models import User

OPENED = _("A wave has opened, and its answers are being collected")
OPENED_LATE = _("A wave has opened late, and its answers are being collected")
MISSED = _("A wave was missed, and has closed without answers")
CLOSED = _("A wave has closed")
DRAWN = _("A wave’s checks are drawn, and wait for the judges")
INCOMPLETE = _("Some answers could not be collected")
PAUSED = _("A connection has paused")
LAPSED = _("The schedule has stopped, and a lead must accept it again")


def paused(lane: Lane) -> None:
    """The caller saves the lane."""
    wave = lane.run.wave
    wave.audit.log(
        "run.paused", actor=None, wave=wave.number, connection=lane.connection_id, cause=lane.pause
    )
    tell_once(lane, lane.pause, PAUSED)


def tell_once(lane: Lane, news: str, subject: StrPromise) -> None:
    """A lane that tries again each hour, and fails alike, is reported once."""
    if lane.told != news:
        lane.told = news
        tell(lane.run.wave, subject, lane=lane)


def tell(wave: Wave, subject: StrPromise, **facts: object) -> None:
    if not mail.is_configured():
        return
    audit = wave.audit
    team = audit.memberships.filter(role__in=GRANTS[Permission.READ_DESIGN]).values("user")
    address = site_link("collecting:run", audit.slug)
    facts |= {"audit": audit, "wave": wave, "subject": subject, "address": address}
    readers = User.objects.filter(pk__in=team, is_active=True).exclude(email=COMMAND_LINE)
    for reader in readers.order_by("pk"):
        with mail.language_of(reader):
            mail.send_mail(reader.email, subject, render_to_string("collecting/notice.txt", facts))
