from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.http import Http404
from django.utils.translation import gettext as _
from django.views.generic import TemplateView

from panels.audits.models import Audit
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.models import Job, LedgerEntry, User
from panels.core.web import ActionView, page_of
from panels.history import events
from panels.history.changes import describe, versions_of
from panels.history.checking import check_ledger
from panels.history.kinds import kinds_in
from panels.judging.blinding import RevealsVerdicts

ENTRIES_ON_A_PAGE = 50


class Period(forms.Form):
    since = forms.DateTimeField(required=False)
    until = forms.DateTimeField(required=False)


class Place(forms.Form):
    entry = forms.IntegerField(required=False, min_value=1)


class HistoryPage(RevealsVerdicts, AuditPage, TemplateView):
    permission = Permission.READ_HISTORY

    def period(self) -> dict[str, datetime | None]:
        form = Period(self.request.GET)
        if not form.is_valid():
            raise Http404
        return form.cleaned_data


class Events(HistoryPage):
    template_name = "history/events.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page, older = events.events(self.audit, until=self.period()["until"])
        return super().get_context_data(events=page, older=older)


class Changes(HistoryPage):
    template_name = "history/changes.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page, older = events.changes(self.audit, **self.period())
        return super().get_context_data(changes=page, older=older)


class RecordHistory(HistoryPage):
    template_name = "history/record.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        versions = versions_of(self.audit, kwargs["model"], kwargs["record"])
        page = page_of(self.request, versions, events.CHANGES_ON_A_PAGE)
        return super().get_context_data(changes=describe(self.audit, list(page)), page_obj=page)


def _rows(audit: Audit, entries: Sequence[LedgerEntry]) -> list[tuple[Any, ...]]:
    """Each entry with its kind and details in words."""
    kinds = kinds_in(audit)
    named = [entry.details.get("user") for entry in entries]
    users = User.objects.in_bulk([user for user in named if isinstance(user, int)])

    def readable(name: str, value: Any) -> Any:
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        if isinstance(value, list | dict):
            return ", ".join(map(str, value))
        return users.get(value, value) if name == "user" and isinstance(value, int) else value

    return [
        (
            entry,
            kinds.get(entry.kind, ""),
            [
                (name, readable(name, value))
                for name, value in entry.details.items()
                if value not in (None, "")
            ],
        )
        for entry in entries
    ]


class LedgerPage(RevealsVerdicts, AuditPage, ActionView[forms.Form]):
    permission = Permission.READ_HISTORY
    template_name = "history/ledger.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ledger, place = self.audit.ledger, Place(self.request.GET)
        asked = place.cleaned_data["entry"] if place.is_valid() else None
        last = min(asked or ledger.length, ledger.length)
        older = max(last - ENTRIES_ON_A_PAGE, 0)
        entries = ledger.entries.filter(sequence__range=(older + 1, last)).order_by("-sequence")
        return super().get_context_data(
            ledger=ledger,
            entries=_rows(self.audit, list(entries.select_related("actor"))),
            older=older,
            newer=last + ENTRIES_ON_A_PAGE if last < ledger.length else None,
            **kwargs,
        )

    def perform(self, form: forms.Form) -> Job:
        return check_ledger(self.audit, actor=self.actor)
