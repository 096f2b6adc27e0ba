"""How far a run is, for the page, the API and the command line. None of it is a verdict."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.collecting.models import Collector, Lane, PendingRequest, Run
from panels.collecting.runs.answers import ANSWERS, Answers
from panels.collecting.runs.presence import is_alive
from panels.collecting.runs.queue import holding

State = PendingRequest.State
MOST_LISTED = 20
FAILURES = {
    "rate_limit": _("Rate limit"),
    "transient": _("No reply"),
    "unusable": _("Unusable reply"),
    "no_credit": _("No credit"),
    "bad_key": _("Key not accepted"),
    "retired_model": _("Model not offered"),
    "rejected": _("Rejected by the provider"),
    "lost": _("In flight when the site stopped"),
    "late": _("Came after the wave had closed"),
}


class Standing(models.TextChoices):
    """In this order, the first that any lane has is its run's."""

    SENDING = "sending", _("Collecting")
    SLOWED = "slowed", _("Slowed down")
    PAUSED = "paused", _("Paused")
    INCOMPLETE = "incomplete", _("Some requests failed")
    DONE = "done", _("Done")


def stalled_lanes() -> models.QuerySet[Lane]:
    """Those that wait for a lead."""
    paused = ~models.Q(pause="") & models.Q(holding(State.WAITING))
    return Lane.objects.filter(paused | models.Q(holding(State.SET_ASIDE)))


@dataclass(frozen=True)
class LaneProgress:
    lane: Lane
    left: Counter[str]  # its pending requests, by state

    @property
    def standing(self) -> Standing:
        lane, to_send = self.lane, self.left[State.WAITING] + self.left[State.SENT]
        if lane.pause and (to_send or self.left[State.SET_ASIDE]):
            return Standing.PAUSED
        if to_send:
            return Standing.SLOWED if lane.window else Standing.SENDING
        return Standing.INCOMPLETE if self.left[State.SET_ASIDE] else Standing.DONE

    @property
    def pause(self) -> str:
        return self.lane.pause if self.standing == Standing.PAUSED else ""

    @property
    def pause_cause(self) -> str:
        """Where the site itself found no key or refused the address, no provider is to blame."""
        of_settings = self.pause in (Lane.Pause.BAD_KEY, Lane.Pause.REJECTED)
        if of_settings and self.pause not in self.lane.failures:
            return gettext(self.lane.last_cause)
        return self.pause and str(Lane.Pause(self.pause).label)

    @property
    def in_flight(self) -> int:
        return self.left[State.SENT]

    @property
    def set_aside(self) -> int:
        return self.left[State.SET_ASIDE]

    @property
    def ended(self) -> int:
        return self.left[State.ENDED]

    @property
    def is_unpriced(self) -> bool:
        first = None if self.lane.cost else self.lane.receipts.values_list("cost").first()
        return first == (None,)

    @property
    def waits_until(self) -> datetime | None:
        waits = self.standing == Standing.SLOWED and self.lane.not_before > timezone.now()
        return self.lane.not_before if waits else None

    @property
    def failures(self) -> list[tuple[str, int]]:
        return [
            (str(FAILURES.get(kind, kind)), n) for kind, n in sorted(self.lane.failures.items())
        ]

    @property
    def last_failure(self) -> str:
        """Without what the cause of its pause says already."""
        cause = self.lane.last_cause and gettext(self.lane.last_cause)
        detail = self.lane.last_detail
        if self.pause and cause == self.pause_cause:
            return detail
        return f"{cause} ({detail})" if detail else cause


class Progress:
    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def lanes(self) -> list[LaneProgress]:
        lanes = list(self.run.lanes.select_related("connection__product"))
        left: dict[int, Counter[str]] = defaultdict(Counter)
        pending = PendingRequest.objects.filter(lane__in=lanes).values_list("lane", "state")
        for lane, state, count in pending.annotate(rows=models.Count("*")):
            left[lane][state] = count
        return [LaneProgress(lane, left[lane.pk]) for lane in lanes]

    @property
    def standing(self) -> Standing:
        found = {lane.standing for lane in self.lanes}
        standing = next((one for one in Standing if one in found), Standing.DONE)
        is_sending = standing in (Standing.SENDING, Standing.SLOWED)
        return Standing.PAUSED if is_sending and self.is_abandoned else standing

    @property
    def is_sending(self) -> bool:
        return self.standing in (Standing.SENDING, Standing.SLOWED)

    @cached_property
    def is_abandoned(self) -> bool:
        """By the command that worked on it."""
        return not (self.run.on_site or any(map(is_alive, Collector.objects.filter(run=self.run))))

    @property
    def can_resume(self) -> bool:
        stalled = (Standing.PAUSED, Standing.INCOMPLETE)
        return self.standing in stalled or any(one.standing in stalled for one in self.lanes)

    @property
    def planned(self) -> int:
        return sum(one.lane.planned for one in self.lanes)

    @property
    def answered(self) -> int:
        return sum(one.lane.answered for one in self.lanes)

    @property
    def cost(self) -> float:
        return sum(one.lane.cost for one in self.lanes)

    @property
    def unseen_cost(self) -> float:
        return sum(one.lane.unseen_cost for one in self.lanes)

    @cached_property
    def unanswered(self) -> list[tuple[str, str, str]]:
        """The first questions that failed for now or for good: product, wording and cause."""
        work, found = Answers(self.run.wave), []
        for one in self.lanes:
            if one.lane.kind == ANSWERS and one.set_aside + one.ended:
                failed = one.lane.pending.filter(state__in=[State.SET_ASIDE, State.ENDED])
                rows = failed.exclude(failure="").order_by("pk")[:MOST_LISTED]
                connection = one.lane.connection
                found += [
                    (str(connection), work.wording_of(row.subject), str(FAILURES[row.failure]))
                    for row in rows
                ]
        return found[:MOST_LISTED]
