from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.publishing.full_bundle import actions
from panels.audits.models import Audit
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import started
from panels.core.api.schema import STARTED
from panels.judging.blinding import ShowsResults


class FullBundleViewSet(ShowsResults, AuditViewSet[Audit]):
    permission = write_permission = Permission.READ_HISTORY
    queryset = Audit.objects.none()
    pagination_class = None

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def list(self, request: Request, slug: str) -> HttpResponseBase:
        """The full bundle that you last built, unless an erasure has deleted it."""
        return actions.download(self.audit, actor=self.actor)

    @extend_schema(request=None, responses=STARTED)
    def create(self, request: Request, slug: str) -> Response:
        """Build the full bundle, with all the evidence of §44."""
        return started(actions.start_export(self.audit, actor=self.actor))
