"""Recording one answer, from an auditor or from a lead's script. Sending it again is safe."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Product, Wave
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork import askers, slots
from panels.fieldwork.capture import (
    Capture,
    Receipt,
    check,
    require_same,
    time_of,
    while_the_wave_is_open,
)
from panels.fieldwork.models import Observation
from panels.fieldwork.questions import finding, holds
from panels.fieldwork.questions.planned import PlannedAnswer
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.tables.faults import N_, translated

OTHER_WORDING = N_("This is not the design’s wording of the question. Ask it word for word.")
NO_REPEAT = N_("This question is asked several times. Say which repeat this is.")


def find_planned(
    wave: Wave,
    *,
    product: str = "",
    entity: str | None = None,
    question: str = "",
    language: str = "",
    prompt: str = "",
    repeat: int | None = None,
) -> PlannedAnswer:
    """Without its repeat, an answer that is sent again could not be told from the next one."""
    plan = finding.plan_of(wave)
    with finding.as_validation_error():
        asking = plan.asking(question, entity, language, prompt)
        if prompt and not finding.is_worded(asking, prompt):
            raise finding.Unplanned("prompt", OTHER_WORDING)
        if not repeat and asking.repeats > 1:
            raise finding.Unplanned("repeat", NO_REPEAT)
        if repeat and repeat > asking.repeats:
            raise finding.Unplanned("repeat", finding.beyond_repeats(asking.repeats))
        return PlannedAnswer(wave.number, plan.product(product), asking, repeat or 1)


def record_answer(wave: Wave, planned: PlannedAnswer, capture: Capture, *, actor: User) -> Receipt:
    """An auditor sends what they asked themselves, and a lead what would else be imported."""
    audit, product = wave.audit, planned.product
    if product.arrival == Product.Arrival.CONNECTION:
        raise Refused(translated(finding.arrives_otherwise(product), _))
    by_auditor = product.arrival == Product.Arrival.AUDITORS
    require(actor, Permission.CAPTURE if by_auditor else Permission.MANAGE, audit)
    capture = replace(capture, asker=Observation.Asker.AUDITOR if by_auditor else "")
    screenshots = check(capture)
    with transaction.atomic():
        if by_auditor:
            holds.lock_language(audit, planned.asking.language.tag)
        else:
            policies.lock(audit)  # as imports and the closing of a wave do
        if stored := stored_answer(planned):
            if by_auditor and stored.recorded_by_id != actor.pk:
                raise answered_already()
            require_same(stored, planned.asking.wording, capture, screenshots)
            return Receipt(stored, created=False)
        wave.refresh_from_db(fields=["closed_at"])
        slots.require_open(wave)
        holds.require_unattended(wave, planned, actor)
        if by_auditor:
            holds.require_theirs(audit, planned, actor)
        participant = askers.as_participant(actor, audit) if by_auditor else None
        if participant and participant.erased_at:
            raise slots.participant_erased()
        answer = Answer(
            planned,
            capture.answer,
            links=capture.links,
            model_label=capture.model_label,
            observed_at=time_of(capture, wave),
            access_failure=capture.access_failure,
            participant=participant,
            plan=capture.plan,
            screenshots=screenshots,
        )
        wave.holds.filter(code=planned.code).delete()
        origin = Observation.Origin.AUDITOR if by_auditor else Observation.Origin.IMPORT
        with while_the_wave_is_open():
            [observation] = store_answers(audit, [answer], origin, actor=actor)
        return Receipt(observation, created=True)


def stored_answer(planned: PlannedAnswer) -> Observation | None:
    return Observation.objects.filter(**planned.place._asdict()).first()


def answered_already() -> Refused:
    return Refused(_("This question has its answer already. The first one stands."))
