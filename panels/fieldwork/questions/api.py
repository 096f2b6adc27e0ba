"""A question audit's answers, one at a time, and what is still missing."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models import Product
from panels.audits.permissions import Permission
from panels.audits.waves import MOST_WAVES
from panels.audits.web import AuditViewSet
from panels.core.api import paging
from panels.fieldwork.api.team import RECEIPTS, acknowledge
from panels.fieldwork.capture import Capture
from panels.fieldwork.models import Observation
from panels.fieldwork.questions import holds, recording
from panels.fieldwork.questions.finding import as_validation_error
from panels.fieldwork.questions.planned import PlannedAnswer
from panels.fieldwork.questions.progress import opened_wave, progress_of, still_missing
from panels.fieldwork.serializers import CaptureSerializer

Plain = serializers.Serializer[Any]
PLACE = ("product", "entity", "question", "language", "prompt", "repeat")


class WaveChoiceSerializer(Plain):
    wave = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_WAVES,
        help_text="By default, the last that was opened.",
    )


class AnswerSerializer(CaptureSerializer, WaveChoiceSerializer):
    """Leave out what the design has only one of. JSON, or a multipart form with screenshots."""

    product = serializers.CharField(required=False)
    entity = serializers.CharField(required=False, allow_null=True)
    question = serializers.CharField(required=False, help_text="Its key.")
    language = serializers.CharField(required=False)
    prompt = serializers.CharField(required=False, help_text="The wording, as in the design.")  # type: ignore[assignment]
    repeat = serializers.IntegerField(required=False, min_value=1)


class PlannedAnswerSerializer(Plain):
    """Send it back with its `answer`."""

    wave = serializers.IntegerField()
    product = serializers.CharField()
    entity = serializers.CharField(source="asking.entity", allow_null=True)
    question = serializers.CharField(source="asking.question")
    language = serializers.CharField(source="asking.language.tag")
    repeat = serializers.IntegerField()
    prompt = serializers.CharField(source="asking.wording")
    country = serializers.CharField(source="asking.language.country", help_text="To ask from.")
    arrival = serializers.ChoiceField(Product.Arrival.choices, source="product.arrival")


class ChoiceOfAnswersSerializer(WaveChoiceSerializer):
    product = serializers.CharField(required=False)
    language = serializers.CharField(required=False)


class AskersLanguageSerializer(Plain):
    language = serializers.CharField()


class WaveProgressSerializer(Plain):
    product = serializers.CharField()
    language = serializers.CharField()
    planned = serializers.IntegerField()
    stored = serializers.IntegerField()
    missing = serializers.IntegerField()


class InOrderOfAsking(paging.Cursor):
    def page_of(
        self, missing: Iterable[tuple[int, PlannedAnswer]], request: Request
    ) -> list[PlannedAnswer]:
        self.base_url = request.build_absolute_uri()
        cursor, size = self.decode_cursor(request), self.get_page_size(request) or 0
        try:
            start = int(cursor.position or 0) if cursor else 0
        except ValueError:
            raise NotFound from None
        found = list(islice(((at, one) for at, one in missing if at >= start), size + 1))
        self.following = found.pop()[0] if len(found) > size else None
        return [planned for _position, planned in found]

    def get_next_link(self) -> str | None:
        return self.encode_cursor(Cursor(0, False, self.following)) if self.following else None

    def get_previous_link(self) -> None:
        return None


class AnswerViewSet(AuditViewSet[Observation]):
    permission = write_permission = Permission.READ_FIELDWORK  # Each action asks for its own.
    queryset = Observation.objects.none()
    serializer_class = AnswerSerializer

    @extend_schema(responses=RECEIPTS)
    def create(self, request: Request, slug: str) -> Response:
        """Record one answer. The same one again gives 200, and a different one 409.

        An auditor sends those of products that auditors ask, and a lead those of imported ones.
        """
        if Permission.CAPTURE not in self.granted:
            self.require(Permission.MANAGE)
        sent = self.sent()
        wave = opened_wave(self.audit, sent.pop("wave", None))
        planned = recording.find_planned(wave, **{n: sent.pop(n) for n in PLACE if n in sent})
        return acknowledge(
            recording.record_answer(wave, planned, Capture(**sent), actor=self.actor)
        )

    @extend_schema(
        parameters=[ChoiceOfAnswersSerializer], responses=PlannedAnswerSerializer(many=True)
    )
    @action(detail=False)
    def missing(self, request: Request, slug: str) -> Response:
        """The planned answers that are not stored, shuffled, with products taking turns."""
        asked = self.asked(ChoiceOfAnswersSerializer)
        wave, pages = opened_wave(self.audit, asked.pop("wave", None)), InOrderOfAsking()
        with as_validation_error():
            page = pages.page_of(still_missing(wave, **asked), request)
        return pages.get_paginated_response(PlannedAnswerSerializer(page, many=True).data)

    @extend_schema(request=AskersLanguageSerializer, responses=PlannedAnswerSerializer)
    @action(["post"], detail=False)
    def take(self, request: Request, slug: str) -> Response:
        """Keep the next product and question in a language for yourself, as an auditor."""
        self.require(Permission.CAPTURE)
        planned = holds.take_next(
            self.audit, **self.sent(AskersLanguageSerializer), actor=self.actor
        )
        return Response(PlannedAnswerSerializer(planned).data)

    @extend_schema(parameters=[WaveChoiceSerializer], responses=WaveProgressSerializer(many=True))
    @action(detail=False, pagination_class=paging.OnePage)
    def progress(self, request: Request, slug: str) -> Response:
        """How many answers are planned and stored, by product and language."""
        wave = opened_wave(self.audit, self.asked(WaveChoiceSerializer).get("wave"))
        return self.listed(progress_of(wave), WaveProgressSerializer)
