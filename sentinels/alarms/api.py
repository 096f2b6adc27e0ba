from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.paging import Cursor, OnePage
from panels.judging.blinding import ShowsResults
from sentinels.alarms import access, actions, escalating, monitoring, serializers
from sentinels.alarms.serializers import AlarmSerializer, EscalationSerializer
from sentinels.models import Alarm, Escalation

Record = TypeVar("Record", bound=Model)


class Reviewed(ShowsResults, AuditViewSet[Record]):
    permission = access.READING
    write_permission = Permission.REVIEW
    lookup_field = "number"


class ByUrgency(Cursor):
    ordering = "urgency"


class AlarmFilter(filters.FilterSet):  # type: ignore[misc]
    open = filters.BooleanFilter("ended_at", "isnull")

    class Meta:
        model = Alarm
        fields = ["type", "country", "language"]


class AlarmViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, Reviewed[Alarm]):
    """Alarms, the most severe first and then the oldest."""

    queryset = Alarm.objects.all()
    serializer_class = AlarmSerializer
    pagination_class = ByUrgency
    filterset_class = AlarmFilter

    def get_queryset(self) -> QuerySet[Alarm]:
        alarms = access.visible_alarms(self.actor, self.audit)
        return access.with_counts(alarms).select_related("ended_by", "note")

    @extend_schema(request=serializers.RaiseAlarmSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Raise an alarm that the rules missed."""
        given = self.sent(serializers.RaiseAlarmSerializer)
        raised = actions.raise_alarm(self.audit, actor=self.actor, **given)
        alarm = self.get_queryset().get(pk=raised.pk)
        return Response(AlarmSerializer(alarm).data, HTTPStatus.CREATED)

    @extend_schema(request=serializers.EndAlarmsSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def end(self, request: Request, slug: str) -> Response:
        """End alarms without an escalation. A Critical one is refused."""
        given = self.sent(serializers.EndAlarmsSerializer)
        actions.end_alarms(self.audit, actor=self.actor, **given)
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(responses=serializers.SightingSerializer(many=True), filters=False)
    @action(detail=True, pagination_class=Cursor)
    def observations(self, request: Request, slug: str, number: int) -> Response:
        """The observations that raise the alarm, or once did."""
        found: Any = self.get_object().sightings.select_related("observation", "added_by", "note")
        return self.listed(found, serializers.SightingSerializer)


def step(kind: type[Serializer[Any]], take: Callable[..., None], name: str) -> Any:
    def endpoint(self: "EscalationViewSet", request: Request, slug: str, number: int) -> Response:
        take(self.get_object(), actor=self.actor, **self.sent(kind))
        return Response(EscalationSerializer(self.get_object()).data)

    endpoint.__name__, endpoint.__doc__ = name, take.__doc__
    routed = action(detail=True, methods=["post"], url_path=name.replace("_", "-"))(endpoint)
    return extend_schema(request=kind)(routed)


class EscalationViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, Reviewed[Escalation]):
    """Escalations, each with its history."""

    queryset = Escalation.objects.all()
    serializer_class = EscalationSerializer

    recoding = step(serializers.RecodingSerializer, escalating.recode, "recoding")
    replication = step(serializers.ReplicationSerializer, escalating.replicate, "replication")
    targeted = step(serializers.TargetedSerializer, escalating.target, "targeted")
    decision = step(serializers.DecisionSerializer, escalating.decide, "decision")
    early_end = step(serializers.EarlyEndSerializer, escalating.end_early, "early_end")

    def get_queryset(self) -> QuerySet[Escalation]:
        return access.with_history(access.visible_escalations(self.actor, self.audit))

    @extend_schema(request=serializers.EscalateSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Step 1: start an escalation by checking the first three observations of each alarm."""
        given = self.sent(serializers.EscalateSerializer)
        started = escalating.escalate(self.audit, actor=self.actor, **given)
        return Response(EscalationSerializer(started).data, HTTPStatus.CREATED)


class ProposalViewSet(Reviewed[Escalation]):
    """Countries for which a confirmed Critical event proposes SF-4, incident monitoring."""

    write_permission = Permission.MANAGE
    queryset = Escalation.objects.none()
    serializer_class = serializers.ProposalSerializer
    pagination_class = OnePage

    def list(self, request: Request, slug: str) -> Response:
        found = monitoring.visible_proposals(self.actor, self.audit).items()
        return self.listed({"country": code, "escalation": source.number} for code, source in found)

    @extend_schema(responses={204: None})
    def create(self, request: Request, slug: str) -> Response:
        """Accept a proposal, from the next wave on."""
        given = self.sent(serializers.ProposalSerializer)
        monitoring.accept_proposal(self.audit, actor=self.actor, **given)
        return Response(status=HTTPStatus.NO_CONTENT)
