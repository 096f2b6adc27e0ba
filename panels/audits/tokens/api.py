from http import HTTPStatus

from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import GenericViewSet

from panels.audits.models import ApiToken, Audit
from panels.audits.permissions import audits_for
from panels.audits.tokens import actions
from panels.audits.tokens.authentication import SessionOnly
from panels.core.web import SignedIn


class OwnAudit(serializers.SlugRelatedField[Audit]):
    def get_queryset(self) -> QuerySet[Audit]:
        return audits_for(self.context["request"].user)


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    audit = OwnAudit(slug_field="slug", required=False, allow_null=True)
    days = serializers.IntegerField(
        min_value=1, max_value=actions.MOST_DAYS, default=actions.DEFAULT_DAYS, write_only=True
    )
    token = serializers.CharField(read_only=True, allow_null=True, help_text="Given once.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "scope", "audit", "days", "token", "expires_at", "last_used_at"]
        read_only_fields = ["expires_at", "last_used_at"]


class TokenViewSet(SessionOnly, SignedIn, mixins.ListModelMixin, GenericViewSet[ApiToken]):
    """Your API tokens. A token cannot use these endpoints."""

    serializer_class = TokenSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[ApiToken]:
        if getattr(self, "swagger_fake_view", False):
            return ApiToken.objects.none()
        return actions.tokens_of(self.actor)

    def create(self, request: Request) -> Response:
        asked = self.get_serializer(data=request.data)
        asked.is_valid(raise_exception=True)
        token, key = actions.create_token(actor=self.actor, **asked.validated_data)
        return Response({**self.get_serializer(token).data, "token": key}, HTTPStatus.CREATED)

    def destroy(self, request: Request, pk: int) -> Response:
        actions.revoke_token(self.get_object(), actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)


router = SimpleRouter(use_regex_path=False)
router.register("tokens", TokenViewSet, "token")
urlpatterns = router.urls
