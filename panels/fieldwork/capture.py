"""Recording an observation. Sending the same one again is safe."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits.design.prompts import wordings
from panels.audits.models import Audit, PromptText, Wave
from panels.audits.permissions import Permission, require
from panels.core.database.prepared import insert, prepared, update
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.record_rules import enforce
from panels.fieldwork import askers, duplicates, evidence, holds, slots
from panels.fieldwork.evidence import Screenshot
from panels.fieldwork.models import Assignment, Observation, ObservationText, Slot
from panels.fieldwork.models.observation import WAVE_NOT_OPEN
from panels.fieldwork.record_rules import OBSERVATION_RULES
from panels.fieldwork.texts import TextRow, seal
from panels.method.draws.prompts import drawn_prompts
from panels.method.vocabulary import SURVEY_PANELS, Invalidity, Outcome

CLOCK_ERROR = timedelta(minutes=10)


@dataclass(frozen=True, kw_only=True)
class Capture:
    """What one person saw after one prompt. For an access failure, `answer` describes it."""

    prompt: int | None = None  # may be left out where each person asks only one
    answer: str = ""
    access_failure: bool = False
    screenshots: Sequence[File[bytes]] = ()
    links: Sequence[str] = ()
    model_label: str = ""
    plan: str = ""
    observed_at: datetime | None = None
    asker: str = ""  # an `Observation.Asker`, where an auditor records it


class Receipt(NamedTuple):
    observation: Observation
    created: bool


def record_observation(
    audit: Audit, slot_number: int, capture: Capture, *, rank: int = 0, actor: User
) -> Receipt:
    """An auditor records what the person at `rank` of a slot saw."""
    require(actor, Permission.CAPTURE, audit)
    screenshots = check(capture)
    with transaction.atomic():
        slot = slots.lock_numbered(audit, slot_number)
        person = holds.person_for_auditor(slot, rank, actor)
        return record(person, capture, screenshots, actor=actor)


def check(capture: Capture) -> list[Screenshot]:
    """Refuse what cannot be stored. Reading pictures takes time, so no lock is held yet."""
    enforce(OBSERVATION_RULES, vars(capture) | {"needs_answer": not capture.access_failure})
    if len(capture.screenshots) > evidence.MOST_FILES:
        message = _("Send at most %(limit)s screenshots.") % {"limit": evidence.MOST_FILES}
        raise ValidationError({"screenshots": message})
    return list({shot.digest: shot for shot in map(evidence.inspect, capture.screenshots)}.values())


def record(
    person: Assignment, capture: Capture, screenshots: list[Screenshot], *, actor: User | None
) -> Receipt:
    """Store a checked capture, in a transaction that has locked the person's slot."""
    slot = person.slot
    asked = _asked(slot)
    wording = _chosen(asked, capture.prompt)
    in_slot = _answers_in(slot)
    earlier = {seen.prompt_id: seen for seen in in_slot if seen.rank == person.rank}
    if stored := earlier.get(wording.prompt_id):
        require_same(stored, wording.text, capture, screenshots)
        return Receipt(stored, created=False)

    require_turn(slot, person.rank)
    participant = person.participant
    if actor and capture.asker == Observation.Asker.AUDITOR:
        participant = askers.in_slot(actor, slot)
    if participant.erased_at:
        raise slots.participant_erased()
    if wording != asked[len(earlier)]:
        raise Refused(_("Answer the prompts in their order."))
    # A reserve asks all of the slot's prompts, which may share a chat. An earlier answer stands.
    spare = duplicates.standing(seen for seen in in_slot if seen.prompt_id == wording.prompt_id)
    text, digest = _seal(wording.text, capture, screenshots)
    is_held = slot.audit.assisted and slot.panel in SURVEY_PANELS  # until the checks are drawn
    observation = Observation(
        audit=slot.audit,
        code=f"S{slot.number:07}-{person.rank:02}-{len(earlier) + 1:02}",
        participant=participant,
        slot=slot,
        wave=slot.wave.number,
        panel=slot.panel,
        country=slot.country,
        language=slot.language,
        prompt_id=wording.prompt_id,
        model_label=capture.model_label,
        plan=capture.plan,
        observed_at=time_of(capture, slot.wave),
        origin=Observation.Origin.AUDITOR if actor else Observation.Origin.PARTICIPANT,
        asker=capture.asker if actor else "",
        recorded_by=actor,
        digest=digest,
        awaits_judges=not capture.access_failure and not is_held,
        awaits_check=actor is None and not spare,
        invalid=Invalidity.DUPLICATE if spare else "",
        outcome=Outcome.ACCESS_FAILURE if capture.access_failure else "",
    )
    finished = capture.access_failure or wording == asked[-1]
    update(slot, state=Slot.State.FINISHED if finished else Slot.State.STARTED)
    _store(observation, text, screenshots)
    return Receipt(observation, created=True)


def progress(slot: Slot) -> tuple[Sequence[PromptText], int]:
    """What a slot asks, and how much of it the person whose turn it is has answered."""
    asked = _asked(slot)
    if slot.state == Slot.State.FINISHED:
        return asked, len(asked)  # A lower count would give away an access failure.
    return asked, sum(seen.rank == slot.turn for seen in _answers_in(slot))


def _asked(slot: Slot) -> Sequence[PromptText]:
    audit, wave = slot.audit, slot.wave
    if wave.opened_at is None:
        every: Sequence[PromptText] = wordings(audit, wave.number, slot.language)
    else:
        every = _asked_since(wave.opened_at, audit, wave.number, slot.language)
    return drawn_prompts(every, audit.prompts_per_person, audit.seed, slot.number)


@lru_cache(maxsize=1024)
def _asked_since(
    opened_at: datetime, audit: Audit, wave: int, language: str
) -> Sequence[PromptText]:
    """No amendment reaches a wave that has opened, so its wordings are read once."""
    return tuple(wordings(audit, wave, language))


def _answers_in(slot: Slot) -> list[Observation]:
    return [] if (slot.turn, slot.state) == (0, Slot.State.OPEN) else _observations(slot.pk)


@prepared
def _observations(slot_id: int) -> QuerySet[Observation]:
    return Observation.objects.filter(slot=slot_id)


def require_turn(slot: Slot, rank: int) -> None:
    if rank < slot.turn:
        raise Refused(_("This place has passed to someone else, and takes no more answers."))
    if rank == slot.turn and slot.state == Slot.State.FINISHED:
        raise Refused(_("This place is finished, and takes no more answers."))
    slots.require_open(slot.wave)
    if slot.state == Slot.State.UNFILLED:
        raise slots.no_reserve()
    if rank > slot.turn:
        raise Refused(_("This is a reserve’s place. The organiser will say if it is needed."))


@contextmanager
def while_the_wave_is_open() -> Iterator[None]:
    """It may close after it was read, which the database notices."""
    try:
        yield
    except IntegrityError as error:
        if WAVE_NOT_OPEN in str(error):
            raise slots.wave_closed() from None
        raise


def _store(observation: Observation, text: TextRow, screenshots: list[Screenshot]) -> None:
    with while_the_wave_is_open():
        insert(observation)
    insert(ObservationText(observation=observation, **text._asdict()))
    evidence.attach(observation, screenshots)
    observation.audit.log(
        "observation.recorded",
        actor=observation.recorded_by,
        observation=observation.code,
        digest=observation.digest,
    )


def _seal(
    wording: str, capture: Capture, screenshots: list[Screenshot], salt: str = ""
) -> tuple[TextRow, str]:
    files = [shot.digest for shot in screenshots]
    return seal(wording, capture.answer, capture.links, files, salt)


def require_same(
    stored: Observation, wording: str, capture: Capture, screenshots: list[Screenshot]
) -> None:
    text = getattr(stored, "text", None)
    same = (
        text is not None
        and _seal(wording, capture, screenshots, text.salt)[1] == stored.digest
        and (capture.model_label, capture.plan) == (stored.model_label, stored.plan)
        and stored.asker in ("", capture.asker)
        and capture.access_failure == (stored.outcome == Outcome.ACCESS_FAILURE)
    )
    if not same:
        raise Refused(
            _("A different answer to this prompt is already stored. The first one stands.")
        )


def _chosen(asked: Sequence[PromptText], prompt: int | None) -> PromptText:
    for wording in asked:
        if wording.prompt_id == prompt or (prompt is None and len(asked) == 1):
            return wording
    raise ValidationError({"prompt": _("Name one of the prompts that this slot asks.")})


def time_of(capture: Capture, wave: Wave) -> datetime:
    now = timezone.now()
    time = capture.observed_at or now
    assert wave.opened_at
    if not wave.opened_at - CLOCK_ERROR <= time <= now + CLOCK_ERROR:
        message = _("Give a time between the wave’s opening and now, or leave it empty.")
        raise ValidationError({"observed_at": message})
    return time
