"""What every page shares."""

from functools import cached_property
from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.forms import BaseForm, Form, HiddenInput
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.generic import FormView
from django_stubs_ext import StrOrPromise

from panels.core.errors import Conflict, Refused, messages_of
from panels.core.models import Job, User
from panels.core.shown import FIELD, Changed, Shown, require_as_shown, summary_of, take_in_changes
from panels.tables.faults import BadInput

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

    The default page also shows a view's `subject`. Success and Cancel lead to its `back`.
    """

    template_name = "forms/page.html"
    form_class: type[Any] = Form
    title: StrOrPromise
    explanation: StrOrPromise = ""
    button: StrOrPromise = ""
    done: StrOrPromise = ""
    back: Any
    _summary = ""

    def perform(self, form: AnyForm) -> str | Job | None:
        """Call the action. Return a job to watch, or an address if it is not the usual one."""
        raise NotImplementedError

    def get_success_url(self) -> str:
        return str(self.back)

    def require_possible(self) -> None:
        """Call the action's own check of the state, where it would refuse whatever is typed."""

    @cached_property
    def obstacle(self) -> Refused | None:
        """What the page says in place of a form that could only be refused."""
        try:
            if self.request.method != "POST":
                self.require_possible()
        except Refused as refusal:
            return refusal
        return None

    def shown(self) -> Shown | None:
        """What the page shows and the action depends on, by label, read from the database anew.

        The form acts only while all of it is unchanged. Its template needs `view.shown_field`.
        """
        return None

    def lock(self) -> None:
        """Keep what was shown from changing until the action has committed."""

    def shown_field(self) -> str:
        return HiddenInput().render(FIELD, self._summary) if self._summary else ""

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self._summarise()  # before the page is read, so that a change in between is noticed
        return super().get(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self._summary = request.POST.get(FIELD, "")
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AnyForm) -> HttpResponse:
        try:
            destination = self._perform_as_shown(form)
        except (BadInput, Refused, ValidationError) as error:
            if isinstance(error, Changed):
                self._summarise()
            show_error(form, error)
            return self.form_invalid(form)
        if isinstance(destination, Job):
            back = {"back": self.request.get_full_path()}  # should the job fail
            return redirect(reverse("core:job", args=[destination.pk], query=back))
        if self.done:
            messages.success(self.request, self.done)
        return redirect(destination or self.get_success_url())

    def _summarise(self) -> None:
        things = self.shown()
        self._summary = "" if things is None else summary_of(things)

    def _perform_as_shown(self, form: AnyForm) -> str | Job | None:
        if not self._summary:
            return self.perform(form)
        with transaction.atomic():
            self.lock()
            require_as_shown(self._summary, lambda: self.shown() or {})
            return self.perform(form)


def page_of(request: HttpRequest, rows: Any, size: int) -> "Page[Any]":
    """The page that `core/pager.html` linked to, or the nearest one."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def show_error(form: BaseForm, error: Exception) -> None:
    by_field = getattr(error, "message_dict", {NON_FIELD_ERRORS: messages_of(error)})
    for field, found in by_field.items():
        form.add_error(field if field in form.fields else None, ValidationError(found))
    if isinstance(error, Conflict) and "revision" in form.fields:
        if labels := take_in_changes(form):
            message = _(
                "They changed: %(fields)s. The form now has their changes wherever you made none."
            )
            form.add_error(None, message % {"fields": "; ".join(labels)})
        form.add_error(None, _("Check its history. To replace their change, save again."))
        form.data = form.data.copy()  # type: ignore[attr-defined]
        form.data["revision"] = error.revision
