"""Imports into a draft, through a page or an endpoint."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

from django import forms
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from rest_framework.response import Response

from panels.audits import policies
from panels.audits.design import drafts
from panels.audits.design.bases.pages import DesignPage
from panels.audits.design.versions import records_state
from panels.audits.imports import AuditImport
from panels.audits.models import DesignRecord
from panels.audits.permissions import Permission, require
from panels.audits.web import AuditViewSet
from panels.core.forms import lines
from panels.core.imports import api
from panels.core.imports.base import Layout, Report
from panels.core.imports.forms import UploadForm
from panels.core.imports.views import ImportView
from panels.core.models import Job, Upload
from panels.core.shown import Shown
from panels.tables import limits

LARGEST_FILE = 20 * limits.MB


class DesignImport(AuditImport):
    model: ClassVar[type[DesignRecord]]
    route: ClassVar[str]  # of the page that shows the result

    def __init__(self, upload: Upload, layout: Layout) -> None:
        super().__init__(upload, layout)
        self.source = replace(self.source, limit=LARGEST_FILE)

    @abstractmethod
    def plan(self) -> Report:
        """Read the file against the design as it stands, and keep what `store` needs."""

    @abstractmethod
    def store(self) -> None: ...

    def check(self) -> Report:
        require(self.actor, Permission.MANAGE, self.audit)
        policies.require_draft(self.audit, rule=self.model.rule)
        return self.plan()

    def apply(self, job: Job) -> dict[str, Any]:
        part = str(self.model._meta.model_name)
        with drafts.designing(self.audit, part, actor=self.actor, rule=self.model.rule) as stored:
            # The design may have changed since the check, so plan again under the lock.
            self.audit = stored
            report = self.plan()
            self.store()
        message = _("Imported. %(summary)s") % {"summary": report.summary}
        return {"message": message, "url": reverse(self.route, args=[stored.slug])}


class PasteForm(UploadForm):
    """Pasted text reaches the import as a file."""

    text = forms.CharField(label=_("Paste it here"), required=False, strip=False, widget=lines(10))
    file = forms.FileField(label=_("Or choose a file"), required=False)
    field_order = ["text", "file"]

    def clean(self) -> dict[str, Any]:
        text = self.cleaned_data.pop("text", "")
        if not self.errors and bool(text.strip()) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError(_("Paste the text or choose a file: one of the two."))
        if text.strip():
            # With its byte order mark, the encoding is not left to detection.
            self.cleaned_data["file"] = ContentFile(text.encode("utf-8-sig"))
        return self.cleaned_data


class DesignImportView(DesignPage, ImportView):
    permission = Permission.MANAGE
    template_name = "design/form.html"
    kind: ClassVar[type[DesignImport]]

    @property
    def parent(self) -> str:  # type: ignore[override]
        return self.kind.route

    def shown(self) -> Shown | None:
        return records_state(self.audit, self.kind.model) if self.upload else None

    def perform(self, form: Any) -> str | Job:
        policies.require_draft(self.audit, rule=self.kind.model.rule)
        return super().perform(form)


def respond_to_import(
    view: AuditViewSet[Any],
    kind: type[DesignImport],
    serializer: type[api.ImportSerializer] = api.ImportSerializer,
) -> Response:
    policies.require_draft(view.audit, rule=kind.model.rule)
    return api.respond(view, kind, serializer, slug=view.audit.slug)
