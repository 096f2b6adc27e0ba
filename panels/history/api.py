from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from panels.audits.models import Audit
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import started
from panels.core.api.paging import Cursor
from panels.core.api.schema import STARTED
from panels.core.models import Ledger, LedgerEntry
from panels.history import events
from panels.history.changes import OPERATIONS, describe, versions_of
from panels.history.checking import check_ledger
from panels.judging.blinding import RevealsVerdicts


class HistoryDifferenceSerializer(serializers.Serializer[Any]):
    field = serializers.CharField()
    before = serializers.CharField(allow_blank=True)
    after = serializers.CharField(allow_blank=True)


class HistoryChangeSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    actor = serializers.CharField(allow_null=True)
    reason = serializers.CharField(allow_blank=True)
    operation = serializers.ChoiceField(list(OPERATIONS.values()))
    model = serializers.CharField()
    record = serializers.CharField()
    name = serializers.CharField(allow_blank=True)
    differences = HistoryDifferenceSerializer(many=True)


class HistoryTallySerializer(serializers.Serializer[Any]):
    subject = serializers.CharField()
    operation = serializers.ChoiceField(list(OPERATIONS.values()))
    records = serializers.IntegerField()


class HistoryEventSerializer(serializers.Serializer[Any]):
    since = serializers.DateTimeField()
    until = serializers.DateTimeField()
    actor = serializers.CharField(allow_null=True)
    reason = serializers.CharField(allow_blank=True)
    size = serializers.IntegerField()
    tallies = HistoryTallySerializer(many=True)
    changes = HistoryChangeSerializer(many=True, help_text="The first few.")


@extend_schema_serializer(many=False)
class HistoryEventsSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = HistoryEventSerializer(many=True)


class HistoryChangesSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = HistoryChangeSerializer(many=True)


class Until(serializers.Serializer[Any]):
    until = serializers.DateTimeField(required=False)


class Period(Until):
    since = serializers.DateTimeField(required=False)


class NewestVersionFirst(Cursor):
    ordering = "-history_id"


class HistoryViewSet(RevealsVerdicts, AuditViewSet[Audit]):
    permission = Permission.READ_HISTORY
    queryset = Audit.objects.none()
    pagination_class = None  # It pages by time.

    @extend_schema(parameters=[Until], responses=HistoryEventsSerializer)
    def list(self, request: Request, slug: str) -> Response:
        """Events, newest first. Changes that were made together are one event."""
        page = events.events(self.audit, **self.asked(Until))
        return Response(HistoryEventsSerializer(self._linked(*page)).data)

    @extend_schema(parameters=[Period], responses=HistoryChangesSerializer)
    @action(detail=False)
    def changes(self, request: Request, slug: str) -> Response:
        """Single changes, newest first."""
        page = events.changes(self.audit, **self.asked(Period))
        return Response(HistoryChangesSerializer(self._linked(*page)).data)

    @extend_schema(operation_id="record_history", responses=HistoryChangeSerializer(many=True))
    @action(detail=False, url_path="<str:model>/<str:record>", pagination_class=NewestVersionFirst)
    def record(self, request: Request, slug: str, model: str, record: str) -> Response:
        """The changes of one record, named as in any change."""
        page = self.paginate_queryset(versions_of(self.audit, model, record)) or []
        changes = describe(self.audit, page)
        return self.get_paginated_response(HistoryChangeSerializer(changes, many=True).data)

    def _linked(self, results: Sequence[Any], older: datetime | None) -> dict[str, Any]:
        here = self.request.build_absolute_uri()
        link = older and replace_query_param(here, "until", older.isoformat())
        return {"next": link, "results": results}


class LedgerEntrySerializer(serializers.ModelSerializer[LedgerEntry]):
    at = serializers.CharField(source="stamp", help_text="Exactly as it was hashed.")

    class Meta:
        model = LedgerEntry
        fields = ["sequence", "at", "kind", "digest", "hash", "actor", "details", "salt"]


class LedgerSerializer(serializers.ModelSerializer[Ledger]):
    class Meta:
        model = Ledger
        fields = ["length", "head"]


class BySequence(Cursor):
    ordering = "sequence"


class LedgerViewSet(mixins.ListModelMixin, RevealsVerdicts, AuditViewSet[LedgerEntry]):
    """The ledger's entries, oldest first."""

    permission = write_permission = Permission.READ_HISTORY
    queryset = LedgerEntry.objects.none()
    serializer_class = LedgerEntrySerializer
    pagination_class = BySequence
    filterset_fields = {"sequence": ["gte"], "kind": ["exact"]}

    def get_queryset(self) -> QuerySet[LedgerEntry]:
        return LedgerEntry.objects.filter(ledger=self.audit.ledger_id)

    @extend_schema(responses=LedgerSerializer)
    @action(detail=False, url_path="head", url_name="head")
    def chain_head(self, request: Request, slug: str) -> Response:
        """The number of entries, and the hash of the last."""
        return Response(LedgerSerializer(self.audit.ledger).data)

    @extend_schema(request=None, responses=STARTED)
    @action(detail=False, methods=["post"])
    def check(self, request: Request, slug: str) -> Response:
        """Check the chain and each entry's digest. The job fails if an entry was altered."""
        return started(check_ledger(self.audit, actor=self.actor))
