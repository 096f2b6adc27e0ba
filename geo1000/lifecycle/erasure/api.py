"""Finding and erasing a participant, and erasing a single answer."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.lifecycle.erasure.actions import find_participants, start_erasing, start_erasing_answer
from geo1000.lifecycle.erasure.forms import LONGEST_SEARCH
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import Endpoint, started
from panels.core.api.paging import OnePage
from panels.core.api.schema import STARTED
from panels.fieldwork.models import Participant
from panels.observations.serializers import Plain
from panels.observations.web import Blinded


class KnownAsSerializer(Plain):
    known_as = serializers.CharField(
        max_length=LONGEST_SEARCH,
        help_text="A pseudonym, a vendor's id, or a part of the contact details.",
    )


class FoundParticipantSerializer(serializers.ModelSerializer[Participant]):
    contact = serializers.CharField(source="contact.details", allow_null=True)
    vendor_id = serializers.CharField(source="claim.vendor_id", allow_null=True)

    class Meta:
        model = Participant
        fields = ["id", "pseudonym", "contact", "vendor_id", "erased_at"]


class ErasureSerializer(Plain):
    confirm = serializers.CharField(help_text="The participant's pseudonym.")


class ParticipantViewSet(AuditViewSet[Participant]):
    permission = Permission.MANAGE
    queryset = Participant.objects.all()
    serializer_class = FoundParticipantSerializer
    pagination_class = OnePage
    lookup_url_kwarg = "key"

    @extend_schema(
        request=KnownAsSerializer,
        responses=FoundParticipantSerializer(many=True),
    )
    @action(["post"], detail=False)
    def find(self, request: Request, slug: str) -> Response:
        """Posted, since an address would leave contact details in logs."""
        found = find_participants(self.audit, **self.sent(KnownAsSerializer))
        return self.listed(found)

    @extend_schema(request=ErasureSerializer, responses=STARTED)
    @action(["post"], detail=True)
    def erasure(self, request: Request, slug: str, key: int) -> Response:
        """Remove their contact details, text and files for good. Verdicts and digests stay."""
        participant = self.get_object()
        if self.sent(ErasureSerializer)["confirm"] != participant.pseudonym:
            raise ValidationError({"confirm": _("Give the participant’s pseudonym to confirm.")})
        return started(start_erasing(participant, actor=self.actor))


class AnswerErasureSerializer(Plain):
    confirm = serializers.CharField(help_text="The answer's id.")


class AnswerErasure(Blinded, Endpoint[Any]):
    @extend_schema(request=AnswerErasureSerializer, responses=STARTED)
    def post(self, request: Request, slug: str, key: int) -> Response:
        """Remove an answer's text, raw reply and files for good. Its verdict and digest stay."""
        self.require(Permission.MANAGE)
        answer = get_object_or_404(self.visibility.observations, pk=key)
        if self.sent(AnswerErasureSerializer)["confirm"] != answer.code:
            raise ValidationError({"confirm": _("Give the answer’s id to confirm.")})
        return started(start_erasing_answer(answer, actor=self.actor))
