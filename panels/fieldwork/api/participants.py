"""What a link's holder can do. The link's key goes in a header, and no account is needed."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models import Language
from panels.core.api.endpoints import Endpoint
from panels.core.api.idempotency import LINK_HEADER
from panels.fieldwork import capture, keys, participation, serializers, vendors
from panels.fieldwork.api.team import RECEIPTS, acknowledge
from panels.fieldwork.models import Assignment, EntryLink, Slot

with_key = extend_schema(
    parameters=[OpenApiParameter(LINK_HEADER, location=OpenApiParameter.HEADER, required=True)]
)


class ByLink(Endpoint[Any]):
    authentication_classes = ()
    permission_classes = ()

    @property
    def key(self) -> str:
        return str(self.request.headers.get(LINK_HEADER, ""))

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        if isinstance(exc, vendors.TurnedAway) and exc.return_url:
            response.data["return_url"] = exc.return_url
        return response

    def briefing(self, cell: Slot | EntryLink) -> dict[str, Any]:
        return {"cell": cell, "language": Language.objects.get(audit=cell.audit, tag=cell.language)}


@with_key
class Participation(ByLink):
    @extend_schema(responses=serializers.ParticipationSerializer)
    def get(self, request: Request) -> Response:
        """The terms, and what is left to ask."""
        state = {"prompts": [], "finished": False, **participation.Completion()._asdict()}
        try:
            state |= self.progress(keys.person_with(self.key))
        except keys.Displaced as displaced:  # Agreeing again, or an answer, takes another slot.
            vendors.require_room(displaced.claim.entry, displaced.claim.vendor_id)
            state |= self.briefing(displaced.claim.entry)
        return Response(serializers.ParticipationSerializer(state).data)

    def progress(self, person: Assignment) -> dict[str, Any]:
        briefing = self.briefing(person.slot)
        if participation.has_finished(person):
            return briefing | {"finished": True, **participation.completion(person)._asdict()}
        capture.require_turn(person.slot, person.rank)
        asked, answered = capture.progress(person.slot)
        return briefing | {"prompts": asked[answered:] if person.consented_at else []}

    @extend_schema(request=None, responses=serializers.ParticipationSerializer)
    def post(self, request: Request) -> Response:
        """Agree to take part."""
        participation.give_consent(self.key)
        return self.get(request)


@with_key
class Answers(ByLink):
    @extend_schema(request=serializers.CaptureSerializer, responses=RECEIPTS)
    def post(self, request: Request) -> Response:
        """Send one answer. The same one again gives 200, and a different one 409."""
        sent = capture.Capture(**self.sent(serializers.CaptureSerializer))
        return acknowledge(participation.submit(self.key, sent))


@with_key
class Arrivals(ByLink):
    @extend_schema(responses=serializers.BriefingSerializer)
    def get(self, request: Request) -> Response:
        """The terms behind an entry link."""
        briefing = self.briefing(keys.entry_with(self.key))
        return Response(serializers.BriefingSerializer(briefing).data)

    @extend_schema(
        request=serializers.ArrivalSerializer, responses={201: serializers.ArrivalSerializer}
    )
    def post(self, request: Request) -> Response:
        """Agree to take part, claim a slot, and get the key of its private link."""
        key = vendors.claim_slot(self.key, **self.sent(serializers.ArrivalSerializer))
        return Response({"key": key}, HTTPStatus.CREATED)
