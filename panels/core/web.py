"""What every page shares."""

from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.core.paginator import Page, Paginator
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.generic import FormView
from django_stubs_ext import StrOrPromise

from panels.core.errors import Conflict, Refused, messages_of
from panels.core.models import Job, User
from panels.method.faults import BadInput

AnyForm = TypeVar("AnyForm", bound=BaseForm)


class SignedIn:
    """For pages and endpoints alike: both refuse anonymous visitors unless they opt out."""

    request: Any

    @property
    def actor(self) -> User:
        user: User = self.request.user
        return user


class ActionView(SignedIn, FormView[AnyForm]):
    """A form that calls one action. If the action says no, the form returns as it was typed.

    The default page also shows a view's `subject`, and has Cancel lead to its `back`.
    """

    template_name = "forms/page.html"
    form_class: type[Any] = Form
    title: StrOrPromise
    explanation: StrOrPromise = ""
    button: StrOrPromise = ""
    done: StrOrPromise = ""

    def perform(self, form: AnyForm) -> str | Job:
        """Call the action. Return the address to go to, or a job to watch."""
        raise NotImplementedError

    def form_valid(self, form: AnyForm) -> HttpResponse:
        try:
            destination = self.perform(form)
        except (BadInput, Refused, ValidationError) as error:
            show_error(form, error)
            return self.form_invalid(form)
        if isinstance(destination, Job):
            return redirect("core:job", destination.pk)
        if self.done:
            messages.success(self.request, self.done)
        return redirect(destination)


def page_of(request: HttpRequest, rows: Any, size: int) -> "Page[Any]":
    """The page that `core/pager.html` linked to, or the nearest one."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def show_error(form: BaseForm, error: Exception) -> None:
    by_field = getattr(error, "message_dict", {NON_FIELD_ERRORS: messages_of(error)})
    for field, found in by_field.items():
        form.add_error(field if field in form.fields else None, ValidationError(found))
    if isinstance(error, Conflict) and "revision" in form.fields:
        form.add_error(None, _("Check its history. To replace their change, save again."))
        form.data = form.data.copy()  # type: ignore[attr-defined]
        form.data["revision"] = error.revision
