"""Waves: their dates, and opening and closing them one at a time, in order, once."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.design import drafts
from panels.audits.models import Audit, Wave
from panels.audits.permissions import Permission, require
from panels.audits.questions.size import size_of
from panels.audits.reasons import check_reason
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User

MOST_WAVES = 52
YEARS_FROM_NOW = 10  # A date further off, either way, is a slip.

Period = tuple[date, date]


def schedule_waves(audit: Audit, periods: Sequence[Period], revision: int, *, actor: User) -> None:
    """Replace the schedule. Waves are numbered from 1 in the order given, so there is no gap."""
    with drafts.designing(audit, "wave", actor=actor):
        waves = list(audit.wave_set.all())
        drafts.require_unchanged(waves, revision)
        if faults := list(schedule_faults(periods)):
            raise ValidationError(faults)
        editing.delete_all(waves[len(periods) :], actor=actor)
        waves += [Wave(audit=audit, number=n + 1) for n in range(len(waves), len(periods))]
        for wave, period in zip(waves, periods, strict=False):
            if (wave.starts_on, wave.ends_on) != period:
                wave.starts_on, wave.ends_on = period
                editing.save(wave, actor=actor)


@transaction.atomic
def open_wave(wave: Wave, *, actor: User | None) -> None:
    """Without an actor, the site does it by itself."""
    _lock(wave, actor)
    require_openable(wave)
    wave.opened_at = timezone.now()
    editing.save(wave, actor=actor)
    wave.audit.log("wave.opened", actor=actor, wave=wave.number)


@transaction.atomic
def close_wave(wave: Wave, *, actor: User | None, reason: str = "", complete: bool = False) -> None:
    """Stopping when the results look good would bias them, so the card states an early close.

    A wave is `complete` if the answers that it lacks can never come.
    """
    _lock(wave, actor)
    require_closable(wave)
    early = not complete and would_close_early(wave)
    missing = _("Say why the wave closes before its last day.") if early else None
    check_reason(reason, if_missing=missing)
    wave.closed_at = timezone.now()
    wave.early_close_reason = reason if early else ""
    editing.save(wave, actor=actor, reason=reason)
    wave.audit.log("wave.closed", actor=actor, wave=wave.number, early=early)


def require_openable(wave: Wave) -> None:
    policies.require_frozen(wave.audit)
    if wave.opened_at:
        raise Refused(_("This wave has been opened already."))
    if earlier := wave.audit.wave_set.filter(number__lt=wave.number, closed_at=None).first():
        raise Refused(_("Close wave %(number)s first.") % {"number": earlier.number})


def require_closable(wave: Wave) -> None:
    if not wave.is_open:
        raise Refused(_("This wave is not open."))


def would_close_early(wave: Wave) -> bool:
    """A question audit's wave that has all of its answers cannot be cut short."""
    if timezone.localdate() >= wave.ends_on:
        return False
    return not wave.audit.is_question_audit or unanswered(wave) > 0


def unanswered(wave: Wave) -> int:
    """Of a question audit: how many planned answers are missing."""
    stored: int = wave.audit.observations.filter(wave=wave.number).count()
    return size_of(wave.audit, wave.number).answers - stored


def next_wave(audit: Audit) -> Wave:
    """The first wave that an amendment can still shape."""
    wave = Wave.objects.filter(audit=audit, opened_at=None).first()
    if wave is None:
        raise Refused(_("Every wave has been opened. Change this in the next cycle."), rule="N07")
    return wave


def _lock(wave: Wave, actor: User | None) -> None:
    if actor:
        require(actor, Permission.MANAGE, wave.audit)
    policies.require_frozen(policies.lock(wave.audit))
    wave.refresh_from_db()


def schedule_faults(periods: Sequence[Period], closed: int = 0) -> Iterator[str]:
    """The first so many waves are `closed`, and no longer need their remaining days."""
    if not 1 <= len(periods) <= MOST_WAVES:
        yield _("A cycle has from 1 to %(most)s waves.") % {"most": MOST_WAVES}
        return
    this_year = timezone.localdate().year
    for number, (first, last) in enumerate(periods, 1):
        if far := [day for day in (first, last) if abs(day.year - this_year) > YEARS_FROM_NOW]:
            message = _("Wave %(number)s has a day in the year %(year)s. Correct the year.")
            yield message % {"number": number, "year": far[0].year}
        elif last < first:
            yield _("Wave %(number)s ends before it starts.") % {"number": number}
    for number, (earlier, later) in enumerate(pairwise(periods), 2):
        if later[0] <= earlier[1] and not (number - 1 <= closed and later[0] >= earlier[0]):
            yield _("Wave %(number)s must start after the wave before it ends.") % {
                "number": number
            }
