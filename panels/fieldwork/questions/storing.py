"""Storing answers to planned questions, each once and sealed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from panels.audits.design.askings import Asking
from panels.audits.models import Audit
from panels.core.models import User
from panels.fieldwork import evidence
from panels.fieldwork.models import Observation, ObservationText, Participant
from panels.fieldwork.questions.planned import PlannedAnswer
from panels.fieldwork.texts import seal
from panels.method.vocabulary import Outcome


@dataclass(frozen=True)
class Answer:
    """For an access failure, `text` describes it."""

    planned: PlannedAnswer
    text: str
    links: Sequence[str] = ()
    model_label: str = ""
    observed_at: datetime | None = None
    access_failure: bool = False
    participant: Participant | None = None
    plan: str = ""
    screenshots: Sequence[evidence.Screenshot] = ()


def store_answers(
    audit: Audit, answers: Sequence[Answer], origin: Observation.Origin, *, actor: User | None
) -> list[Observation]:
    """Call it last in a transaction. The database refuses a closed wave and a filled place."""
    sealed = [
        seal(one.planned.asking.wording, one.text, one.links, [s.digest for s in one.screenshots])
        for one in answers
    ]
    observations = Observation.objects.bulk_create(
        Observation(
            audit=audit,
            code=answer.planned.code,
            **answer.planned.place._asdict(),
            country=answer.planned.asking.language.country,
            participant=answer.participant,
            model_label=answer.model_label,
            plan=answer.plan,
            observed_at=answer.observed_at or timezone.now(),
            origin=origin,
            asker=Observation.Asker.AUDITOR if origin == Observation.Origin.AUDITOR else "",
            recorded_by=actor,
            digest=digest,
            # With assisted judging, only the draw of checks sends an answer to a judge.
            awaits_judges=is_judged(answer.planned.asking)
            and not (answer.access_failure or audit.assisted),
            outcome=Outcome.ACCESS_FAILURE if answer.access_failure else "",
        )
        for answer, (_text, digest) in zip(answers, sealed, strict=True)
    )
    ObservationText.objects.bulk_create(
        ObservationText(observation=observation, **text._asdict())
        for observation, (text, _digest) in zip(observations, sealed, strict=True)
    )
    for observation, answer in zip(observations, answers, strict=True):
        evidence.attach(observation, answer.screenshots)
    digests = {observation.code: observation.digest for observation in observations}
    if origin == Observation.Origin.IMPORT:
        audit.log("observations.imported", actor=actor, added=len(digests), digests=digests)
    else:
        audit.log("answers.recorded", actor=actor, count=len(digests), digests=digests)
    return observations


def is_judged(asking: Asking) -> bool:
    return asking.language.judged and not asking.question.is_open
