"""The waves' dates."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits import design
from panels.audits.models import Audit, Wave
from panels.core import editing
from panels.core.models import User

MOST_WAVES = 52

Period = tuple[date, date]


def schedule_waves(audit: Audit, periods: Sequence[Period], revision: int, *, actor: User) -> None:
    """Replace the schedule. Waves are numbered from 1 in the order given, so there is no gap."""
    with design.designing(audit, "wave", actor=actor):
        waves = list(audit.wave_set.all())
        design.require_unchanged(waves, revision)
        if faults := list(_faults(periods)):
            raise ValidationError(faults)
        for wave in waves[len(periods) :]:
            editing.delete(wave, actor=actor)
        waves += [Wave(audit=audit, number=n + 1) for n in range(len(waves), len(periods))]
        for wave, period in zip(waves, periods, strict=False):
            if (wave.starts_on, wave.ends_on) != period:
                wave.starts_on, wave.ends_on = period
                editing.save(wave, actor=actor)


def _faults(periods: Sequence[Period]) -> Iterator[str]:
    if not 1 <= len(periods) <= MOST_WAVES:
        yield _("A cycle has from 1 to %(most)s waves.") % {"most": MOST_WAVES}
        return
    for number, (first, last) in enumerate(periods, 1):
        if last < first:
            yield _("Wave %(number)s ends before it starts.") % {"number": number}
    for number, (earlier, later) in enumerate(pairwise(periods), 2):
        if later[0] <= earlier[1]:
            yield _("Wave %(number)s must start after the wave before it ends.") % {
                "number": number
            }
