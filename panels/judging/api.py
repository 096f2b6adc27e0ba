from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet, prefetch_related_objects
from django.http import StreamingHttpResponse
from django.urls import path
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet, InAudit, audit_routes
from panels.core.api.endpoints import Endpoint, ViewSet, routes
from panels.core.api.paging import Cursor, OnePage
from panels.core.api.schema import export_schema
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

    def get_queryset(self) -> QuerySet[Rating]:
        return ratings.ratings_by(self.actor)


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


class JudgingView(InAudit, Endpoint[Any]):
    @extend_schema(responses=serializers.JudgingSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Judges, backlog and agreement by language."""
        self.require(Permission.READ_HISTORY)
        declarations = judges.serving().filter(audit=self.audit).select_related("judge")
        overview = {
            "languages": reports.progress_by_language(self.audit, self.actor, self.snapshot),
            "declarations": declarations.prefetch_related("audit__language_set").order_by("pk"),
        }
        return Response(serializers.JudgingSerializer(overview).data)


class WorkloadExport(InAudit, Endpoint[Any]):
    @export_schema()
    def get(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """The counts for paying judges."""
        self.require(Permission.READ_HISTORY)
        return reports.workload_download(self.audit, extension)


class RatingFilter(FilterSet):  # type: ignore[misc]
    observation = CharFilter("observation__code")


class RatingViewSet(mixins.ListModelMixin, AuditViewSet[Rating]):
    """Every rating of the answers that have their verdict."""

    permission = Permission.READ_HISTORY
    queryset = Rating.objects.none()
    serializer_class = serializers.RatingSerializer
    filterset_class = RatingFilter

    def get_queryset(self) -> QuerySet[Rating]:
        return visible_ratings(self.actor, self.audit).select_related("observation", "text")


class ClosureViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, AuditViewSet[Closure]):
    """Finishing the answers of a language that nobody on the team can take further."""

    permission = Permission.READ_HISTORY
    queryset = Closure.objects.all()
    serializer_class = serializers.ClosureSerializer
    filterset_fields = ["language"]

    def perform_create(self, serializer: Any) -> None:
        sent = serializer.validated_data
        serializer.instance = close_judging(self.audit, **sent, actor=self.actor)


urlpatterns = [
    path("judging/", QueueView.as_view(), name="judging-queue"),
    path("audits/<slug:slug>/judging/", JudgingView.as_view(), name="judging-overview"),
    path(
        "audits/<slug:slug>/judging/export/<extension>/",
        WorkloadExport.as_view(),
        name="judging-export",
    ),
    *routes("judging/items", ItemViewSet, "judging-item"),
    *routes("judging/ratings", OwnRatingViewSet, "judging-rating"),
    *routes("judging/declarations", DeclarationViewSet, "judging-declaration"),
    *audit_routes("ratings", RatingViewSet, "rating"),
    *audit_routes("judging/closures", ClosureViewSet, "judging-closure"),
]
