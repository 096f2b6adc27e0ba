"""A frozen design's versions: for the team, and for everyone where the lead allows it."""

from typing import Any

import rfc8785
from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from geo1000.lifecycle.amendments.differences import versions_with_differences
from panels.audits.design.registration import public_versions, show_registration
from panels.audits.models import Audit
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.names import alphabetical
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.method.vocabulary import ELIGIBLE


class Versions(AuditPage, ActionView[forms.Form]):
    permission = Permission.READ_DESIGN
    template_name = "lifecycle/versions.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(versions=versions_with_differences(self.audit), **kwargs)

    def shown(self) -> Shown | None:
        """Hiding the registration is never held up."""
        if self.audit.registration_public:
            return None
        return {_("Versions of the design"): self.audit.versions.count()}

    def perform(self, form: forms.Form) -> str:
        show_registration(self.audit, public="public" in self.request.POST, actor=self.actor)
        return str(self.request.path)


class DesignFile(AuditPage):
    permission = Permission.READ_DESIGN

    def get(self, request: HttpRequest, slug: str, version: int) -> HttpResponse:
        return _canonical(self.audit, version)


@login_not_required
@require_safe
def registration(request: HttpRequest, slug: str) -> HttpResponse:
    audit = get_object_or_404(Audit, slug=slug, registration_public=True)
    eligible = audit.country_set.filter(status__in=ELIGIBLE)
    # Slots are numbered from 1 as they are drawn, so the last of the freeze's gives their count.
    drawn = audit.slots.filter(amendment=None).order_by("-number")
    public = public_versions(audit)
    context = {
        "audit": audit,
        "versions": [row for row in versions_with_differences(audit) if row[0].number <= public],
        "eligible": list(eligible.values_list("code", flat=True)),
        "languages": sorted(audit.language_set.all(), key=alphabetical),
        "slots": drawn.values_list("number", flat=True).first(),
    }
    return render(request, "lifecycle/registration.html", context)


@login_not_required
@require_safe
def registered_design(request: HttpRequest, slug: str, version: int) -> HttpResponse:
    audit = get_object_or_404(Audit, slug=slug, registration_public=True)
    if version > public_versions(audit):
        raise Http404
    return _canonical(audit, version)


def _canonical(audit: Audit, version: int) -> HttpResponse:
    """The very bytes whose SHA-256 is the version's digest."""
    design = get_object_or_404(audit.versions.all(), number=version).design
    return HttpResponse(rfc8785.dumps(design), content_type="application/json")
