"""A person answers a prompt once in a wave and panel. A second valid record would count twice.

Slots hold that for captures. An imported row may be a corrected copy of any observation.
"""

from datetime import datetime

from panels.fieldwork.models import Observation

FIELDS = ("participant__pseudonym", "wave", "panel", "text__prompt", "observed_at")
Occasion = tuple[str, int, str, str | datetime]


def occasion(
    participant: str, wave: int, panel: str, prompt: str | None, observed_at: datetime | None
) -> Occasion | None:
    """The prompt tells a person's answers apart, or else the time. With neither, nothing does."""
    which = " ".join((prompt or "").split()) or observed_at
    return (participant, wave, panel, which) if which else None


def stand_in(observation: Observation) -> str | None:
    """The id of a valid observation of the same occasion, imported since this one was invalid."""
    marked = observation.validity_checks.exclude(reason="").order_by("pk").first()
    since = marked.made_at if marked else observation.recorded_at
    theirs = Observation.objects.filter(participant=observation.participant_id)
    own = occasion(*theirs.values_list(*FIELDS).get(pk=observation.pk))
    rows = theirs.filter(invalid="", slot=None, recorded_at__gt=since).values_list("code", *FIELDS)
    return next((code for code, *rest in rows if own and occasion(*rest) == own), None)
