from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.publishing import actions, versions
from geo1000.publishing.models import PublicationRequest, PublishedCard
from geo1000.publishing.outdated import reasons_to_correct
from geo1000.publishing.public.api import CardSerializer
from geo1000.publishing.requests import LONGEST_REASON, cancel, reject
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import started
from panels.core.api.schema import STARTED
from panels.judging.blinding import ShowsResults


class PublicationReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=LONGEST_REASON)


class AskToPublishSerializer(serializers.Serializer[Any]):
    last_wave = serializers.IntegerField(required=False, help_text="Default: the last closed.")
    reason = serializers.CharField(
        max_length=LONGEST_REASON,
        required=False,
        allow_blank=True,
        help_text="Needed from the second version on. It will be public.",
    )


class PublicationSerializer(serializers.ModelSerializer[PublicationRequest]):
    asked_by = serializers.CharField(source="asked_by.name", allow_null=True)
    result = serializers.CharField(
        source="decision.result", allow_null=True, help_text="Empty while it waits."
    )
    note = serializers.CharField(source="decision.note", allow_null=True)

    class Meta:
        model = PublicationRequest
        fields = ["id", "version", "last_wave", "reason", "asked_by", "asked_at", "result", "note"]


class PublicationViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, ShowsResults, AuditViewSet[PublicationRequest]
):
    """Requests to publish a card. A lead asks, and a reviewer decides."""

    queryset = PublicationRequest.objects.select_related("asked_by", "decision").defer("card_json")
    serializer_class = PublicationSerializer
    write_permission = Permission.READ_RESULTS  # each action asks for its own role
    lookup_url_kwarg = "number"

    @extend_schema(request=AskToPublishSerializer, responses=STARTED)
    def create(self, request: Request, slug: str) -> Response:
        """Ask to publish. With no other reviewer, the card becomes public at once."""
        self.require(Permission.MANAGE)
        asked = self.sent(AskToPublishSerializer)
        return started(actions.start_asking(self.audit, actor=self.actor, **asked))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def card(self, request: Request, slug: str, number: int) -> Response:
        """Exactly the card that would go out."""
        return Response(self.get_object().card)

    @extend_schema(request=None, responses=STARTED)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, slug: str, number: int) -> Response:
        """The job publishes the card, or fails if its figures have changed."""
        return started(actions.start_approving(self.get_object(), actor=self.actor))

    @extend_schema(request=PublicationReasonSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, slug: str, number: int) -> Response:
        self.require(Permission.REVIEW)
        reason = self.sent(PublicationReasonSerializer)
        reject(self.get_object(), actor=self.actor, **reason)
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, slug: str, number: int) -> Response:
        cancel(self.get_object(), actor=self.actor)
        return self.retrieve(request)


class OwnCardSerializer(CardSerializer):
    reasons_to_correct = serializers.SerializerMethodField(
        help_text="Why the current version is out of date, for those who read the results."
    )

    class Meta(CardSerializer.Meta):
        fields = [*CardSerializer.Meta.fields, "reasons_to_correct"]

    def get_reasons_to_correct(self, card: PublishedCard) -> list[str]:
        may_know = Permission.READ_RESULTS in self.context["view"].granted
        current = card.status == PublishedCard.Status.CURRENT
        return reasons_to_correct(card.audit) if may_know and current else []


class OwnCardViewSet(mixins.ListModelMixin, AuditViewSet[PublishedCard]):
    """The audit's published versions."""

    permission = Permission.READ_DESIGN
    queryset = versions.published_cards()
    serializer_class = OwnCardSerializer
    lookup_field = "version"

    @extend_schema(request=PublicationReasonSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, slug: str, version: int) -> Response:
        """The version stays readable, marked as withdrawn, with this reason."""
        reason = self.sent(PublicationReasonSerializer)
        versions.withdraw(self.get_object(), actor=self.actor, **reason)
        return Response(self.get_serializer(self.get_object()).data)
