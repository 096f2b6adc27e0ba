"""The team's pages: preparing a report, deciding on its draft, and handing it over."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from geo1000.publishing import actions
from geo1000.publishing.models import PrivateReport, ReportLink
from geo1000.publishing.reports import preparing, sealing, sharing
from geo1000.publishing.reports.copies import Copy
from geo1000.publishing.reports.excerpts import for_the_team, may_need_consent
from geo1000.publishing.reports.forms import LinkForm, PublicForm, ReportForm
from geo1000.publishing.requests import has_other_reviewer
from geo1000.publishing.views import DecisionForm
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.accounts.views import SecretPage
from panels.core.errors import Refused
from panels.core.forms import offer
from panels.core.models import Job
from panels.core.web import ActionView, page_of
from panels.judging.blinding import ShowsResults

REPORTS_IN_A_LIST = 25


class Reports(ShowsResults, AuditPage, ActionView[ReportForm]):
    template_name = "reports/list.html"
    form_class = ReportForm

    @cached_property
    def first_unjudged(self) -> int | None:
        """Of the closed waves."""
        closed = actions.closed_waves(self.audit)
        return min(actions.unjudged_by_wave(self.audit, closed), default=None)

    @cached_property
    def last_waves(self) -> range:
        """Those that a report could end with."""
        return range(1, self.first_unjudged or actions.closed_waves(self.audit) + 1)

    def require_possible(self) -> None:
        actions.require_publishable(self.audit)
        if self.audit.has_own_records and not self.last_waves:
            actions.settled_up_to(self.audit, 1)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        self.require(Permission.MANAGE)
        return super().post(request, *args, **kwargs)

    def get_form(self, form_class: Any = None) -> ReportForm:
        form = super().get_form(form_class)
        if self.last_waves:
            waves = self.audit.wave_set.filter(number__in=self.last_waves)
            offer(form, last_wave=[(wave.number, str(wave)) for wave in waves])
            form.initial["last_wave"] = self.last_waves[-1]
        else:
            del form.fields["last_wave"]
        latest = self.audit.private_reports.order_by("pk").values("client", "logo").last()
        form.initial["client"] = latest["client"] if latest else ""
        if not (latest and latest["logo"]):
            del form.fields["without_logo"]
        if not may_need_consent(self.audit):
            del form.fields["consent_covers"]
        return form

    def perform(self, form: ReportForm) -> Job:
        return preparing.start_preparing(self.audit, actor=self.actor, **form.cleaned_data)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        reports = sealing.reports_of(self.audit).order_by("-pk").prefetch_related("links")
        public = sharing.public_reports().filter(report__audit=self.audit)
        return super().get_context_data(
            page_obj=page_of(self.request, reports, REPORTS_IN_A_LIST),
            public=set(public.values_list("report", flat=True)),
            **kwargs,
        )


class OfReport(ShowsResults, AuditPage):
    @cached_property
    def report(self) -> PrivateReport:
        return get_object_or_404(sealing.reports_of(self.audit), pk=self.kwargs["report"])

    @cached_property
    def copy(self) -> Copy:
        return Copy(self.report, for_the_team(self.report, self.actor))

    @property
    def back(self) -> str:
        return self.report.get_absolute_url()


class Report(OfReport, ActionView[DecisionForm]):
    template_name = "reports/team.html"
    form_class = DecisionForm

    def get_form(self, form_class: Any = None) -> DecisionForm:
        form = super().get_form(form_class)
        form.fields["reason"].required = False  # Only rejecting needs it, and says so itself.
        return form

    def perform(self, form: DecisionForm) -> Job | None:
        if Permission.REVIEW not in self.granted:
            self.require(Permission.MANAGE)
        match decision := self.request.POST.get("decision"):
            case "approve" | "seal":
                approving = decision == "approve"
                return sealing.start_sealing(self.report, approving=approving, actor=self.actor)
            case "reject":
                sealing.reject(self.report, form.cleaned_data["reason"], actor=self.actor)
                messages.success(self.request, gettext("The report is rejected."))
            case "discard":
                sealing.discard(self.report, actor=self.actor)
                messages.success(self.request, gettext("The draft is discarded."))
            case _:
                raise forms.ValidationError(gettext("Choose what to do with the draft."))
        return None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(
            links=self.report.links.order_by("-pk"),
            made_public=sharing.public_reports().filter(report=self.report).first(),
            decides=Permission.REVIEW in self.granted and self.report.made_by != self.actor,
            reviewed=has_other_reviewer(self.audit, self.report.made_by),
            **kwargs,
        )
        return context | self.copy.context


class Download(OfReport):
    part: Callable[[Copy], HttpResponseBase] | None = None

    def get(self, request: HttpRequest, **_place: Any) -> HttpResponseBase:
        assert self.part
        return self.part(self.copy)


class MakeLink(OfReport, SecretPage[LinkForm]):
    permission = Permission.MANAGE
    form_class = LinkForm
    title = _("Make a link to the report")
    explanation = _("Whoever has the link can read and download this report, and nothing else.")
    button = _("Make the link")
    secret_title = _("The link to the report")
    secret_advice = _("Copy it now: it is not shown again. Send it as you would a password.")

    def require_possible(self) -> None:
        sealing.require_sealed(self.report)

    def perform(self, form: LinkForm) -> None:
        self.secret = sharing.make_link(self.report, actor=self.actor, **form.cleaned_data)[1]


class RevokeLink(OfReport, ActionView[forms.Form]):
    permission = Permission.MANAGE
    title = _("Revoke this link")
    explanation = _("It stops working at once. A file that was downloaded stays with its reader.")
    button = _("Revoke")
    done = _("The link is revoked.")

    @cached_property
    def subject(self) -> ReportLink:
        return get_object_or_404(self.report.links, pk=self.kwargs["link"])

    def require_possible(self) -> None:
        if self.subject.state != ReportLink.State.LIVE:
            raise Refused(gettext("This link has stopped working already."))

    def perform(self, form: forms.Form) -> None:
        sharing.revoke_link(self.subject, actor=self.actor)


class MakePublic(OfReport, ActionView[PublicForm]):
    permission = Permission.MANAGE
    form_class = PublicForm
    title = _("Make the report public")
    explanation = _(
        "Anyone with its address can then read it, with the client’s name and the fix list. "
        "You can make it private again, but cannot take back a copy."
    )
    button = _("Make it public")
    done = _("The report is public.")

    def require_possible(self) -> None:
        sharing.card_to_stand_on(self.report)

    def perform(self, form: PublicForm) -> None:
        sharing.make_public(self.report, actor=self.actor, **form.cleaned_data)


class MakePrivate(OfReport, ActionView[forms.Form]):
    permission = Permission.MANAGE
    title = _("Make the report private again")
    explanation = _("Its public address stops working. Its links and the published card stay.")
    button = _("Make it private")
    done = _("The report is private.")

    def require_possible(self) -> None:
        if not sharing.public_reports().filter(report=self.report).exists():
            raise Refused(gettext("The report is private."))

    def perform(self, form: forms.Form) -> None:
        sharing.make_private(self.report, actor=self.actor)
