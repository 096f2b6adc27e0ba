"""What becomes of a request that has landed. Only a reply is ever stored; a failure is counted."""

import logging
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from panels.collecting.adapters.failures import (
    Failure,
    Halt,
    RateLimited,
    Rejected,
    Transient,
    Unusable,
)
from panels.collecting.adapters.interface import Reply
from panels.collecting.models import Lane, PendingRequest, RawReply, Receipt
from panels.collecting.runs import pacing
from panels.collecting.runs.flight import Outcome
from panels.collecting.runs.queue import LAP
from panels.collecting.runs.work import Replied, Work
from panels.core.database.prepared import insert
from panels.fieldwork.models import Observation

State = PendingRequest.State
LOST = "lost"

logger = logging.getLogger(__name__)


class _First(NamedTuple):
    outcome: Outcome
    reply: Reply
    subject: str
    sent: int


def store_replies(
    lane: Lane, work: Work, replies: Sequence[tuple[Outcome, Reply]], now: datetime
) -> list[Observation]:
    """The first reply to a request counts, even from a collector that was taken for dead."""
    unanswered = PendingRequest.objects.filter(pk__in=[one.sending.pending for one, _ in replies])
    found = {
        pk: (subject, sent) for pk, subject, sent in unanswered.values_list("pk", "subject", "sent")
    }
    firsts = [
        _First(one, reply, *found[key])
        for one, reply in replies
        if (key := one.sending.pending) in found
    ]
    if not firsts:
        return []
    owners = work.store(
        lane.connection, [Replied(f.subject, f.reply, f.outcome.at) for f in firsts]
    )
    kept = [(first, owner) for first, owner in zip(firsts, owners, strict=True) if owner]
    raws = [RawReply(body=first.reply.raw) for first, _owner in kept]
    receipts = [_receipt(lane, *one, raw) for one, raw in zip(kept, raws, strict=True)]
    insert(*receipts)
    for raw, receipt in zip(raws, receipts, strict=True):
        raw.receipt_id = receipt.pk
    insert(*raws)
    unanswered.delete()
    pacing.note_answers(lane, len(receipts), now)
    digests = {str(receipt.pk): receipt.digest for receipt in receipts}
    work.audit.log("replies.kept", actor=None, digests=digests)
    return [owner for _first, owner in kept]


def _receipt(lane: Lane, first: _First, owner: Observation, raw: RawReply) -> Receipt:
    reply = first.reply
    return Receipt(
        lane_id=lane.pk,
        observation_id=owner.pk,
        state=reply.state.value,
        input_tokens=reply.usage.input_tokens,
        output_tokens=reply.usage.output_tokens,
        searches=reply.usage.searches,
        cost=None if reply.cost is None else float(reply.cost),
        milliseconds=round(first.outcome.seconds * 1000),
        repeated=first.sent - 1,
        digest=raw.digest,
    )


def note_failure(lane: Lane, pending: PendingRequest, error: Exception, now: datetime) -> None:
    """A request is asked again only if no output came back."""
    if not isinstance(error, Failure):
        logger.error("A request of lane %s broke off.", lane.pk, exc_info=error)
        lane.pause, error = Lane.Pause.FAULT, Transient(maybe_billed=True)
    _release(lane, pending, error.kind)
    lane.last_cause, lane.last_detail = error.cause, error.detail
    if error.maybe_billed and not error.cost:
        lane.unseen_cost += pending.reserved
    if isinstance(error, RateLimited):
        pacing.note_rate_limit(lane, error.delay, now)
    elif isinstance(error, Halt) and not (isinstance(error, Rejected) and lane.answered):
        lane.pause = error.kind
        pending.position += LAP
    else:
        if isinstance(error, Unusable) and error.usage and error.usage.output_tokens:
            pending.state = State.ENDED
        else:
            # Once the settings have worked, a rejection may be of this one question.
            pacing.try_later(pending, now, hopeless=isinstance(error, Rejected))
        pacing.note_failure(lane, now)
    pending.save()


def cannot_connect(lane: Lane, error: Failure, now: datetime) -> None:
    """No request was sent, since the key or the address is not to be had."""
    lane.last_cause, lane.last_detail = error.cause, error.detail
    if isinstance(error, Halt):
        lane.pause = error.kind
    else:
        lane.failed_in_a_row += pacing.OUTAGE
        pacing.note_failure(lane, now)


def write_off(lane: Lane, pending: PendingRequest) -> None:
    """It was in flight when its collector died, which is no failure of the provider."""
    _release(lane, pending, LOST)
    lane.unseen_cost += pending.reserved
    pending.save()


def _release(lane: Lane, pending: PendingRequest, failure: str) -> None:
    pending.state, pending.collector, pending.failure = State.WAITING, None, failure
    lane.failures[failure] = lane.failures.get(failure, 0) + 1
