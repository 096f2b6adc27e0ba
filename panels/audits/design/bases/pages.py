"""Pages of the design. All who may read it see them; only a draft's lead can write."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView
from django_stubs_ext import StrOrPromise

from panels.audits.design import drafts
from panels.audits.models import Audit, DesignRecord
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.forms import RecordForm, RevisionForm
from panels.core.shown import Shown
from panels.core.web import ActionView

MOST_DEPENDANTS_NAMED = 50


class DesignPage(AuditPage):
    request: HttpRequest
    permission = Permission.READ_DESIGN
    # URL names: the page that this one belongs under, and the one that a lead needs next.
    parent: str = ""
    following: str = ""

    @property
    def editable(self) -> bool:
        return self.audit.is_draft and Permission.MANAGE in self.granted

    def address(self, route: str) -> str:
        return reverse(route, args=[self.audit.slug])


class DesignExport(DesignPage):
    table: Callable[[Audit, str], StreamingHttpResponse] | None = None  # given to as_view()

    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        assert self.table
        return self.table(self.audit, extension)


class DesignAction(DesignPage, ActionView[Any]):
    template_name = "design/form.html"
    done: StrOrPromise = _("Saved.")

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(Permission.MANAGE)
        return super().post(request, *args, **kwargs)

    def get_success_url(self) -> str:
        stays = "another" in self.request.POST
        return self.request.path if stays else self.address(self.following or self.parent)


@dataclass(frozen=True, kw_only=True)
class Part:
    """A kind of design record, with what its pages need."""

    model: type[DesignRecord]
    form: type[RecordForm[Any]]
    route: str  # of its list
    # Given the record, the actor and any `extras` that the form has beside its model's fields.
    save: Callable[..., None] = drafts.save_record
    delete: Callable[..., None] = drafts.delete_record
    # Given a record, says what else goes when it is removed.
    dependants: Callable[[Any], list[Any]] = lambda _record: []
    called: StrOrPromise = ""  # where its model's name is not the word for it


class PartPage(DesignPage):
    part: Part = None  # type: ignore[assignment]  # given to as_view()

    @property
    def records(self) -> QuerySet[Any]:
        return self.part.model._default_manager.filter(audit=self.audit)

    @cached_property
    def record(self) -> Any:
        if "pk" not in self.kwargs:
            return self.part.model(audit=self.audit)
        return get_object_or_404(self.records, pk=self.kwargs["pk"])


class RecordList(PartPage, TemplateView):
    """Its template extends design/list.html."""


class RecordAction(PartPage, DesignAction):
    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.parent = self.part.route

    @property
    def kind(self) -> str:
        return capfirst(str(self.part.called or self.part.model._meta.verbose_name))


class RecordEdit(RecordAction):
    """Adds a record if the address names none."""

    template_name = "design/record.html"

    def get_form(self, form_class: Any = None) -> Any:
        return self.part.form(instance=self.record, **self.get_form_kwargs())

    def perform(self, form: Any) -> None:
        self.part.save(form.instance, **getattr(form, "extras", {}), actor=self.actor)


class RecordDelete(RecordAction):
    template_name = "design/delete.html"
    form_class = RevisionForm
    done = _("Removed.")

    def get_initial(self) -> dict[str, Any]:
        return {"revision": self.record.revision}

    def shown(self) -> Shown:
        return {_("What is removed with it"): self.part.dependants(self.record)}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        going = self.part.dependants(self.record)
        named = [(record._meta.verbose_name, record) for record in going[:MOST_DEPENDANTS_NAMED]]
        return super().get_context_data(dependants=named, more=len(going) - len(named), **kwargs)

    def perform(self, form: RevisionForm) -> None:
        self.record.revision = form.cleaned_data["revision"]
        self.part.delete(self.record, actor=self.actor)


def record_urls(
    name: str, part: Part, *, template: str, view: type[RecordList] = RecordList, **links: str
) -> list[URLPattern]:
    """The list `name`, and `name-add`, `name-edit` and `name-delete`.

    `links` are the list's `following` and `parent`.
    """
    listing = view.as_view(part=part, template_name=template, **links)
    return [
        path(f"{name}/", listing, name=name),
        path(f"{name}/add/", RecordEdit.as_view(part=part), name=f"{name}-add"),
        path(f"{name}/<int:pk>/", RecordEdit.as_view(part=part), name=f"{name}-edit"),
        path(f"{name}/<int:pk>/remove/", RecordDelete.as_view(part=part), name=f"{name}-delete"),
    ]
