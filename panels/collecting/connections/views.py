from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits import policies
from panels.audits.models import Product
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.collecting.connections import actions, translating, trying
from panels.collecting.connections.costs import in_dollars
from panels.collecting.connections.endpoints import price_of
from panels.collecting.connections.forms import ConnectionForm, TranslationForm
from panels.collecting.connections.readiness import lacks_in
from panels.collecting.models import Connection, ModelChoice
from panels.collecting.prices import estimate
from panels.core.errors import Refused
from panels.core.forms import RevisionForm
from panels.core.models import Job
from panels.core.shown import Shown
from panels.core.web import ActionView


class ConnectionsPage(AuditPage):
    permission = Permission.MANAGE

    @property
    def back(self) -> str:
        return reverse("connections:list", args=[self.audit.slug])


class Connections(ConnectionsPage, TemplateView):
    template_name = "connections/list.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """A row for each connection, and for each that could be added."""
        products = self.audit.products.filter(arrival=Product.Arrival.CONNECTION)
        owners = [*products, None] if self.audit.is_draft else products
        by_product = {one.product_id: one for one in self.audit.connections.all()}
        blank = {one and one.pk: Connection(audit=self.audit, product=one) for one in owners}
        rows = [
            (one, price_of(one), list(lacks_in(one))) if one.pk else (one, None, [])
            for one in (blank | by_product).values()
        ]
        return super().get_context_data(rows=rows, products=products, **kwargs)


class Edit(ConnectionsPage, ActionView[ConnectionForm]):
    """Without a product in its address, it is the judge model's page."""

    template_name = "connections/edit.html"
    title = _("Connection")
    done = _("The connection is saved. Try it before you rely on it.")

    @cached_property
    def subject(self) -> Connection:
        product = None
        if "product" in self.kwargs:
            product = get_object_or_404(self.audit.products, pk=self.kwargs["product"])
        stored = self.audit.connections.filter(product=product).first()
        return stored or Connection(audit=self.audit, product=product)

    def require_possible(self) -> None:
        policies.require_own_records(self.audit)
        if not (self.subject.pk or self.subject.product):
            policies.require_draft(self.audit)

    def get_form(self, form_class: Any = None) -> ConnectionForm:
        given = self.get_form_kwargs()
        return ConnectionForm(instance=self.subject, administrator=self.actor.is_staff, **given)

    def perform(self, form: ConnectionForm) -> None:
        choice = ModelChoice(**form.given(*actions.MEASURED))
        extras = form.given("key", "forget_key", "reason")
        actions.save_connection(form.instance, choice, actor=self.actor, **extras)


class ConnectionAction(ConnectionsPage, ActionView[Any]):
    @cached_property
    def subject(self) -> Connection:
        return get_object_or_404(self.audit.connections, pk=self.kwargs["connection"])


class Try(ConnectionAction):
    title = _("Try this connection")
    button = _("Send the request")

    @property
    def explanation(self) -> str:  # type: ignore[override]
        price, request = price_of(self.subject), trying.trial_request(self.subject)
        return _(
            "This sends one request, “%(wording)s”, to %(model)s. Its reply enters no wave. "
            "Likely cost: %(cost)s."
        ) % {
            "wording": request.wording,
            "model": self.subject.choice.model,
            "cost": in_dollars(estimate(price, request)) if price else _("unknown"),
        }

    def perform(self, form: forms.Form) -> Job:
        return trying.try_connection(self.subject, actor=self.actor)


class Remove(ConnectionAction):
    form_class = RevisionForm
    title = _("Remove this connection")
    explanation = _("Its key goes with it. The product stays.")
    button = _("Remove")
    done = _("Removed.")

    def require_possible(self) -> None:
        policies.require_draft(self.audit)

    def get_initial(self) -> dict[str, Any]:
        return {"revision": self.subject.revision}

    def perform(self, form: RevisionForm) -> None:
        self.subject.revision = form.cleaned_data["revision"]
        actions.remove_connection(self.subject, actor=self.actor)


class Translate(ConnectionsPage, ActionView[TranslationForm]):
    title = _("Draft translations")
    explanation = _(
        "A model drafts the wordings that are missing, up to 2,000 at a time. They are marked as "
        "model-made until a speaker passes the language’s prompt gate."
    )
    button = _("Draft the translations")

    @property
    def back(self) -> str:
        return reverse("audits:what", args=[self.audit.slug])

    def require_possible(self) -> None:
        policies.require_draft(self.audit)
        if not self.audit.connections.exists():
            raise Refused(gettext("Add a connection first."))
        if not translating.missing_wordings(self.audit):
            raise Refused(gettext("Every question has a wording in every language."))

    def shown(self) -> Shown:
        return {
            _("Missing wordings"): translating.missing_wordings(self.audit),
            _("Connections"): self.audit.connections.all(),
        }

    def get_form(self, form_class: Any = None) -> TranslationForm:
        connections = list(self.audit.connections.all())
        missing = translating.missing_wordings(self.audit)
        return TranslationForm(connections, missing, **self.get_form_kwargs())

    def perform(self, form: TranslationForm) -> Job:
        connection = get_object_or_404(self.audit.connections, pk=form.cleaned_data["connection"])
        languages = form.cleaned_data["languages"]
        return translating.draft_translations(connection, languages, actor=self.actor)
