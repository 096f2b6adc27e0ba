"""How every form looks, and the base of forms for editable records."""

from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting

from panels.core.models import Editable

Record = TypeVar("Record", bound=Editable)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class RecordForm(forms.ModelForm[Record]):
    """Carries the revision that was read, so that saving over a newer one is a conflict."""

    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=0)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["revision"] = self.instance.revision

    def clean_revision(self) -> int:
        revision: int = self.cleaned_data["revision"]
        self.instance.revision = revision
        return revision
