from functools import cached_property
from typing import Any, ClassVar
from uuid import UUID

from django.forms import BaseForm
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from panels.core.errors import Refused, messages_of
from panels.core.imports import base
from panels.core.imports.forms import LayoutForm, UploadForm
from panels.core.models import Job, Upload
from panels.core.web import ActionView
from panels.method.faults import BadInput
from panels.method.source import ENCODINGS
from panels.method.tables import Preview, preview_table


class ImportView(ActionView[Any]):
    """Both steps of an import at one address: the upload, then (`?upload=`) the preview.

    The import's options are the form's other fields and the address's arguments.
    """

    kind: ClassVar[type[base.Import]]
    form_class = UploadForm
    button = _("Preview")

    @cached_property
    def upload(self) -> Upload | None:
        if "upload" not in self.request.GET:
            return None
        try:
            key = UUID(self.request.GET["upload"])
        except ValueError:
            raise Http404 from None
        same_place = {f"options__{name}": value for name, value in self.kwargs.items()}
        kind = base.name_of(self.kind)
        upload = get_object_or_404(Upload, pk=key, actor=self.actor, kind=kind, **same_place)
        if self.request.GET.get("encoding") in ENCODINGS:
            upload.options["encoding"] = self.request.GET["encoding"]
        return upload

    @cached_property
    def preview(self) -> Preview | None:
        if self.upload is None or not self.kind.columns:
            return None
        try:
            return preview_table(self.upload.source, self.kind.columns)
        except BadInput:  # in the encoding that was named; the check will say so
            return None

    def get_template_names(self) -> list[str]:
        return ["core/import_preview.html"] if self.upload else super().get_template_names()

    def get_form(self, form_class: type[BaseForm] | None = None) -> Any:
        if self.upload is None:
            return super().get_form(form_class)
        return LayoutForm(self.kind.columns, self.preview, **self.get_form_kwargs())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        if self.upload:
            try:
                context["code_page"] = self.upload.source.code_page()
                context["report"] = self.kind(self.upload, context["form"].layout()).check()
            except (BadInput, Refused) as error:
                context["faults"] = messages_of(error)
        return context

    def form_valid(self, form: Any) -> Any:
        only_checking = self.upload and "import" not in self.request.POST
        return self.form_invalid(form) if only_checking else super().form_valid(form)

    def perform(self, form: Any) -> str | Job:
        if self.upload:
            self.upload.save(update_fields=["options"])
            return base.start(self.upload, form.layout())
        options = form.cleaned_data | self.kwargs
        upload = base.receive(self.kind, options.pop("file"), options, actor=self.actor)
        if self.kind.columns:
            # A file that is no table at all is refused here, where another can be chosen.
            try:
                preview_table(upload.source, self.kind.columns)
            except BadInput:
                base.discard(upload)
                raise
        return f"{self.request.path}?upload={upload.pk}"
