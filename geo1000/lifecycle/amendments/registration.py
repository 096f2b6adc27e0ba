"""A frozen design's versions: for the team, and for everyone where the lead allows it."""

from dataclasses import replace
from typing import Any

import rfc8785
from django import forms
from django.contrib.auth.decorators import login_not_required
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from geo1000.lifecycle.amendments.differences import Difference, versions_with_differences
from geo1000.publishing.disclosure import disclosed_by_version
from panels.audits.design.registration import public_versions, show_registration
from panels.audits.models import Audit, DesignVersion
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.names import alphabetical
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.method.vocabulary import ELIGIBLE

Amended = list[tuple[DesignVersion, list[Difference]]]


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
    public = public_versions(audit)
    versions = [row for row in versions_with_differences(audit) if row[0].number <= public]
    context = {
        "audit": audit,
        "versions": _without_sealed_texts(audit, versions),
        "seals_texts": versions[0][0].format > 1,
        "card": audit.cards.values_list("version", flat=True).last(),
        "languages": sorted(audit.language_set.filter(_registered(public)), key=alphabetical),
        "waves": audit.wave_set.filter(_registered(public)),
    }
    if audit.is_question_audit:
        context |= {
            "products": audit.products.filter(_registered(public)),
            "entities": audit.entities.filter(_registered(public)),
            "questions": audit.prompt_set.filter(_registered(public)).count(),
        }
        return render(request, "lifecycle/registration/questions.html", context)
    eligible = audit.country_set.filter(status__in=ELIGIBLE)
    # Slots are numbered from 1 as they are drawn, so the last of the freeze's gives their count.
    drawn = audit.slots.filter(amendment=None).order_by("-number")
    context |= {
        "eligible": list(eligible.values_list("code", flat=True)),
        "slots": drawn.values_list("number", flat=True).first(),
    }
    return render(request, "lifecycle/registration/population.html", context)


def _registered(public: int) -> Q:
    return Q(amendment=None) | Q(amendment__number__lte=public)


def _without_sealed_texts(audit: Audit, versions: Amended) -> Amended:
    """What a text replaced is left out too, since no wave may ever have used it."""
    disclosed = disclosed_by_version(audit, [one for one, _added in versions if one.number > 1])
    notice = [
        Difference(_("Sealed"), _("It becomes public with the first published wave that used it."))
    ]

    def shown(version: DesignVersion, added: list[Difference]) -> list[Difference]:
        if version.number not in disclosed:
            return added
        return [replace(one, before="") for one in added] if disclosed[version.number] else notice

    return [(version, shown(version, added)) for version, added in versions]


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
