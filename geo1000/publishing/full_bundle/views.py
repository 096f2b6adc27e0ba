from typing import Any

from django import forms
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from geo1000.publishing.full_bundle import actions
from geo1000.publishing.full_bundle.evidence_index import items_of
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.models import Job
from panels.core.web import ActionView
from panels.judging.blinding import ShowsResults


class FullBundle(ShowsResults, AuditPage, ActionView[forms.Form]):
    permission = Permission.READ_HISTORY
    template_name = "publishing/full_bundle.html"

    def perform(self, form: forms.Form) -> Job:
        return actions.start_export(self.audit, actor=self.actor)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            built_at=actions.built_at(self.audit, self.actor), items=items_of(self.audit), **kwargs
        )


class FullBundleFile(ShowsResults, AuditPage):
    permission = Permission.READ_HISTORY

    def get(self, request: HttpRequest, slug: str) -> HttpResponseBase:
        return actions.download(self.audit, actor=self.actor)
