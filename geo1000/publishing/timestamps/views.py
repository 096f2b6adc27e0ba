from typing import Any

from django import forms
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from geo1000.publishing.models import Timestamp
from geo1000.publishing.public.views import token_download
from geo1000.publishing.timestamps import actions
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.models import Job
from panels.core.web import ActionView


class StampForm(forms.Form):
    design = forms.IntegerField(required=False)
    card = forms.IntegerField(required=False)


class Timestamps(AuditPage, ActionView[StampForm]):
    permission = Permission.READ_DESIGN
    template_name = "publishing/timestamps.html"
    form_class = StampForm

    def perform(self, form: StampForm) -> Job:
        subject = actions.subject_of(self.audit, **form.cleaned_data)
        return actions.start_stamping(subject, actor=self.actor)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            configured=actions.configured(),
            designs=self.audit.versions.select_related("timestamp").defer("design"),
            cards=self.audit.cards.select_related("timestamp").defer("card_json"),
            **kwargs,
        )


class Token(AuditPage):
    permission = Permission.READ_DESIGN

    def get(self, request: HttpRequest, slug: str, number: int) -> HttpResponseBase:
        return token_download(get_object_or_404(Timestamp, audit=self.audit, pk=number))
