from datetime import timedelta

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from panels.audits.models import ApiToken, Audit
from panels.audits.models.audit import between
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User

# Lets people and secret scanners tell what a leaked token is.
PREFIX = "geo1000_"
DEFAULT_DAYS = 90
MOST_DAYS = 365
MOST_TOKENS = 50


def tokens_of(user: User) -> QuerySet[ApiToken]:
    return ApiToken.live().filter(user=user).select_related("audit").order_by("pk")


def create_token(
    *,
    name: str,
    scope: str = ApiToken.Scope.READ,
    audit: Audit | None = None,
    days: int = DEFAULT_DAYS,
    actor: User,
) -> tuple[ApiToken, str]:
    if audit:
        require(actor, Permission.READ_DESIGN, audit)
    for within_limit in between(1, MOST_DAYS):
        within_limit(days)
    if tokens_of(actor).count() >= MOST_TOKENS:
        raise Refused(_("You can have %(most)s tokens. Revoke one first.") % {"most": MOST_TOKENS})
    return ApiToken.issue(
        timedelta(days=days), prefix=PREFIX, user=actor, name=name, scope=scope, audit=audit
    )


def revoke_token(token: ApiToken, *, actor: User) -> None:
    if token.user != actor:
        raise Http404
    token.end()
