"""The days of waves that come once, weekly or monthly."""

from calendar import monthrange
from datetime import date, timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit
from panels.audits.waves import Period

USUAL_DAYS = 5


class Rhythm(models.TextChoices):
    ONCE = "once", _("Once")
    WEEKLY = "weekly", _("Weekly")
    MONTHLY = "monthly", _("Monthly")


def periods(rhythm: str, first: date, count: int = 1, days: int = USUAL_DAYS) -> list[Period]:
    starts = [_start(rhythm, first, n) for n in range(1 if rhythm == Rhythm.ONCE else count)]
    return [(start, start + timedelta(days - 1)) for start in starts]


def rhythm_of(schedule: list[Period]) -> Rhythm:
    """The nearest one."""
    if len(schedule) < 2:
        return Rhythm.ONCE
    return Rhythm.WEEKLY if (schedule[-1][0] - schedule[-2][0]).days < 18 else Rhythm.MONTHLY


def following_period(audit: Audit) -> Period:
    """One more wave like the last: in its rhythm, and today at the earliest."""
    today, schedule = timezone.localdate(), schedule_of(audit)
    if not schedule:
        return periods(Rhythm.ONCE, today)[0]
    first, last = schedule[-1]
    start = max(today, last + timedelta(1), _start(rhythm_of(schedule), first, 1))
    return start, start + (last - first)


def schedule_of(audit: Audit) -> list[Period]:
    return list(audit.wave_set.values_list("starts_on", "ends_on"))


def _start(rhythm: str, first: date, passed: int) -> date:
    if rhythm != Rhythm.MONTHLY:
        return first + timedelta(weeks=passed if rhythm == Rhythm.WEEKLY else 0)
    year, month = divmod(first.year * 12 + first.month - 1 + passed, 12)
    return date(year, month + 1, min(first.day, monthrange(year, month + 1)[1]))
