"""Asking to publish, deciding on a request, and withdrawing a version."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from geo1000.publishing import actions, versions
from geo1000.publishing.models import PublicationRequest, PublishedCard
from geo1000.publishing.outdated import reasons_to_correct
from geo1000.publishing.replies.waiting import reasons_to_wait
from geo1000.publishing.requests import (
    LONGEST_REASON,
    Result,
    awaiting_approval,
    cancel,
    has_other_reviewer,
    reject,
    waiting,
)
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.forms import lines
from panels.core.models import Job
from panels.core.shown import FIELD, Shown
from panels.core.web import ActionView
from panels.judging.blinding import ShowsResults

PUBLIC_REASON = _("The card will show this.")


def reason_field(label: StrOrPromise, hint: StrOrPromise) -> forms.CharField:
    return forms.CharField(label=label, help_text=hint, max_length=LONGEST_REASON, widget=lines(3))


class DecisionForm(forms.Form):
    reason = reason_field(
        _("Reason for rejecting"),
        _("Only the team sees this. It is kept for good, so do not quote an answer."),
    )


class WithdrawalForm(forms.Form):
    reason = reason_field(_("Why is it withdrawn?"), PUBLIC_REASON)


class PublicationPage(ShowsResults, AuditPage, ActionView[forms.Form]):
    @property
    def requests(self) -> QuerySet[PublicationRequest]:
        return self.audit.publication_requests.select_related("decision__made_by", "asked_by")


class Publish(PublicationPage):
    template_name = "publishing/overview.html"

    @cached_property
    def closed(self) -> int:
        return actions.closed_waves(self.audit)

    @cached_property
    def unjudged(self) -> dict[int, int]:
        return actions.unjudged_by_wave(self.audit, self.closed)

    @cached_property
    def last_waves(self) -> range:
        """Those that a new version could end with."""
        earliest = max(actions.last_published_wave(self.audit), 1)
        return range(earliest, min(self.unjudged, default=self.closed + 1))

    def get_form(self, form_class: type[forms.Form] | None = None) -> forms.Form:
        form = super().get_form(form_class)
        if self.last_waves:
            waves = self.audit.wave_set.filter(number__in=self.last_waves)
            form.fields["last_wave"] = forms.TypedChoiceField(
                label=gettext("Publish every wave up to"),
                choices=[(wave.number, str(wave)) for wave in waves],
                coerce=int,
                initial=self.last_waves[-1],
            )
        if self.audit.cards.exists():
            form.fields["reason"] = reason_field(_("Why is there a new version?"), PUBLIC_REASON)
        return form

    def perform(self, form: forms.Form) -> Job:
        shown = self.request.POST.get(FIELD, "")
        return actions.start_asking(self.audit, actor=self.actor, shown=shown, **form.cleaned_data)

    def shown(self) -> Shown:
        return actions.grounds(self.audit, self.actor)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        try:
            actions.require_publishable(self.audit)
        except Refused as obstacle:
            kwargs["obstacle"] = obstacle
        return super().get_context_data(
            cards=versions.published_cards().filter(audit=self.audit).reverse(),
            reasons_to_correct=reasons_to_correct(self.audit),
            seals_texts=self.audit.versions.filter(format__gt=1).exists(),
            unjudged=self.unjudged,
            awaited_replies=reasons_to_wait(self.audit, self.closed),
            ready=bool(self.last_waves) or not self.unjudged,
            requests=self.requests.defer("card_json").order_by("-pk"),
            waiting=waiting(self.audit).first(),
            reviewed=has_other_reviewer(self.audit, self.actor),
            **kwargs,
        )


class Request(PublicationPage):
    template_name = "publishing/request.html"
    form_class = DecisionForm

    @cached_property
    def asked(self) -> PublicationRequest:
        return get_object_or_404(self.requests, pk=self.kwargs["number"])

    def get_form(self, form_class: type[forms.Form] | None = None) -> forms.Form:
        form = super().get_form(form_class)
        form.fields["reason"].required = self.request.POST.get("decision", "reject") == "reject"
        return form

    def perform(self, form: forms.Form) -> str | Job:
        match self.request.POST.get("decision"):
            case "approve":
                return actions.start_approving(self.asked, actor=self.actor)
            case "reject":
                reject(self.asked, form.cleaned_data["reason"], actor=self.actor)
                messages.success(self.request, gettext("The card is rejected."))
            case "cancel":
                cancel(self.asked, actor=self.actor)
                messages.success(self.request, gettext("The request is cancelled."))
            case _:
                raise forms.ValidationError(gettext("Choose what to do with the request."))
        return reverse("publishing:publish", args=[self.audit.slug])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        decision = getattr(self.asked, "decision", None)
        approved = decision is None or decision.result == Result.APPROVED
        return super().get_context_data(
            asked=self.asked,
            card=self.asked.card,
            statement=versions.statement_of(self.asked, approved=approved),
            decides=awaiting_approval(self.actor, self.audit) == self.asked,
            **kwargs,
        )


class Withdraw(AuditPage, ActionView[forms.Form]):
    permission = Permission.MANAGE
    template_name = "publishing/withdraw.html"
    form_class = WithdrawalForm
    button = _("Withdraw this version")
    explanation = _("It stays readable, marked as withdrawn. This cannot be undone.")
    done = _("The version is withdrawn.")

    @property
    def title(self) -> str:  # type: ignore[override]
        return gettext("Withdraw version %(version)s") % {"version": self.card.version}

    @cached_property
    def card(self) -> PublishedCard:
        return get_object_or_404(self.audit.cards, version=self.kwargs["version"])

    def require_possible(self) -> None:
        versions.require_not_withdrawn(self.card)

    def perform(self, form: forms.Form) -> str:
        versions.withdraw(self.card, form.cleaned_data["reason"], actor=self.actor)
        return reverse("publishing:publish", args=[self.audit.slug])
