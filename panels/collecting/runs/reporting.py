"""What a card says of the requests behind its answers."""

from typing import Any

from django.db.models import Count, F, Q, Sum

from panels.audits.models import Audit
from panels.collecting.models import Lane, Receipt
from panels.collecting.runs.answers import ANSWERS
from panels.tables.spelling import as_name


def collection_record(audit: Audit, last_wave: int) -> list[dict[str, Any]]:
    """For each wave and product that was asked through a connection."""
    lanes = Lane.objects.filter(run__audit=audit, run__wave__number__lte=last_wave, kind=ANSWERS)
    ordered = lanes.order_by("run__wave__number", "connection__product")
    named = ordered.annotate(wave=F("run__wave__number"), product=F("connection__product__name"))
    return [
        {"wave": lane.wave, "product": as_name(lane.product), **_counts(lane)} for lane in named
    ]


def _counts(lane: Lane) -> dict[str, int]:
    stored = lane.receipts.aggregate(
        answers=Count("*"),
        again=Sum("repeated", default=0),
        refusals=Count("pk", filter=Q(state=Receipt.State.REFUSED)),
        token_cuts=Count("pk", filter=Q(state=Receipt.State.CUT)),
    )
    left = lane.pending.aggregate(
        rows=Count("*"), tried=Count("pk", filter=Q(sent__gt=0)), tries=Sum("sent", default=0)
    )
    return {
        "requests": stored["answers"] + stored["again"] + left["tries"],
        "answers": stored["answers"],
        "repeated": stored["again"] + left["tries"] - left["tried"],
        "unanswered": left["rows"],
        "refusals": stored["refusals"],
        "token_cuts": stored["token_cuts"],
    }
