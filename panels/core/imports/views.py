from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm, Field
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from panels.core.errors import Refused, messages_of
from panels.core.imports import base
from panels.core.imports.forms import LayoutForm, UploadForm
from panels.core.models import Job, Upload
from panels.core.web import ActionView
from panels.method.digests import digest
from panels.tables.faults import BadInput
from panels.tables.grid import SheetNeeded
from panels.tables.preview import Preview
from panels.tables.source import ENCODINGS


class UploadGone(Exception):
    """The preview's address outlives its file, in the browser's history."""


class ImportView(ActionView[Any]):
    """Both steps of an import at one address: the upload, then (`?upload=`) the preview.

    The import's options are the form's other fields and the address's arguments.
    """

    kind: ClassVar[type[base.Import]]
    form_class = UploadForm
    button = _("Preview")

    def option_fields(self) -> dict[str, Field]:
        """Further questions of the preview, whose answers reach the import as its options.

        None may have the name of a column.
        """
        return {}

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        except UploadGone:
            messages.info(request, _("This upload was imported already, or has expired."))
            return redirect(request.path)

    @cached_property
    def upload(self) -> Upload | None:
        asked = self.request.GET
        if "upload" not in asked:
            return None
        try:
            found = Upload.objects.filter(pk=UUID(asked["upload"]))
        except ValueError:
            raise Http404 from None
        same_place = {f"options__{name}": value for name, value in self.kwargs.items()}
        upload = found.filter(actor=self.actor, kind=base.name_of(self.kind), **same_place).first()
        if upload is None:
            raise Http404 if found.exists() else UploadGone
        if asked.get("encoding") in ENCODINGS:
            upload.options["encoding"] = asked["encoding"]
        if "sheet" in asked:
            upload.options["sheet"] = asked["sheet"].replace("\0", "")
        return upload

    @cached_property
    def preview(self) -> Preview | None:
        try:
            return self._unmapped(self.upload).preview() if self.upload else None
        except BadInput:  # in the sheet or encoding that was named; the check will say so
            return None

    def _unmapped(self, upload: Upload) -> base.Import:
        return self.kind(upload, base.Layout(mapping={}, values={}))

    def get_template_names(self) -> list[str]:
        return ["core/import_preview.html"] if self.upload else super().get_template_names()

    def get_form(self, form_class: type[BaseForm] | None = None) -> Any:
        if self.upload is None:
            return super().get_form(form_class)
        columns = self._unmapped(self.upload).own_columns()
        form = LayoutForm(columns, self.preview, **self.get_form_kwargs())
        for name, field in self.option_fields().items():
            form.fields[name] = field
            self.upload.options.pop(name, None)
            with suppress(ValidationError):  # the form shows it
                self.upload.options[name] = field.clean(form[name].value())
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        if self.upload:
            running = self.kind(self.upload, context["form"].layout())
            context["previewed"] = self._choices(context["form"])
            context["sheets"] = self.preview.sheets if self.preview else ()
            try:
                context["code_page"] = running.code_page()
                context["report"] = running.check()
            except (BadInput, Refused) as error:
                context["faults"] = messages_of(error)
                if isinstance(error, SheetNeeded):
                    context["sheets"] = context["sheets"] or error.sheets
            finally:
                running.close()
        return context

    def form_valid(self, form: Any) -> Any:
        if self.upload is None:
            return super().form_valid(form)
        if "import" not in self.request.POST:
            return self.form_invalid(form)
        choices = self._choices(form)
        if self.request.POST.get("previewed", choices) != choices:
            message = _(
                "Nothing is imported yet, because you changed a choice. Check this new preview"
                " first."
            )
            form.add_error(None, message)
            return self.form_invalid(form)
        return super().form_valid(form)

    def _choices(self, form: LayoutForm) -> str:
        """A digest of all that a person chooses about how the file is read."""
        assert self.upload
        asked = ("sheet", "encoding", *self.option_fields())
        return digest([form.layout(), [self.upload.options.get(name) for name in asked]])

    def perform(self, form: Any) -> str | Job:
        if self.upload:
            self.upload.save(update_fields=["options"])
            return base.start(self.upload, form.layout())
        options = form.cleaned_data | self.kwargs
        upload = base.receive(self.kind, options.pop("file"), options, actor=self.actor)
        # A file that is no table at all is refused here, where another can be chosen.
        try:
            with suppress(SheetNeeded):
                self._unmapped(upload).preview()
        except BadInput:
            base.discard(upload)
            raise
        return f"{self.request.path}?upload={upload.pk}"
