from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models import Product
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.collecting.connections import actions, translating, trying
from panels.collecting.connections.endpoints import price_of
from panels.collecting.connections.readiness import lacks_in
from panels.collecting.models import Connection
from panels.collecting.models.connection import PROVIDERS
from panels.core.api.endpoints import started
from panels.core.api.serializers import JobSerializer, RecordSerializer, RevisionSerializer

EXTRAS = ("key", "forget_key", "reason")


class PriceSerializer(serializers.Serializer[Any]):
    """US dollars for a million tokens, and for one search."""

    input = serializers.FloatField()
    output = serializers.FloatField()
    search = serializers.FloatField()


class OwnProduct(serializers.PrimaryKeyRelatedField[Product]):
    def get_queryset(self) -> Any:
        return Product.objects.filter(audit=self.context["view"].audit)


class ConnectionSerializer(RecordSerializer[Connection]):
    product = OwnProduct(
        allow_null=True,
        pk_field=serializers.IntegerField(min_value=1, max_value=2**62),
        help_text="Null for the judge model. It cannot change.",
    )
    provider = serializers.ChoiceField(list(PROVIDERS), source="choice.provider")
    model = serializers.CharField(source="choice.model")
    web_search = serializers.BooleanField(source="choice.web_search", required=False)
    max_tokens = serializers.IntegerField(source="choice.max_tokens", required=False)
    from_wave = serializers.IntegerField(source="choice.from_wave", read_only=True)
    key = serializers.CharField(write_only=True, required=False, help_text="Never given back.")
    forget_key = serializers.BooleanField(write_only=True, required=False)
    reason = serializers.CharField(
        write_only=True, required=False, help_text="For another model after the freeze."
    )
    price = serializers.SerializerMethodField(help_text="The one in use, if any is known.")
    lacks = serializers.SerializerMethodField(help_text="What would keep it from collecting.")

    class Meta:
        model = Connection
        read_only_fields = ["key_given_at", "private_allowed"]
        fields = [
            *("id", "revision", "product", *actions.MEASURED, "from_wave", *actions.SETTINGS),
            *(*EXTRAS, *read_only_fields, "price", "lacks"),
        ]
        validators: list[Any] = []  # The action checks, under its lock.

    def validate_product(self, product: Product | None) -> Product | None:
        if isinstance(self.instance, Connection) and product != self.instance.product:
            raise serializers.ValidationError("A connection stays with its product.")
        return product

    @extend_schema_field(PriceSerializer(allow_null=True))
    def get_price(self, connection: Connection) -> Any:
        price = price_of(connection)
        return price and PriceSerializer(price).data

    def get_lacks(self, connection: Connection) -> list[str]:
        return [lack.message for lack in lacks_in(connection)]


class TranslationsSerializer(serializers.Serializer[Any]):
    languages = serializers.ListField(child=serializers.CharField(max_length=35), max_length=500)
    requests = serializers.IntegerField(read_only=True)
    likely_cost = serializers.FloatField(read_only=True, allow_null=True)


class ConnectionViewSet(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    AuditViewSet[Connection],
):
    """The model of each product, and the judge model. Another address or provider drops the key."""

    permission = Permission.MANAGE
    queryset = Connection.objects.select_related("product")
    serializer_class = ConnectionSerializer
    lookup_url_kwarg = "connection"

    def perform_update(self, serializer: Any) -> None:
        values = serializer.validated_data
        extras = {name: values.pop(name) for name in EXTRAS if name in values}
        measured = values.pop("choice", {})
        connection = serializer.filled(audit=self.audit)
        vars(connection.choice).update(measured)
        actions.save_connection(connection, connection.choice, actor=self.actor, **extras)
        serializer.instance = self.get_queryset().get(pk=connection.pk)

    perform_create = perform_update

    @extend_schema(parameters=[RevisionSerializer])
    def destroy(self, request: Request, **kwargs: Any) -> Response:
        """Before the freeze."""
        connection = self.get_object()
        connection.revision = self.asked(RevisionSerializer)["revision"]
        actions.remove_connection(connection, actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(["post"], detail=True, url_path="try")
    def trial(self, request: Request, **kwargs: Any) -> Response:
        """Send one harmless request. The job fails with the cause, if it brings no reply."""
        return started(trying.try_connection(self.get_object(), actor=self.actor))

    @action(detail=True, serializer_class=TranslationsSerializer)
    def translations(self, request: Request, **kwargs: Any) -> Response:
        """The languages that lack wordings, and what drafting them here is likely to cost."""
        missing = translating.missing_wordings(self.audit)
        offer = {
            "languages": sorted({one.language for one in missing}),
            "requests": min(len(missing), translating.MOST_WORDINGS),
            "likely_cost": translating.likely_cost(self.get_object(), missing),
        }
        return Response(self.get_serializer(offer).data)

    @extend_schema(responses={202: JobSerializer})
    @translations.mapping.post
    def translate(self, request: Request, **kwargs: Any) -> Response:
        """Draft the missing wordings of a draft, which are marked as model-made."""
        connection = self.get_object()
        return started(translating.draft_translations(connection, **self.sent(), actor=self.actor))
