"""Slots, capture and recruitment, for an audit's team."""

from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.in_audit import InAudit
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import Endpoint, started
from panels.core.api.paging import Cursor
from panels.core.api.schema import STARTED, export_schema
from panels.core.downloads import table_download
from panels.core.imports.api import import_schema, respond
from panels.fieldwork import (
    capture,
    holds,
    payments,
    people,
    private_links,
    serializers,
    slots,
    vendors,
)
from panels.fieldwork.capture import Receipt
from panels.fieldwork.contacts import ContactImport
from panels.fieldwork.forms.slots import SlotsForm
from panels.fieldwork.models import EntryLink, Slot
from panels.fieldwork.serializers import ChoiceOfSlotsSerializer, SlotDetailSerializer

RECEIPTS = dict.fromkeys([200, 201], serializers.ReceiptSerializer)


def acknowledge(receipt: Receipt) -> Response:
    stored = {"code": receipt.observation.code, "digest": receipt.observation.digest}
    return Response(stored, HTTPStatus.CREATED if receipt.created else HTTPStatus.OK)


def chosen_slots(view: InAudit, choice: dict[str, Any]) -> QuerySet[Slot]:
    return SlotsForm(choice, audit=view.audit).slots()


class RecordObservation(InAudit, Endpoint[Any]):
    @extend_schema(request=serializers.AuditorCaptureSerializer, responses=RECEIPTS)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Record one observation. The same one again gives 200, and a different one 409."""
        audit = self.audit
        sent = self.sent(serializers.AuditorCaptureSerializer)
        rank = sent.pop("rank")
        return acknowledge(
            capture.record_observation(
                audit, number, capture.Capture(**sent), rank=rank, actor=self.actor
            )
        )


class ByNumber(Cursor):
    ordering = "number"


class SlotViewSet(AuditViewSet[Slot], mixins.ListModelMixin):
    queryset = Slot.objects.prefetch_related("wave")
    serializer_class = serializers.SlotSerializer
    pagination_class = ByNumber
    permission = write_permission = Permission.READ_FIELDWORK  # Each action asks for its own.
    lookup_field = "number"

    @extend_schema(parameters=[ChoiceOfSlotsSerializer])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return self.listed(
            chosen_slots(self, self.asked(ChoiceOfSlotsSerializer)).prefetch_related("wave")
        )

    @extend_schema(responses=SlotDetailSerializer)
    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        return self.describe(self.get_object())

    @extend_schema(request=serializers.CellSerializer, responses=SlotDetailSerializer)
    @action(methods=["post"], detail=False)
    def take(self, request: Request, slug: str) -> Response:
        """Keep the next free slot for yourself."""
        cell = self.sent(serializers.CellSerializer)
        return self.describe(holds.take_slot(self.audit, actor=self.actor, **cell))

    @extend_schema(request=ChoiceOfSlotsSerializer, responses=STARTED)
    @action(methods=["post"], detail=False)
    def invite(self, request: Request, slug: str) -> Response:
        """Make private links for the free slots among these."""
        choice = SlotsForm(self.sent(ChoiceOfSlotsSerializer), audit=self.audit).choice()
        return started(private_links.start_inviting(self.audit, choice, actor=self.actor))

    @extend_schema(request=serializers.PeopleSerializer, responses=SlotDetailSerializer)
    @action(methods=["put"], detail=True)
    def people(self, request: Request, **kwargs: Any) -> Response:
        """Name the main participant and the reserves, in order."""
        line = self.sent(serializers.PeopleSerializer)["people"]
        people.name_people(self.get_object(), [people.Person(**p) for p in line], actor=self.actor)
        return self.describe(self.get_object())

    @extend_schema(request=serializers.RankSerializer, responses=SlotDetailSerializer)
    @action(methods=["post"], detail=True)
    def replace(self, request: Request, **kwargs: Any) -> Response:
        """Record that the person at this rank did not respond, and call the next reserve."""
        rank = self.sent(serializers.RankSerializer)["rank"]
        return self.describe(
            slots.replace_for_non_response(self.get_object(), rank, actor=self.actor)
        )

    @extend_schema(request=serializers.RankSerializer, responses={204: None})
    @action(methods=["post"], detail=True)
    def revoke(self, request: Request, **kwargs: Any) -> Response:
        """Revoke the private link of the person at this rank."""
        rank = self.sent(serializers.RankSerializer)["rank"]
        private_links.revoke_link(self.get_object(), rank, actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)

    def describe(self, slot: Slot) -> Response:
        prompts, answered = capture.progress(slot)
        line = slot.assignments.select_related("participant", "replacement").order_by("rank")
        vars(slot).update(people=line, prompts=prompts, answered=answered)
        return Response(SlotDetailSerializer(slot).data)


class EntryLinkViewSet(AuditViewSet[EntryLink], mixins.ListModelMixin, mixins.DestroyModelMixin):
    """A recruitment vendor's links. Deleting one revokes it."""

    queryset = EntryLink.objects.filter(revoked_at=None).select_related("audit", "wave")
    serializer_class = serializers.EntryLinkSerializer
    filterset_fields = ["panel", "country", "language"]
    permission = Permission.MANAGE

    @extend_schema(
        request=serializers.NewEntryLinksSerializer, responses={200: serializers.CountSerializer}
    )
    def create(self, request: Request, slug: str) -> Response:
        """Make a link for each cell of these slots that has none."""
        chosen = chosen_slots(self, self.sent(ChoiceOfSlotsSerializer))
        returns = self.sent(serializers.ReturnsSerializer)
        count = vendors.make_entry_links(self.audit, chosen, actor=self.actor, **returns)
        return Response({"count": count})

    @extend_schema(request=serializers.ReturnsSerializer)
    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Change a link's return addresses or its fixed completion code."""
        entry = self.get_object()
        vendors.set_returns(entry, actor=self.actor, **self.sent(serializers.ReturnsSerializer))
        return Response(self.get_serializer(entry).data)

    def perform_destroy(self, instance: EntryLink) -> None:
        vendors.revoke_entry_link(instance, actor=self.actor)


class Links(InAudit, Endpoint[Any]):
    @export_schema(ChoiceOfSlotsSerializer)
    def get(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """The private links that can still be used, as csv, xlsx or json."""
        chosen = chosen_slots(self, self.asked(ChoiceOfSlotsSerializer))
        rows = private_links.link_rows(self.audit, chosen, actor=self.actor)
        return table_download(f"{slug}-links", extension, private_links.COLUMNS, rows)


class Contacts(InAudit, Endpoint[Any]):
    @import_schema()
    def post(self, request: Request, slug: str) -> Response:
        """Add or replace contact details, from a table with `participant` and `contact`."""
        self.require(Permission.MANAGE)
        return respond(self, ContactImport, slug=self.audit.slug)


class Payments(InAudit, Endpoint[Any]):
    @export_schema()
    def get(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """How much each participant sent, as csv, xlsx or json."""
        return payments.export_payments(self.audit, extension, actor=self.actor)
