"""`Authorization: Bearer`. A token's scope is checked here, so that no endpoint can forget it."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from panels.audits.models import ApiToken
from panels.core.database.sqlite import unless_busy
from panels.core.models import User

LAST_USE_PRECISION = timedelta(hours=1)
# What a token for one audit may use outside it. A job's id is known only to whoever started it.
SHARED_ROUTES = {"index", "job-detail", "schema"}


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _space, key = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = ApiToken.find(key.strip())
        if token is None:
            raise AuthenticationFailed(_("This token is wrong, has expired or was revoked."))
        _require_scope(token, request)
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
            with unless_busy():
                ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _require_scope(token: ApiToken, request: Request) -> None:
    if token.scope == ApiToken.Scope.READ and request.method not in SAFE_METHODS:
        raise PermissionDenied(_("This token can only read."))
    route = request.resolver_match
    assert route
    shared = route.url_name in SHARED_ROUTES
    if token.audit and not shared and route.kwargs.get("slug") != token.audit.slug:
        raise PermissionDenied(_("This token is for one audit only."))


class SessionOnly:
    """For endpoints that let someone in: a leaked token must not outlive its revocation."""

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)  # type: ignore[misc]
        if isinstance(request.auth, ApiToken):
            raise PermissionDenied(_("A token cannot manage tokens, invitations or accounts."))


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_requirement(self, auto_schema: Any) -> dict[str, list[Any]] | list[Any]:
        return [] if isinstance(auto_schema.view, SessionOnly) else {self.name: []}

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "An API token, from your account's page."
        return {"type": "http", "scheme": "bearer", "description": description}
