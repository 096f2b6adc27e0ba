"""The lead's pages for links and pay."""

from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.downloads import table_download
from panels.core.imports.views import ImportView
from panels.core.models import Job
from panels.core.names import pair_name
from panels.core.shown import Shown
from panels.core.web import ActionView, page_of
from panels.fieldwork import keys, payments, private_links, vendors
from panels.fieldwork.contacts import ContactImport
from panels.fieldwork.forms.slots import EntryLinksForm, ReturnsForm, SlotsForm
from panels.fieldwork.funnel import CELL
from panels.fieldwork.models import EntryLink
from panels.fieldwork.models.vendor import RETURNS

PAGE = 50
Choice = TypeVar("Choice", bound=SlotsForm)


class Recruiting(AuditPage, ActionView[Choice]):
    permission = Permission.MANAGE

    def get_form(self, form_class: type[Choice] | None = None) -> Choice:
        form: Choice = self.form_class(**self.get_form_kwargs(), audit=self.audit)
        del form.fields["state"]
        coming = (number for number, wave in form.waves.items() if not wave.closed_at)
        asked = {name: self.request.GET[name] for name in CELL if name in self.request.GET}
        form.initial = {"wave": next(coming, "")} | asked
        return form


class Links(Recruiting[SlotsForm]):
    form_class = SlotsForm
    template_name = "fieldwork/links.html"

    def perform(self, form: SlotsForm) -> Job:
        return private_links.start_inviting(self.audit, form.choice(), actor=self.actor)


class ImportContacts(AuditPage, ImportView):
    permission = Permission.MANAGE
    kind = ContactImport
    title = _("Import contact details")
    explanation = _(
        "Download the participants’ links, fill in the column “contact”, and upload that file. "
        "Only the columns “participant” and “contact” are read, and an empty cell changes nothing."
    )

    @property
    def back(self) -> str:
        return reverse("fieldwork:links", args=[self.audit.slug])


class EntryLinks(Recruiting[EntryLinksForm]):
    form_class = EntryLinksForm
    template_name = "fieldwork/entry_links.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = page_of(self.request, vendors.live_links(self.audit), PAGE)
        entries = [(entry, keys.entry_url(entry)) for entry in page]
        return super().get_context_data(entries=entries, page_obj=page, **kwargs)

    def perform(self, form: EntryLinksForm) -> str:
        returns = form.returns()
        count = vendors.make_entry_links(self.audit, form.slots(), actor=self.actor, **returns)
        message = ngettext(
            "%(count)s more cell has an entry link.",
            "%(count)s more cells have entry links.",
            count,
        )
        messages.success(self.request, message % {"count": count})
        return f"{self.request.path}?{urlencode({name: form.cleaned_data[name] for name in CELL})}"


class EntryLinkPage(AuditPage):
    permission = Permission.MANAGE

    @cached_property
    def entry(self) -> EntryLink:
        return get_object_or_404(self.audit.entry_links, pk=self.kwargs["entry"])

    @property
    def subject(self) -> str:
        place = pair_name(self.entry.country, self.entry.language)
        return f"{place} · {self.entry.get_panel_display()} · {self.entry.wave}"

    @property
    def back(self) -> str:
        return reverse("fieldwork:entry-links", args=[self.audit.slug])


class EditEntryLink(EntryLinkPage, ActionView[ReturnsForm]):
    form_class = ReturnsForm
    title = _("Return people to the vendor")
    explanation = _(
        "Copy the addresses from the vendor’s site, and write {id} where the vendor’s id for the "
        "person belongs. Where an address is empty, people stay on this site."
    )
    done = _("The return addresses and the code are saved.")

    def get_initial(self) -> dict[str, Any]:
        return dict(self.audit.entry_links.values(*RETURNS).get(pk=self.entry.pk))

    def shown(self) -> Shown:
        labels = {name: field.label for name, field in ReturnsForm().fields.items()}
        return {labels[name]: value for name, value in self.get_initial().items()}

    def perform(self, form: ReturnsForm) -> None:
        vendors.set_returns(self.entry, actor=self.actor, **form.returns())


class RevokeEntryLink(EntryLinkPage, ActionView[forms.Form]):
    title = _("Revoke this entry link")
    explanation = _("Nobody else can arrive through it. People who have a place keep it.")
    button = _("Revoke the link")
    done = _("The link is revoked.")

    def perform(self, form: forms.Form) -> None:
        vendors.revoke_entry_link(self.entry, actor=self.actor)


class LinksDownload(AuditPage):
    permission = Permission.MANAGE

    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        form = SlotsForm(request.GET, audit=self.audit)
        if not form.is_valid():
            raise Http404
        rows = private_links.link_rows(self.audit, form.slots(), actor=self.actor)
        return table_download(f"{slug}-links", extension, private_links.COLUMNS, rows)


class EntryLinksDownload(AuditPage):
    permission = Permission.MANAGE

    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        rows = (
            (entry.wave.number, entry.panel, entry.country, entry.language, keys.entry_url(entry))
            for entry in vendors.live_links(self.audit)
        )
        return table_download(f"{slug}-entry-links", extension, [*CELL, "link"], rows)


class PaymentsDownload(AuditPage):
    permission = Permission.MANAGE

    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        return payments.export_payments(self.audit, extension, actor=self.actor)
