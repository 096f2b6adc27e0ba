"""What each turn reads. A turn comes up to a hundred times a second, so these are built once."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from panels.audits.models import Wave
from panels.collecting.models import CollectionPlan, Lane, PendingRequest
from panels.core.database.prepared import prepared


class InFlight(NamedTuple):
    pk: int
    lane: int
    connection: int
    reserved: float
    collector: int
    process: int | None  # None once its collector has gone


@prepared
def locked_plan(audit_id: int) -> QuerySet[CollectionPlan]:
    return CollectionPlan.objects.select_for_update(no_key=True).filter(audit=audit_id)


@prepared
def locked_wave(wave_id: int) -> QuerySet[Wave]:
    return Wave.objects.select_for_update(no_key=True).filter(pk=wave_id)


@prepared
def lanes_of(run_id: int) -> QuerySet[Lane]:
    return Lane.objects.filter(run=run_id).select_related("connection")


@prepared
def in_flight(audit_id: int) -> QuerySet[PendingRequest, tuple[Any, ...]]:
    """As the fields of `InFlight`."""
    lanes = Lane.objects.filter(run__audit=audit_id).values("pk")
    sent = PendingRequest.objects.filter(lane__in=lanes, state=PendingRequest.State.SENT.value)
    return sent.values_list(
        "pk", "lane", "lane__connection", "reserved", "collector", "collector__process"
    )
