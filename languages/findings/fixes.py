"""Who does what about a finding, and on which day it was done."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from languages.models import Fix, StatementNote
from panels.audits import policies
from panels.audits.models import Audit, Entity, Wave
from panels.audits.models.content import latest_fact_day
from panels.audits.permissions import Permission, require
from panels.core import editing
from panels.core.models import User
from panels.judging.blinding import sees_verdicts

LONGEST_ON_A_TREND = 100  # characters of an action
EARLIEST = date(2000, 1, 1)  # A year of fewer digits is a slip.


def save_fix(fix: Fix, *, owner: str, action: str, fixed_on: date | None, actor: User) -> None:
    """Without a day, the fix is planned. An action may quote an answer, so it can be erased."""
    with _fixing(fix, "fix.saved", actor):
        if fixed_on and not EARLIEST <= fixed_on <= latest_fact_day():
            message = _("Give the day on which it was done, or leave this empty until then.")
            raise ValidationError({"fixed_on": message})
        if not action.strip():
            raise ValidationError({"action": _("Say what is to be done.")})
        if action.strip() != fix.action:
            fix.note = StatementNote(audit=fix.audit, evidence=action.strip())
            fix.note.full_clean()
            fix.note.save()
            fix.note_id = fix.note.pk
        if fixed_on != fix.fixed_on or not fix.dated_at:
            fix.dated_at = timezone.now()
        fix.owner, fix.fixed_on = owner.strip(), fixed_on
        editing.save(fix, actor=actor)


def remove_fix(fix: Fix, *, actor: User) -> None:
    with _fixing(fix, "fix.removed", actor):
        editing.delete(fix, actor=actor)


@contextmanager
def _fixing(fix: Fix, kind: str, actor: User) -> Iterator[None]:
    require(actor, Permission.PLAN_FIXES, fix.audit)
    if not sees_verdicts(actor, fix.audit):
        raise PermissionDenied(_("You record answers in this audit. Review once the wave closes."))
    key = fix.pk
    with transaction.atomic():
        policies.require_frozen(policies.lock(fix.audit))
        yield
        fix.audit.log(kind, actor=actor, fix=key or fix.pk)


def first_wave_after(fix: Fix, waves: Iterable[Wave]) -> int | None:
    """The first that began after it was done. On the same day, the order of entry decides."""
    for wave in waves:
        if fix.fixed_on and fix.dated_at and wave.opened_at:
            began = min(wave.starts_on, timezone.localdate(wave.opened_at))
            if (fix.fixed_on, fix.dated_at) < (began, wave.opened_at):
                return wave.number
    return None


def fixes_by_wave(audit: Audit, entity: Entity | None = None) -> dict[int, list[str]]:
    """For a trend: what was done, under the first wave that could show its effect."""
    done = audit.fixes.filter(entity=entity, fixed_on__isnull=False).select_related("note")
    waves, marks = list(audit.wave_set.all()), defaultdict(list)
    for fix in done.order_by("fixed_on", "pk"):
        if fix.fixed_on and (wave := first_wave_after(fix, waves)):
            mark = date_format(fix.fixed_on, "j M Y")
            action = Truncator(fix.action or "").chars(LONGEST_ON_A_TREND)
            marks[wave].append(f"{action} ({mark})" if action else mark)
    return dict(marks)
