from http import HTTPStatus
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.publishing.api import PublicationReasonSerializer
from geo1000.publishing.models import PrivateReport, ReportLink
from geo1000.publishing.models.reports import LONGEST_NAME
from geo1000.publishing.reports import preparing, sealing, sharing
from geo1000.publishing.reports.copies import Copy
from geo1000.publishing.reports.excerpts import for_the_team
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import started
from panels.core.api.schema import FILE, STARTED
from panels.judging.blinding import ShowsResults


class PrepareReportSerializer(serializers.Serializer[Any]):
    last_wave = serializers.IntegerField(required=False, help_text="Default: the last closed.")
    client = serializers.CharField(max_length=LONGEST_NAME, required=False, allow_blank=True)
    logo = serializers.FileField(required=False, help_text="Default: the last report's.")
    without_logo = serializers.BooleanField(default=False)
    consent_covers = serializers.BooleanField(
        default=False, help_text="Participants agreed that a client may read their answers."
    )


class PublicReportSerializer(serializers.Serializer[Any]):
    with_quotes = serializers.BooleanField(default=False)
    address = serializers.CharField(read_only=True)


class PrivateReportSerializer(serializers.ModelSerializer[PrivateReport]):
    made_by = serializers.CharField(source="made_by.name")
    result = serializers.CharField(
        source="decision.result", allow_null=True, help_text="Empty while it is a draft."
    )
    note = serializers.CharField(source="decision.note", allow_null=True)
    fingerprint = serializers.CharField(source="sealing.fingerprint", allow_null=True)
    public = PublicReportSerializer(source="shown", many=True, help_text="One, or none.")

    class Meta:
        model = PrivateReport
        fields = [
            *("id", "last_wave", "client", "made_by", "made_at"),
            *("result", "note", "fingerprint", "public"),
        ]


class ReportViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, ShowsResults, AuditViewSet[PrivateReport]
):
    """Private reports. A lead prepares a draft, which a reviewer or the lead then seals."""

    queryset = PrivateReport.objects.none()
    serializer_class = PrivateReportSerializer
    write_permission = Permission.READ_RESULTS  # each action asks for its own role
    lookup_url_kwarg = "report"

    def get_queryset(self) -> QuerySet[PrivateReport]:
        public = Prefetch("publications", sharing.public_reports(), to_attr="shown")
        return sealing.reports_of(self.audit).prefetch_related(public)

    @property
    def copy(self) -> Copy:
        report = self.get_object()
        return Copy(report, for_the_team(report, self.actor))

    @extend_schema(request=PrepareReportSerializer, responses=STARTED)
    def create(self, request: Request, slug: str) -> Response:
        """Prepare a draft. The job's result names it as `report`."""
        self.require(Permission.MANAGE)
        choices = self.sent(PrepareReportSerializer)
        return started(preparing.start_preparing(self.audit, actor=self.actor, **choices))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def content(self, request: Request, slug: str, report: int) -> Response:
        """Its `card`, the rest of the `report`, and the `excerpts` that you may read, by digest."""
        copy = self.copy
        stored = copy.report
        return Response({"card": stored.card, "report": stored.content, "excerpts": copy.words})

    @extend_schema(responses=FILE)
    @action(detail=True)
    def file(self, request: Request, slug: str, report: int) -> HttpResponseBase:
        """A sealed report as one HTML file, in the language of `Accept-Language`."""
        return self.copy.file()

    @extend_schema(responses=FILE)
    @action(detail=True)
    def bundle(self, request: Request, slug: str, report: int) -> HttpResponseBase:
        return self.copy.bundle()

    @extend_schema(request=None, responses=STARTED)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, slug: str, report: int) -> Response:
        """For a reviewer. The job seals the draft, or fails if its figures have changed."""
        return started(sealing.start_sealing(self.get_object(), approving=True, actor=self.actor))

    @extend_schema(request=None, responses=STARTED)
    @action(detail=True, methods=["post"])
    def seal(self, request: Request, slug: str, report: int) -> Response:
        """For a lead. The report then says that it was not independently approved."""
        return started(sealing.start_sealing(self.get_object(), approving=False, actor=self.actor))

    @extend_schema(request=PublicationReasonSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, slug: str, report: int) -> Response:
        self.require(Permission.REVIEW)
        reason = self.sent(PublicationReasonSerializer)
        sealing.reject(self.get_object(), actor=self.actor, **reason)
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def discard(self, request: Request, slug: str, report: int) -> Response:
        sealing.discard(self.get_object(), actor=self.actor)
        return self.retrieve(request)

    @extend_schema(request=PublicReportSerializer)
    @action(detail=True, methods=["post"], url_path="make-public")
    def make_public(self, request: Request, slug: str, report: int) -> Response:
        """The current published card must have exactly its figures."""
        self.require(Permission.MANAGE)
        choice = self.sent(PublicReportSerializer)
        sharing.make_public(self.get_object(), actor=self.actor, **choice)
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="make-private")
    def make_private(self, request: Request, slug: str, report: int) -> Response:
        sharing.make_private(self.get_object(), actor=self.actor)
        return self.retrieve(request)


class ReportLinkSerializer(serializers.ModelSerializer[ReportLink]):
    days = serializers.IntegerField(
        min_value=1,
        max_value=ReportLink.MOST_DAYS,
        default=ReportLink.DEFAULT_DAYS,
        write_only=True,
    )
    state = serializers.CharField(read_only=True, help_text="`live`, `expired` or `revoked`.")
    address = serializers.CharField(read_only=True, allow_null=True, help_text="Given once.")

    class Meta:
        model = ReportLink
        fields = ["id", "recipient", "days", "state", "address", "created_at", "expires_at"]
        read_only_fields = ["created_at", "expires_at"]


class ReportLinkViewSet(
    mixins.ListModelMixin, mixins.DestroyModelMixin, ShowsResults, AuditViewSet[ReportLink]
):
    """The links to one report. DELETE revokes one."""

    queryset = ReportLink.objects.none()
    serializer_class = ReportLinkSerializer
    lookup_url_kwarg = "link"

    @property
    def report(self) -> PrivateReport:
        return get_object_or_404(sealing.reports_of(self.audit), pk=self.kwargs["report"])

    def get_queryset(self) -> QuerySet[ReportLink]:
        return self.report.links.all()

    def create(self, request: Request, slug: str, report: int) -> Response:
        link, address = sharing.make_link(self.report, actor=self.actor, **self.sent())
        return Response({**self.get_serializer(link).data, "address": address}, HTTPStatus.CREATED)

    def perform_destroy(self, instance: ReportLink) -> None:
        sharing.revoke_link(instance, actor=self.actor)
