from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from geo1000.webhooks import actions
from geo1000.webhooks.models import Webhook, events_of
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.accounts.views import SecretPage
from panels.core.lengths import longest
from panels.core.web import ActionView, page_of

PAGE_SIZE = 50


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address to send to"), max_length=longest(Webhook, "url"), widget=forms.URLInput
    )
    events = forms.MultipleChoiceField(
        label=_("Send a message when"),
        widget=forms.CheckboxSelectMultiple,
    )


class ResendForm(forms.Form):
    message = forms.UUIDField(widget=forms.HiddenInput)


class Webhooks(AuditPage, SecretPage[WebhookForm]):
    permission = Permission.MANAGE
    form_class = WebhookForm
    template_name = "webhooks/list.html"
    title = _("Webhooks")
    explanation = _(
        "A webhook tells another system of yours when something happens in this audit. "
        "Its messages are signed, and hold no answers."
    )
    button = _("Add the webhook")
    secret_title = _("The webhook’s secret")
    secret_advice = _(
        "Copy it now: it is not shown again. The receiver checks each message with it, "
        "using any Standard Webhooks library."
    )

    @property
    def back(self) -> str:
        return reverse("webhooks:webhooks", args=[self.audit.slug])

    def get_form(self, form_class: type[WebhookForm] | None = None) -> WebhookForm:
        form, events = super().get_form(form_class), events_of(self.audit)
        field: Any = form.fields["events"]
        field.choices, field.initial = [(event.value, event.label) for event in events], events
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        webhooks = actions.webhooks_of(self.audit).order_by("-pk")
        return super().get_context_data(webhooks=webhooks, **kwargs)

    def perform(self, form: WebhookForm) -> None:
        self.secret = actions.add_webhook(self.audit, **form.cleaned_data, actor=self.actor)[1]


class WebhookPage(AuditPage, ActionView[Any]):
    permission = Permission.MANAGE

    @cached_property
    def webhook(self) -> Webhook:
        return get_object_or_404(actions.webhooks_of(self.audit), pk=self.kwargs["webhook"])


class Log(WebhookPage):
    form_class = ResendForm
    template_name = "webhooks/log.html"
    done = _("The message will be sent again in a moment.")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        log = actions.visible_deliveries(self.actor, self.webhook).prefetch_related("attempts")
        page = page_of(self.request, log.order_by("-pk"), PAGE_SIZE)
        return super().get_context_data(page_obj=page, **kwargs)

    def perform(self, form: ResendForm) -> str:
        log = actions.visible_deliveries(self.actor, self.webhook)
        actions.resend(get_object_or_404(log, **form.cleaned_data), actor=self.actor)
        return self.webhook.get_absolute_url()


class Stop(WebhookPage):
    template_name = "webhooks/stop.html"
    title = _("Stop this webhook")
    button = _("Stop the webhook")
    done = _("The webhook is stopped.")

    def perform(self, form: forms.Form) -> str:
        actions.stop_webhook(self.webhook, actor=self.actor)
        return self.webhook.get_absolute_url()
