"""Published cards, for anyone and from any origin."""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from rest_framework import mixins, serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.publishing.models import PublishedCard, Withdrawal
from geo1000.publishing.public.views import ANY_ORIGIN
from geo1000.publishing.versions import newest_cards, published_cards
from panels.core.api.endpoints import ViewSet


class WithdrawalSerializer(serializers.ModelSerializer[Withdrawal]):
    class Meta:
        model = Withdrawal
        fields = ["reason", "made_at"]


class CardSerializer(serializers.ModelSerializer[PublishedCard]):
    slug = serializers.CharField(source="audit.slug")
    name = serializers.CharField(source="audit.name")
    kind = serializers.CharField(
        source="audit.study_kind", help_text="`population` or `questions`."
    )
    synthetic = serializers.BooleanField(source="audit.synthetic")
    status = serializers.CharField(help_text="`current`, `superseded` or `withdrawn`.")
    reason = serializers.CharField(source="seal.reason", help_text="Why there is this version.")
    last_wave = serializers.IntegerField(source="seal.last_wave", allow_null=True)
    independently_approved = serializers.BooleanField(source="seal.independently_approved")
    loaded = serializers.JSONField(
        source="seal.loaded", allow_null=True, help_text="For a loaded study, whose word it is."
    )
    withdrawal = WithdrawalSerializer(allow_null=True)
    links = serializers.SerializerMethodField()

    class Meta:
        model = PublishedCard
        fields = [
            *("slug", "name", "kind", "synthetic", "version", "status", "published_at"),
            *("fingerprint", "reason", "last_wave", "independently_approved", "loaded"),
            *("withdrawal", "links"),
        ]

    def get_links(self, card: PublishedCard) -> dict[str, str]:
        routes = {"page": "version", "card": "version-json", "bundle": "version-bundle"}
        routes["csv"] = "version-csv"
        if hasattr(card, "timestamp"):
            routes["timestamp"] = "timestamp"
        place = [card.audit.slug, card.version]
        return {
            name: settings.SITE_URL + reverse(f"cards:{route}", args=place)
            for name, route in routes.items()
        }


class Public(mixins.ListModelMixin, mixins.RetrieveModelMixin, ViewSet[PublishedCard]):
    authentication_classes = ()
    permission_classes = (AllowAny,)
    queryset = PublishedCard.objects.none()
    serializer_class = CardSerializer

    def finalize_response(
        self, request: Request, response: Response, *args: Any, **kwargs: Any
    ) -> Response:
        self.headers |= ANY_ORIGIN
        return super().finalize_response(request, response, *args, **kwargs)


class CardViewSet(Public):
    """The newest version of each card. Its figures are at `links.card`."""

    queryset = newest_cards()
    lookup_field = "audit__slug"
    lookup_url_kwarg = "slug"
    lookup_value_converter = "slug"


class VersionViewSet(Public):
    """Every version of one card, superseded and withdrawn ones too."""

    lookup_field = "version"

    def get_queryset(self) -> QuerySet[PublishedCard]:
        return published_cards().filter(audit__slug=self.kwargs.get("slug"))
