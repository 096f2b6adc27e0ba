"""Whose audit a request is about. Kept apart from `web`, since the API is slow to import."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

from django.http import Http404

from panels.audits.models import Audit, Snapshot
from panels.audits.permissions import Permission, denied, get_audit, permissions_of
from panels.core.web import SignedIn


def serves(view: Callable[..., Any], audit: Audit) -> bool:
    return getattr(view, "study_kind", None) in (None, audit.study_kind)


class InAudit(SignedIn):
    permission: ClassVar[Permission]
    kwargs: dict[str, Any]

    @cached_property
    def audit(self) -> Audit:
        audit = get_audit(self.actor, self.kwargs["slug"])
        if not serves(self.request.resolver_match.func, audit):
            raise Http404
        return audit

    @cached_property
    def granted(self) -> set[Permission]:
        return permissions_of(self.actor, self.audit)

    @cached_property
    def snapshot(self) -> Snapshot | None:
        return Snapshot.objects.of(self.audit).first()

    def require(self, permission: Permission) -> None:
        if permission not in self.granted:
            raise denied(permission)
