"""One collector's work on one run.

A place in flight is given up only in the transaction that stores its reply. So a kill, at any
moment, loses nothing but the requests in flight.
"""

from collections import Counter
from datetime import datetime
from math import ceil

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from panels.collecting.adapters.failures import Failure
from panels.collecting.adapters.interface import Endpoint, Reply
from panels.collecting.connections.endpoints import endpoint_of
from panels.collecting.models import Connection, Lane, PendingRequest, Run
from panels.collecting.prices import FREE, most_input
from panels.collecting.runs import cap, notices, outcomes, pacing, queue, statements
from panels.collecting.runs.answers import ANSWERS
from panels.collecting.runs.flight import Outcome, Sending
from panels.collecting.runs.presence import Presence
from panels.collecting.runs.statements import InFlight
from panels.collecting.runs.work import work_of
from panels.core.database.prepared import update

State = PendingRequest.State
COUNTERS = [field.attname for field in Lane._meta.concrete_fields if not field.is_relation]


class Shift:
    def __init__(self, run: Run, presence: Presence) -> None:
        self.run, self.presence, self.work = run, presence, work_of(run.wave)
        self.flying: set[int] = set()
        self.landed: list[Outcome] = []
        # By connection and its revision.
        self._endpoints: dict[tuple[int, int], Endpoint | Failure] = {}
        self._unopened: list[Connection] = []

    def take_turn(self) -> list[Sending]:
        """If the database fails, what has landed stays for the next turn."""
        # Looking an address up can be slow, so no lock is held meanwhile.
        while self._unopened:
            connection = self._unopened.pop()
            try:
                opened: Endpoint | Failure = endpoint_of(connection, self.run.wave.number)
            except Failure as failure:
                opened = failure
            self._endpoints[connection.pk, connection.revision] = opened
        sendings = self._turn()
        self.flying = self._awaited() | {sending.pending for sending in sendings}
        self.landed = []
        return self.take_turn() if self._unopened and not sendings else sendings

    @transaction.atomic
    def _turn(self) -> list[Sending]:
        [plan] = statements.locked_plan(self.run.audit_id)
        [wave] = statements.locked_wave(self.run.wave_id)
        self.presence.beat()
        now = timezone.now()
        lanes = {lane.pk: lane for lane in statements.lanes_of(self.run.pk)}
        for lane in lanes.values():
            lane.run = self.run
        before = {pk: _counters(lane) for pk, lane in lanes.items()}
        wanted = [lane for lane in lanes.values() if self.work[lane.kind].is_wanted(wave)]
        for lane in lanes.values():
            self._take_in(lane, wanted, now)
        in_flight = self._still_in_flight(lanes)
        reserved = [one.reserved for one in in_flight if one.lane in lanes]
        budget = cap.Budget(plan.max_cost, lanes.values(), reserved)
        sendings = []
        for lane in sorted(wanted, key=lambda lane: lane.answered / max(lane.planned, 1)):
            sendings += self._claim(lane, self._room(lane, in_flight, budget, now), budget, now)
        for lane in lanes.values():
            if lane not in wanted:
                queue.end_requests(lane)
            if lane.pause and lane.pause != before[lane.pk]["pause"]:
                notices.paused(lane)
            changed = {
                key: new for key, new in _counters(lane).items() if new != before[lane.pk][key]
            }
            if changed:
                update(lane, **changed)
        return sendings

    def _take_in(self, lane: Lane, wanted: list[Lane], now: datetime) -> None:
        replies, failed = [], {}
        for outcome in self.landed:
            if outcome.sending.lane == lane.pk:
                cap.charge(lane, getattr(outcome.result, "cost", None))
                if isinstance(outcome.result, Reply):
                    replies.append((outcome, outcome.result))
                else:
                    failed[outcome.sending.pending] = outcome.result
        if replies and lane in wanted:
            stored = outcomes.store_replies(lane, self.work[lane.kind], replies, now)
            for other in wanted if lane.kind == ANSWERS else []:
                queue.add_requests(other, self.work[other.kind].following(stored))
        elif replies:
            late = lane.pending.filter(pk__in=[one.sending.pending for one, _reply in replies])
            late.update(state=State.ENDED, collector=None, failure="late")
        if failed:
            for pending in lane.pending.filter(pk__in=failed, collector=self.presence.row):
                outcomes.note_failure(lane, pending, failed[pending.pk], now)

    def _still_in_flight(self, lanes: dict[int, Lane]) -> list[InFlight]:
        """In all of the audit's runs, after writing off those of this one that nobody awaits."""
        in_flight, lost = [], []
        for one in map(InFlight._make, statements.in_flight(self.run.audit_id)):
            # Its own are lost if a turn committed without the collector hearing so.
            is_own = one.collector == self.presence.row.pk and one.lane in lanes
            if one.pk in self.flying if is_own else one.process is not None:
                in_flight.append(one)
            elif one.lane in lanes:
                lost.append(one.pk)
        for pending in PendingRequest.objects.filter(pk__in=lost) if lost else []:
            outcomes.write_off(lanes[pending.lane_id], pending)
        return in_flight

    def _room(
        self, lane: Lane, in_flight: list[InFlight], budget: cap.Budget, now: datetime
    ) -> int:
        most = pacing.most_at_once(lane, now)
        endpoint = self._endpoints.get((lane.connection_id, lane.connection.revision))
        is_free = isinstance(endpoint, Endpoint) and endpoint.price == FREE
        if budget.cap is not None and not (lane.answered or is_free):
            most = min(most, 1)  # until a reply has shown what they cost
        held = Counter(one.collector for one in in_flight if one.connection == lane.connection_id)
        share = ceil(most / self.presence.collectors)
        return min(most - held.total(), share - held[self.presence.row.pk])

    def _claim(self, lane: Lane, room: int, budget: cap.Budget, now: datetime) -> list[Sending]:
        if room <= 0:
            return []
        due = lane.pending.filter(state=State.WAITING, due_at__lte=now).order_by("position")
        # Another collector may have written off a request whose reply this one still awaits.
        awaited = self._awaited()
        subjects = {pk: s for pk, s in due.values_list("pk", "subject")[:room] if pk not in awaited}
        if not subjects or not (endpoint := self._endpoint(lane, budget, now)):
            return []
        made = self.work[lane.kind].requests(lane.connection, list(subjects.values()))
        requests = {pk: request for pk, request in zip(subjects, made, strict=True) if request}
        if void := subjects.keys() - requests.keys():
            lane.pending.filter(pk__in=void).update(state=State.ENDED)
        if not requests:
            return []
        longest = max(requests.values(), key=most_input)
        sendings = []
        for pk, request in requests.items():
            if (amount := budget.reserve(lane, endpoint, longest)) is None:
                break
            sendings.append(Sending(self.run.pk, lane.pk, pk, amount, endpoint, request))
        if sendings:
            PendingRequest.objects.filter(pk__in=[one.pending for one in sendings]).update(
                state=State.SENT,
                collector=self.presence.row,
                reserved=sendings[0].reserved,
                sent=F("sent") + 1,
            )
            lane.sent += len(sendings)
        elif not budget.in_flight:
            lane.pause = Lane.Pause.CAP
        return sendings

    def _awaited(self) -> set[int]:
        return self.flying - {outcome.sending.pending for outcome in self.landed}

    def _endpoint(self, lane: Lane, budget: cap.Budget, now: datetime) -> Endpoint | None:
        key = (lane.connection_id, lane.connection.revision)
        endpoint = self._endpoints.get(key)
        if endpoint is None:
            self._unopened.append(lane.connection)
        elif isinstance(endpoint, Failure):
            outcomes.cannot_connect(lane, endpoint, now)
            del self._endpoints[key]
        elif budget.cap is not None and endpoint.price is None:
            lane.pause = Lane.Pause.NO_PRICE
        else:
            return endpoint
        return None


def _counters(lane: Lane) -> dict[str, object]:
    return {name: getattr(lane, name) for name in COUNTERS} | {"failures": dict(lane.failures)}
