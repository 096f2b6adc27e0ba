"""The work of labelling. The run gives it the same cap, retries and safety as collection."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Avg, Exists, OuterRef
from django.db.models.functions import Length

from panels.audits.design.askings import askings
from panels.audits.models import Audit, Wave
from panels.collecting.adapters.interface import Request
from panels.collecting.connections.endpoints import price_of
from panels.collecting.models import Connection, Lane
from panels.collecting.prices import estimate
from panels.collecting.runs import actions, notices, queue
from panels.collecting.runs.work import Replied, Work
from panels.fieldwork.models import Observation
from panels.judging.labelling import asking
from panels.judging.labelling.standing import LABELS
from panels.judging.labels.storing import store_labels, unlabelled
from panels.judging.models import Draw, Label
from panels.judging.sheet import MOST_SHOWN
from panels.method.vocabulary import SURVEY_PANELS

USUAL_ANSWER = 2_000  # characters, with its question and links


class Labels(Work):
    """A subject is an answer's key."""

    def connections(self) -> list[Connection]:
        return list(self.audit.connections.filter(product=None)) if self.audit.assisted else []

    def expected(self, connection: Connection) -> tuple[int, Request]:
        count = 0
        if self.is_wanted(self.wave):
            labelled = Label.objects.filter(
                observation__audit=self.audit, observation__wave=self.wave.number
            )
            to_come = 0 if self.wave.closed_at else self._planned() - labelled.count()
            count = max(to_come, unlabelled(self.audit, self.wave.number).count())
        return count, usual_request(self.audit)

    def subjects(self, connection: Connection) -> list[str]:
        keys = unlabelled(self.audit, self.wave.number).values_list("pk", flat=True)
        return list(map(str, keys))

    def following(self, answers: Sequence[Observation]) -> Iterable[str]:
        return (str(answer.pk) for answer in answers if answer.entity_id)

    def requests(self, connection: Connection, subjects: Sequence[str]) -> list[Request | None]:
        requests = asking.requests_for(self.audit, list(map(int, subjects)))
        return [requests.get(int(subject)) for subject in subjects]

    def store(self, connection: Connection, replies: Sequence[Replied]) -> list[Observation | None]:
        keys = [int(one.subject) for one in replies]
        occasions = asking.occasions_of(keys)
        labels = [
            asking.label_from(one.reply, key, occasions[key], self.audit.rubric)
            for key, one in zip(keys, replies, strict=True)
        ]
        store_labels(self.audit, self.wave.number, labels, actor=None)
        # The reply about an answer that was erased meanwhile may quote it.
        kept = Observation.objects.filter(text__isnull=False).in_bulk(keys)
        return [kept.get(key) for key in keys]

    def is_wanted(self, wave: Wave) -> bool:
        return self.audit.assisted and not self.audit.draws.filter(wave=wave.number).exists()

    @transaction.atomic
    def take_in_arrivals(self, lane: Lane) -> None:
        """Answers from people and from files. Beyond what the design plans, a lead must agree."""
        queue.lock_plan(self.audit)
        lane.refresh_from_db()
        known = set(lane.pending.values_list("subject", flat=True))
        if new := [one for one in self.subjects(lane.connection) if one not in known]:
            queue.add_requests(lane, new)
            if lane.planned > self._planned() and not lane.pause:
                lane.pause = Lane.Pause.MORE
                notices.paused(lane)
            lane.save()
            actions.wake(lane.run)

    def _planned(self) -> int:
        audit, number = self.audit, self.wave.number
        if audit.is_question_audit:
            judged = sum(one.repeats for one in askings(audit, number) if one.entity)
            return judged * audit.products.filter(from_wave__lte=number).count()
        each = audit.prompts_per_person or audit.prompt_set.filter(asked=True).count()
        return each * audit.slots.filter(wave=self.wave, panel__in=SURVEY_PANELS).count()


def usual_request(audit: Audit) -> Request:
    """For an estimate. Facts that are tied to questions are taken to be spread evenly."""
    facts = audit.referencefact_set.all()
    general = facts.filter(questions=[]).count()
    shown = general + (facts.count() - general) / max(audit.prompt_set.count(), 1)
    length = facts.aggregate(usual=Avg(Length("statement") + Length("source")))["usual"] or 0
    size = USUAL_ANSWER + round(min(shown, MOST_SHOWN) * (float(length) + 50))
    return Request(
        "x" * size, instructions=asking.briefing(audit), schema=asking.schema_of(audit.rubric)
    )


def labelling_cost(audit: Audit, answers: int) -> dict[str, float | None]:
    """For a planner: in US dollars, under the judge model's name. Empty if there is none."""
    judge = audit.connections.filter(product=None).first()
    if not (judge and audit.assisted):
        return {}
    price = price_of(judge)
    return {str(judge): answers * estimate(price, usual_request(audit)) if price else None}


def label_arrivals() -> None:
    """The clock looks at each wave that is being labelled, until its checks are drawn."""
    drawn = Draw.objects.filter(audit=OuterRef("run__audit"), wave=OuterRef("run__wave__number"))
    lanes = Lane.objects.filter(~Exists(drawn), kind=LABELS)
    for lane in list(lanes.select_related("run__wave__audit")):
        Labels(lane.run.wave).take_in_arrivals(lane)
