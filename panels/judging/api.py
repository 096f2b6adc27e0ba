from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import path
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView
from rest_framework.viewsets import GenericViewSet

from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet, InAudit
from panels.core.paging import Cursor
from panels.core.web import SignedIn
from panels.judging import judges, queue, ratings, reports, serializers
from panels.judging.blinding import visible_ratings
from panels.judging.disputes import disputes_of
from panels.judging.models import Closure, Declaration, Item, Rating
from panels.judging.settling import close_judging
from panels.judging.sheet import sheet_of
from panels.judging.turns import get_item

assessing = extend_schema(
    request=serializers.AssessmentSerializer, responses={201: serializers.OwnRatingSerializer}
)


class QueueView(SignedIn, APIView):
    @extend_schema(responses=serializers.QueueSerializer)
    def get(self, request: Request) -> Response:
        """What waits for you as a judge, across your audits."""
        waits = {"waiting": queue.waiting_count(self.actor), "disputes": disputes_of(self.actor)}
        return Response(serializers.QueueSerializer(waits).data)


class ItemViewSet(SignedIn, GenericViewSet[Item]):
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

    @extend_schema(request=None, responses={204: None})
    @action(["POST"], detail=True)
    def release(self, request: Request, item: UUID) -> Response:
        """Put the item back unrated."""
        queue.release(get_item(self.actor, item), actor=self.actor)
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
        sent = serializers.AssessmentSerializer(data=self.request.data)
        sent.is_valid(raise_exception=True)
        rating = store(item, ratings.Assessment(**sent.validated_data), actor=self.actor)
        return Response(serializers.OwnRatingSerializer(rating).data, status.HTTP_201_CREATED)


class ByTime(Cursor):
    """A cursor made of ids would tell a judge how much the others have rated."""

    ordering = "made_at"


class OwnRatingViewSet(SignedIn, mixins.ListModelMixin, GenericViewSet[Rating]):
    """Your own ratings, corrected ones included."""

    queryset = Rating.objects.none()
    serializer_class = serializers.OwnRatingSerializer
    pagination_class = ByTime

    def get_queryset(self) -> QuerySet[Rating]:
        return ratings.ratings_by(self.actor)


class DeclarationViewSet(SignedIn, mixins.RetrieveModelMixin, GenericViewSet[Declaration]):
    """Your languages and interests for each audit that you judge, under its code name."""

    queryset = Declaration.objects.none()
    serializer_class = serializers.DeclarationSerializer
    pagination_class = None
    lookup_url_kwarg = "code"
    lookup_value_converter = "slug"

    def get_object(self) -> Declaration:
        return judges.get_declaration(self.actor, self.kwargs["code"])

    def list(self, request: Request) -> Response:
        return Response(self.get_serializer(judges.declarations_of(self.actor), many=True).data)

    def update(self, request: Request, code: str) -> Response:
        sent = serializers.DeclarationSerializer(self.get_object(), data=request.data)
        sent.is_valid(raise_exception=True)
        judges.declare(sent.filled(), actor=self.actor)
        return Response(sent.data)


class JudgingView(InAudit, APIView):
    @extend_schema(responses=serializers.JudgingSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Judges, backlog and agreement by language, and the counts for paying judges."""
        self.require(Permission.READ_HISTORY)
        overview = {
            "languages": reports.progress_by_language(self.audit, self.actor),
            "declarations": judges.serving().filter(audit=self.audit).order_by("pk"),
            "workloads": reports.workloads(self.audit),
        }
        return Response(serializers.JudgingSerializer(overview).data)


class RatingFilter(FilterSet):  # type: ignore[misc]
    observation = CharFilter("observation__code")


class RatingViewSet(mixins.ListModelMixin, AuditViewSet[Rating]):
    """Every rating of the answers that have their verdict."""

    permission = Permission.READ_HISTORY
    queryset = Rating.objects.none()
    serializer_class = serializers.RatingSerializer
    filterset_class = RatingFilter

    def get_queryset(self) -> QuerySet[Rating]:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        return visible_ratings(self.actor, self.audit).select_related("observation", "text")


class ClosureViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, AuditViewSet[Closure]):
    """Finishing the answers of a language that nobody on the team can take further."""

    permission = Permission.READ_HISTORY
    queryset = Closure.objects.all()
    serializer_class = serializers.ClosureSerializer

    def perform_create(self, serializer: Any) -> None:
        sent = serializer.validated_data
        serializer.instance = close_judging(self.audit, **sent, actor=self.actor)


router = SimpleRouter(use_regex_path=False)
router.register("judging/items", ItemViewSet, "judging-item")
router.register("judging/ratings", OwnRatingViewSet, "judging-rating")
router.register("judging/declarations", DeclarationViewSet, "judging-declaration")
router.register("audits/<slug:slug>/ratings", RatingViewSet, "rating")
router.register("audits/<slug:slug>/judging/closures", ClosureViewSet, "judging-closure")
urlpatterns = [
    path("judging/", QueueView.as_view(), name="judging-queue"),
    path("audits/<slug:slug>/judging/", JudgingView.as_view(), name="judging-overview"),
    *router.urls,
]
