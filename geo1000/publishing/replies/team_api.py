from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.publishing.api import PublicationReasonSerializer
from geo1000.publishing.replies import offering
from geo1000.publishing.replies.models import ReplyLink
from geo1000.publishing.replies.team import visible_disputes
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.codes import choices
from panels.core.lengths import longest
from panels.judging.blinding import RevealsVerdicts
from panels.method.vocabulary import DisputeState, Party


class ReplySerializer(serializers.Serializer[Any]):
    """What both the team and the holder read of a link."""

    party = serializers.ChoiceField(choices(Party))
    name = serializers.CharField()
    first_wave = serializers.IntegerField()
    last_wave = serializers.IntegerField()
    deadline = serializers.DateTimeField(source="expires_at")
    status = serializers.ChoiceField(ReplyLink.Status.choices)
    statement = serializers.CharField(allow_null=True)
    statement_erased_because = serializers.CharField(allow_null=True)


class ReplyLinkSerializer(ReplySerializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    made_by = serializers.CharField(source="made_by.name")
    disputes = serializers.IntegerField(source="disputed")


class OfferReplySerializer(serializers.Serializer[Any]):
    party = serializers.ChoiceField(choices(Party))
    name = serializers.CharField(
        max_length=longest(ReplyLink, "name"), help_text="Of the product or the entity."
    )
    days = serializers.IntegerField(
        min_value=1, max_value=ReplyLink.MOST_DAYS, default=ReplyLink.DEFAULT_DAYS
    )


class OfferedReplySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    deadline = serializers.DateTimeField()
    address = serializers.CharField(help_text="It is not given again.")


class ReplyDisputeSerializer(serializers.Serializer[Any]):
    observation = serializers.CharField(source="observation.code")
    outcome = serializers.CharField(help_text="The verdict that was disputed.")
    evidence = serializers.CharField(source="text.evidence", allow_null=True)
    made_at = serializers.DateTimeField()
    state = serializers.ChoiceField(choices(DisputeState))
    ruling = serializers.CharField(allow_null=True, help_text="The fresh judge's outcome.")


class UnheardSerializer(serializers.Serializer[Any]):
    closed = serializers.IntegerField()


class ReplyLinkViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, RevealsVerdicts, AuditViewSet[ReplyLink]
):
    """The links that give a vendor or an entity the right of reply."""

    permission = Permission.READ_HISTORY
    queryset = offering.reply_links()
    serializer_class = ReplyLinkSerializer
    lookup_url_kwarg = "number"

    @extend_schema(request=OfferReplySerializer, responses={201: OfferedReplySerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Make a link to the judged waves that are not public yet."""
        asked = self.sent(OfferReplySerializer)
        link, address = offering.offer_reply(self.audit, actor=self.actor, **asked)
        offered = {"id": link.pk, "deadline": link.expires_at, "address": address}
        return Response(OfferedReplySerializer(offered).data, HTTPStatus.CREATED)

    @extend_schema(responses=ReplyDisputeSerializer(many=True))
    @action(detail=True)
    def disputes(self, request: Request, slug: str, number: int) -> Response:
        return self.listed(visible_disputes(self.actor, self.get_object()), ReplyDisputeSerializer)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def revoke(self, request: Request, slug: str, number: int) -> Response:
        """Its statement and disputes stay on the card."""
        offering.revoke(self.get_object(), actor=self.actor)
        return self.retrieve(request)

    @extend_schema(request=PublicationReasonSerializer)
    @action(["POST"], detail=True, url_path="erase-statement")
    def erase_statement(self, request: Request, slug: str, number: int) -> Response:
        """The card gives the reason in its place."""
        link = self.get_object()
        offering.erase_statement(link, actor=self.actor, **self.sent(PublicationReasonSerializer))
        return self.retrieve(request)

    @extend_schema(request=None, responses=UnheardSerializer)
    @action(["POST"], detail=False)
    def unheard(self, request: Request, slug: str) -> Response:
        """Close the disputes that no judge on the team can hear."""
        return Response({"closed": offering.close_unheard(self.audit, actor=self.actor)})
