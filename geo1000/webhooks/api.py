from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.webhooks import actions
from geo1000.webhooks.models import Attempt, Delivery, Event, Webhook
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.paging import NewestFirst


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    events = serializers.ListField(child=serializers.ChoiceField(Event.choices))
    secret = serializers.CharField(read_only=True, allow_null=True, help_text="Given once.")
    paused = serializers.BooleanField(read_only=True, help_text="Its maker is no longer a lead.")

    class Meta:
        model = Webhook
        read_only_fields = ["made_by", "made_at", "ended_at"]
        fields = ["id", "url", "events", "secret", "paused", *read_only_fields]


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    class Meta:
        model = Attempt
        fields = ["at", "status", "fault"]


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    attempts = AttemptSerializer(many=True)

    class Meta:
        model = Delivery
        fields = ["message", "event", "number", "payload", "state", "due_at", "attempts"]


class WebhookViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, AuditViewSet[Webhook]):
    """Addresses that are told of alarms, decisions, cards and waves (Standard Webhooks)."""

    permission = Permission.MANAGE
    queryset = Webhook.objects.none()
    serializer_class = WebhookSerializer
    lookup_url_kwarg = "webhook"

    def get_queryset(self) -> QuerySet[Webhook]:
        return actions.webhooks_of(self.audit)

    def create(self, request: Request, slug: str) -> Response:
        webhook, secret = actions.add_webhook(self.audit, **self.sent(), actor=self.actor)
        return Response({**self.get_serializer(webhook).data, "secret": secret}, HTTPStatus.CREATED)

    def destroy(self, request: Request, slug: str, webhook: int) -> Response:
        """Stop it for good. Its log stays."""
        actions.stop_webhook(self.get_object(), actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)


@extend_schema(parameters=[OpenApiParameter("webhook", int, "path")])
class DeliveryViewSet(mixins.ListModelMixin, AuditViewSet[Delivery]):
    """A webhook's log, newest first."""

    permission = Permission.MANAGE
    queryset = Delivery.objects.none()
    serializer_class = DeliverySerializer
    pagination_class = NewestFirst
    filterset_fields = ["event", "state"]
    lookup_field = "message"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Delivery]:
        webhook = get_object_or_404(self.audit.webhooks, pk=self.kwargs["webhook"])
        return actions.visible_deliveries(self.actor, webhook).prefetch_related("attempts")

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def resend(self, request: Request, **kwargs: Any) -> Response:
        """Send it again, with the same `webhook-id`."""
        delivery = self.get_object()
        actions.resend(delivery, actor=self.actor)
        return Response(self.get_serializer(delivery).data)
