"""The team's pages: making a link, and reading what came back."""

from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from geo1000.publishing.actions import closed_waves
from geo1000.publishing.replies import offering
from geo1000.publishing.replies.forms import ErasureForm, OfferForm
from geo1000.publishing.replies.models import ReplyLink
from geo1000.publishing.replies.team import visible_disputes
from geo1000.publishing.replies.waiting import reasons_to_wait
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.accounts.views import SecretPage
from panels.core.errors import Refused
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.judging.appeals import without_a_judge
from panels.judging.blinding import RevealsVerdicts


class TeamPage(RevealsVerdicts, AuditPage):
    permission = Permission.MANAGE

    @property
    def back(self) -> str:
        return reverse("replies:list", args=[self.audit.slug])


class LinkPage(TeamPage):
    @cached_property
    def link(self) -> ReplyLink:
        return get_object_or_404(offering.reply_links(), audit=self.audit, pk=self.kwargs["number"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.subject = self.link.name
        return super().get_context_data(link=self.link, **kwargs)


class Links(TeamPage, TemplateView):
    permission = Permission.READ_HISTORY
    template_name = "replies/links.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            links=offering.reply_links().filter(audit=self.audit).reverse(),
            reasons=reasons_to_wait(self.audit, closed_waves(self.audit)),
            stranded=len(without_a_judge(self.audit)),
        )


class Link(LinkPage, TemplateView):
    permission = Permission.READ_HISTORY
    template_name = "replies/link.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(disputes=visible_disputes(self.actor, self.link))


class Offer(TeamPage, SecretPage[OfferForm]):
    template_name = "replies/offer.html"
    form_class = OfferForm
    title = _("Make a link for a reply")
    explanation = _(
        "Its holder sees their own answers and people’s verdicts on them, and nothing of anyone "
        "else. Every link is named on the card, also one that you revoke."
    )
    button = _("Make the link")
    secret_title = _("The link for the reply")
    secret_advice = _(
        "Copy it now: it is not shown again. Send it only to someone who speaks for them."
    )

    def waves(self) -> list[int]:
        try:
            return list(offering.waves_to_offer(self.audit))
        except Refused:
            return []

    def require_possible(self) -> None:
        offering.waves_to_offer(self.audit)

    def get_form_kwargs(self) -> dict[str, Any]:
        parties = offering.parties(self.audit, closed_waves(self.audit))
        return super().get_form_kwargs() | {"parties": parties}

    def shown(self) -> Shown:
        return {_("Waves"): self.waves()}

    def perform(self, form: OfferForm) -> None:
        party, name = form.cleaned_data["name"].split(":", 1)
        days = form.cleaned_data["days"]
        self.secret = offering.offer_reply(self.audit, party, name, days, actor=self.actor)[1]


class Revoke(LinkPage, ActionView[forms.Form]):
    title = _("Revoke this link")
    explanation = _(
        "It stops working at once. Its statement and its disputes stay, and the card says if it "
        "was revoked before its holder had finished."
    )
    button = _("Revoke the link")
    done = _("The link is revoked.")

    def require_possible(self) -> None:
        offering.require_revocable(self.link)

    def perform(self, form: forms.Form) -> None:
        offering.revoke(self.link, actor=self.actor)


class EraseStatement(LinkPage, ActionView[ErasureForm]):
    form_class = ErasureForm
    title = _("Erase this statement")
    explanation = _(
        "This is for words that you may not publish, such as someone’s personal data. The card "
        "will say that a statement came, and why you erased it. A card that was already made keeps "
        "it."
    )
    button = _("Erase the statement")
    done = _("The statement is erased.")

    def require_possible(self) -> None:
        offering.require_statement(self.link)

    def perform(self, form: ErasureForm) -> None:
        offering.erase_statement(self.link, form.cleaned_data["reason"], actor=self.actor)


class CloseUnheard(TeamPage, ActionView[forms.Form]):
    title = _("Close the disputes that lack a judge")
    explanation = _(
        "Their verdicts stand, and the card counts them as not heard. This cannot be undone, so "
        "try first to add a judge who has no other role in the audit."
    )
    button = _("Close them unheard")
    done = _("The disputes are closed.")

    def require_possible(self) -> None:
        offering.require_stranded(self.audit)

    def shown(self) -> Shown:
        return {_("Disputes that lack a judge"): without_a_judge(self.audit)}

    def perform(self, form: forms.Form) -> None:
        offering.close_unheard(self.audit, actor=self.actor)
