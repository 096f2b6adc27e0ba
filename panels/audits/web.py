"""Pages and endpoints inside one audit: their address holds its `slug`."""

from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern, URLResolver
from django.views.generic.base import ContextMixin, View
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from panels.audits import policies
from panels.audits.in_audit import InAudit
from panels.audits.permissions import Permission
from panels.core.api.endpoints import ViewSet, routes
from panels.method.vocabulary import StudyKind

Record = TypeVar("Record", bound=Model)
Routes = list[URLPattern | URLResolver]


def only_for(kind: StudyKind, patterns: Iterable[URLPattern | URLResolver]) -> Routes:
    """In an audit of the other kind these routes are a 404, and no sidebar or link leads there."""
    marked = list(patterns)
    for pattern in marked:
        if isinstance(pattern, URLResolver):
            only_for(kind, pattern.url_patterns)
        else:
            vars(pattern.callback)["study_kind"] = kind
    return marked


class AuditPage(InAudit, ContextMixin, View):
    """Put this before the generic view. Templates get `audit`, and flags such as `may.manage`."""

    # Given to as_view(): the page that a question audit has at this address instead.
    for_questions: "type[AuditPage] | None" = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if self.for_questions and self.audit.is_question_audit:
            return self.for_questions.as_view()(request, *args, **kwargs)
        self.require(self.permission)
        return super().dispatch(request, *args, **kwargs)

    def lock(self) -> None:
        """For `ActionView`, which then compares the audit as stored with what was shown."""
        self.audit = policies.lock(self.audit)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        may = {permission.name.lower(): True for permission in self.granted}
        return super().get_context_data(
            audit=self.audit, may=may, layout="audits/layout.html", **kwargs
        )


class AuditViewSet(InAudit, ViewSet[Record]):
    """Reading needs `permission`, anything else `write_permission`; `queryset` is narrowed."""

    write_permission: ClassVar[Permission] = Permission.MANAGE

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.require(self.permission if request.method in SAFE_METHODS else self.write_permission)

    def get_queryset(self) -> QuerySet[Record]:
        return super().get_queryset().filter(audit=self.audit)


def audit_routes(
    prefix: str, viewset: type[ViewSet[Any]], name: str, *, single: bool = False
) -> Routes:
    return routes(f"audits/<slug:slug>/{prefix}", viewset, name, single=single)
