"""What a study's record says of the right of reply. Nothing in it follows the clock."""

from collections import defaultdict
from typing import Any

import msgspec

from panels.audits.models import Audit
from panels.method.record import day
from panels.method.replies import REPLIES, Dispute, Reply
from panels.method.vocabulary import DisputeState
from panels.tables.spelling import as_name


def reply_record(audit: Audit, last_wave: int) -> dict[str, Any]:
    """Every link that showed one of these waves, whatever became of it."""
    links = audit.reply_links.filter(first_wave__lte=last_wave).order_by("pk")
    sent: list[Any] = list(links.select_related("statement_text").prefetch_related("steps"))
    if not sent:
        return {}
    appeals = audit.appeals.filter(observation__wave__lte=last_wave).with_state().order_by("pk")
    disputes = defaultdict(list)
    for link, code, state in appeals.values_list("dispute__link", "observation__code", "state"):
        disputes[link].append(Dispute(code, DisputeState(state)))
    replies = [
        Reply(
            party=link.party,
            name=as_name(link.name),
            first_wave=link.first_wave,
            last_wave=link.last_wave,
            sent_on=day(link.created_at),
            deadline=day(link.expires_at),
            finished_on=day(step.made_at) if (step := link.taken.get("finished")) else None,
            revoked_on=day(link.ended_at) if link.status == link.Status.REVOKED else None,
            statement=link.statement,
            statement_erased_because=link.statement_erased_because,
            disputes=disputes[link.pk],
        )
        for link in sent
    ]
    return {REPLIES: msgspec.to_builtins(replies)}
