"""Where a lead who is a language's only judge is held up, and the page that lets them go on."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.core.models import User
from panels.judging.blinding import barred_for, open_to
from panels.judging.judges import judges_by_language
from panels.judging.queue import MOST_COUNTED


class HoldUp(NamedTuple):
    title: str
    address: str
    waiting: int


def hold_up(lead: User, audit: Audit) -> HoldUp | None:
    """For a lead with nothing left to rate. Either way on is disclosed on the card."""
    own = [tag for tag, judges in judges_by_language(audit).items() if judges == [lead]]
    waiting = audit.observations.filter(awaits_judges=True, invalid="", language__in=own)
    unrated = waiting.filter(open_to(lead.pk))
    barred = unrated.filter(barred_for(lead.pk))
    if wave := barred.order_by("wave").values_list("wave", flat=True).first():
        return HoldUp(
            _("Invite a judge, or check the answers although you have read their labels"),
            reverse("labels:waive", args=[audit.slug, wave]),
            barred.filter(wave=wave)[:MOST_COUNTED].count(),
        )
    if not unrated.exists() and (left := waiting[:MOST_COUNTED].count()):
        return HoldUp(
            _("Invite a second judge, or finish without one"),
            reverse("judging:close", args=[audit.slug]),
            left,
        )
    return None
