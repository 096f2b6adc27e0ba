"""A person answers a prompt once in a wave and panel. A second valid record would count twice.

So would a second valid answer to a prompt in one slot, whichever of its people gave it. An imported
row may be a corrected copy of any observation, and then holds its place.
"""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from panels.fieldwork.models import Observation
from panels.tables.spelling import fold

FIELDS = ("participant__pseudonym", "wave", "panel", "text__prompt", "observed_at")
Occasion = tuple[str, int, str, str | datetime]


def occasion(
    participant: str, wave: int, panel: str, prompt: str | None, observed_at: datetime | None
) -> Occasion | None:
    """The prompt tells a person's answers apart, or else the time. With neither, nothing does."""
    which = fold(prompt or "") or observed_at
    return (participant, wave, panel, which) if which else None


def occupied() -> QuerySet[Observation]:
    """Those that leave no room for a copy: valid, or replaced by another answer in their slot."""
    rival = Observation.objects.filter(slot=OuterRef("slot"), prompt=OuterRef("prompt"), invalid="")
    return Observation.objects.filter(Q(invalid="") | Q(Exists(rival)))


def rivals(observation: Observation) -> QuerySet[Observation]:
    """The other answers to its prompt in its slot, in the order of their people."""
    if observation.slot_id is None:
        return Observation.objects.none()
    same = Observation.objects.filter(slot=observation.slot_id, prompt=observation.prompt_id)
    return same.exclude(pk=observation.pk).order_by("code")


def stand_in(observation: Observation) -> str | None:
    """The id of the valid observation that has this invalid one's place."""
    if observation.product_id:
        return None  # A question audit's answer keeps its place, or failures could be asked again.
    return _correction(observation) or standing(rivals(observation))


def standing(answers: Iterable[Observation]) -> str | None:
    """The id of the one that counts among a slot's answers to a prompt, or of its correction."""
    codes = (_correction(seen) if seen.invalid else seen.code for seen in answers)
    return next(filter(None, codes), None)


def _correction(observation: Observation) -> str | None:
    """The id of a valid observation of the same occasion, imported since this one was invalid."""
    marked = observation.validity_checks.exclude(reason="").order_by("pk").first()
    since = marked.made_at if marked else observation.recorded_at
    theirs = Observation.objects.filter(participant=observation.participant_id)
    own = occasion(*theirs.values_list(*FIELDS).get(pk=observation.pk))
    rows = theirs.filter(invalid="", slot=None, recorded_at__gt=since).values_list("code", *FIELDS)
    return next((code for code, *rest in rows if own and occasion(*rest) == own), None)
