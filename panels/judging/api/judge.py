"""The judge's endpoints. Like their pages, they lie outside every audit's address."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.core.api.endpoints import Endpoint, ViewSet
from panels.core.api.paging import Cursor, OnePage
from panels.judging import judges, queue, ratings
from panels.judging.api import serializers
from panels.judging.disputes import disputes_of
from panels.judging.hand_backs import hand_back
from panels.judging.known_answers.stand_ins import gold_ratings, with_gold
from panels.judging.models import Declaration, Item, Rating
from panels.judging.sheet import search_facts, sheet_of
from panels.judging.turns import get_item

assessing = extend_schema(
    request=serializers.AssessmentSerializer, responses={201: serializers.OwnRatingSerializer}
)


class QueueView(Endpoint[Any]):
    @extend_schema(responses=serializers.QueueSerializer)
    def get(self, request: Request) -> Response:
        """What waits for you as a judge, across your audits."""
        waits = {"waiting": queue.waiting_count(self.actor), "disputes": disputes_of(self.actor)}
        return Response(serializers.QueueSerializer(waits).data)


class ItemViewSet(ViewSet[Item]):
    """The answers handed to you as a judge."""

    queryset = Item.objects.none()
    serializer_class = serializers.SheetSerializer
    lookup_url_kwarg = "item"
    lookup_value_converter = "uuid"

    @extend_schema(request=None, responses={200: serializers.SheetSerializer, 204: None})
    def create(self, request: Request) -> Response:
        """Take your next item. Until you rate it, asking again gives the same one."""
        item = queue.next_item(actor=self.actor)
        if item is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(self.get_serializer(sheet_of(item)).data)

    def retrieve(self, request: Request, item: UUID) -> Response:
        return Response(self.get_serializer(sheet_of(get_item(self.actor, item))).data)

    @extend_schema(
        parameters=[serializers.FactSearchSerializer],
        responses=serializers.SheetFactSerializer(many=True),
    )
    @action(detail=True, pagination_class=OnePage)
    def facts(self, request: Request, item: UUID) -> Response:
        """Search the audit's facts. It gives the first 20, those that may be cited foremost."""
        handed = get_item(self.actor, item)
        found = search_facts(handed, self.asked(serializers.FactSearchSerializer)["q"])
        return self.listed(found, serializers.SheetFactSerializer)

    @extend_schema(request=None, responses={204: None})
    @action(["POST"], detail=True)
    def release(self, request: Request, item: UUID) -> Response:
        """Put the item back unrated."""
        queue.release(get_item(self.actor, item), actor=self.actor)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=serializers.HandingBackSerializer, responses={204: None})
    @action(["POST"], detail=True, url_path="hand-back")
    def hand_back(self, request: Request, item: UUID) -> Response:
        """Leave the answer to the other judges for good, and tell the lead why."""
        hand_back(item, **self.sent(serializers.HandingBackSerializer), actor=self.actor)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @assessing
    @action(["POST"], detail=True)
    def rating(self, request: Request, item: UUID) -> Response:
        """Rate the item. Sending the same again is safe."""
        return self._assess(ratings.rate, item)

    @assessing
    @action(["POST"], detail=True)
    def correction(self, request: Request, item: UUID) -> Response:
        """Replace your rating, with a reason."""
        return self._assess(ratings.correct, item)

    @assessing
    @action(["POST"], detail=True)
    def consensus(self, request: Request, item: UUID) -> Response:
        """Record, with a reason, what you and the other judge agreed on."""
        return self._assess(ratings.agree, item)

    def _assess(self, store: Callable[..., Rating], item: UUID) -> Response:
        sent = self.sent(serializers.AssessmentSerializer)
        rating = store(item, ratings.Assessment(**sent), actor=self.actor)
        return Response(serializers.OwnRatingSerializer(rating).data, status.HTTP_201_CREATED)


class ByTime(Cursor):
    """A cursor made of ids would tell a judge how much the others have rated."""

    ordering = "made_at"


class OwnRatingViewSet(mixins.ListModelMixin, ViewSet[Rating]):
    """Your own ratings, corrected ones included."""

    queryset = Rating.objects.none()
    serializer_class = serializers.OwnRatingSerializer
    pagination_class = ByTime

    def get_queryset(self) -> Any:
        return with_gold(ratings.ratings_by(self.actor), gold_ratings(self.actor))


class DeclarationViewSet(mixins.RetrieveModelMixin, ViewSet[Declaration]):
    """Your languages and interests for each audit that you judge, under its code name."""

    queryset = Declaration.objects.none()
    serializer_class = serializers.DeclarationSerializer
    pagination_class = OnePage
    lookup_url_kwarg = "code"
    lookup_value_converter = "slug"

    def get_object(self) -> Declaration:
        return judges.get_declaration(self.actor, self.kwargs["code"])

    def list(self, request: Request) -> Response:
        declarations = judges.declarations_of(self.actor)
        prefetch_related_objects([one.audit for one in declarations], "language_set")
        return self.listed(declarations)

    def update(self, request: Request, code: str) -> Response:
        sent = self.checked(instance=self.get_object())
        judges.declare(sent.filled(), actor=self.actor)
        return Response(sent.data)
