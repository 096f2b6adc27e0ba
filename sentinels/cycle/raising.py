"""The amendment that has a country observed more often."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.design.versions import amending
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.audits.waves import next_wave
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.drawn_slots import add_slots, drawn_slots
from panels.method.draws.sentinel import slots_for_raised_class
from panels.method.vocabulary import Frequency
from sentinels.cycle.design import countries_in_force, design_of
from sentinels.models import FrequencyRaise


def raise_frequency(
    audit: Audit, country: str, frequency: str, *, reason: str, actor: User
) -> None:
    require(actor, Permission.MANAGE, audit)
    with amending(audit, reason, actor=actor) as amendment:
        entry = countries_in_force(audit).get(country)
        if entry is None or not entry.eligible:
            raise ValidationError({"country": _("Choose an eligible country.")})
        if frequency <= (entry.frequency or Frequency.ONCE):
            message = _("Within a cycle, a country's frequency class can only rise.")
            raise Refused(message, rule="N08")
        wave = next_wave(audit).number
        amendment.add(FrequencyRaise(country=country, frequency=frequency, from_wave=wave))
        slots = slots_for_raised_class(
            design_of(audit), drawn_slots(audit), country, Frequency(frequency), wave
        )
        add_slots(audit, slots, amendment=amendment.id)
