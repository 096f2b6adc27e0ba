from http import HTTPStatus

from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.design.serializers import VisibleAudit
from panels.audits.models import ApiToken
from panels.audits.tokens import actions
from panels.audits.tokens.authentication import SessionOnly
from panels.core.api.endpoints import ViewSet


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    audit = VisibleAudit("slug", required=False, allow_null=True)
    days = serializers.IntegerField(
        min_value=1, max_value=actions.MOST_DAYS, default=actions.DEFAULT_DAYS, write_only=True
    )
    token = serializers.CharField(read_only=True, allow_null=True, help_text="Given once.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "scope", "audit", "days", "token", "expires_at", "last_used_at"]
        read_only_fields = ["expires_at", "last_used_at"]


class TokenViewSet(SessionOnly, mixins.ListModelMixin, mixins.DestroyModelMixin, ViewSet[ApiToken]):
    """Your API tokens. A token cannot use these endpoints."""

    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return actions.tokens_of(self.actor)

    def create(self, request: Request) -> Response:
        token, key = actions.create_token(actor=self.actor, **self.sent())
        return Response({**self.get_serializer(token).data, "token": key}, HTTPStatus.CREATED)

    def perform_destroy(self, instance: ApiToken) -> None:
        actions.revoke_token(instance, actor=self.actor)
