"""How every form looks, and the base of forms for editable records."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from django import forms
from django.db.models import Model, QuerySet
from django.forms.models import ModelChoiceIterator
from django.forms.renderers import TemplatesSetting
from django.utils.formats import get_format
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.core.models import Editable
from panels.core.names import alphabetical

AnyModel = TypeVar("AnyModel", bound=Model)
Record = TypeVar("Record", bound=Editable)

ALL = _("All")


class DecimalCommaInput(forms.TextInput):
    """0,8 and 1.500. A browser's number input follows the browser's language, not the page's."""

    THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")

    def format_value(self, value: Any) -> str | None:
        text: str | None = super().format_value(value)
        return text and text.replace(".", ",")

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        text = str(data.get(name, "")).strip()
        if self.THOUSANDS.fullmatch(text):
            text = text.replace(".", "")
        return text.replace(",", ".")


class LocalBoundField(forms.BoundField):
    """Every form takes numbers as the page's language writes them."""

    def __init__(self, form: forms.BaseForm, field: forms.Field, name: str) -> None:
        if isinstance(field.widget, forms.NumberInput) and get_format("DECIMAL_SEPARATOR") == ",":
            attrs = field.widget.attrs
            kept = {key: attrs[key] for key in attrs.keys() - {"min", "max", "step"}}
            field.widget = DecimalCommaInput(kept | {"inputmode": "decimal"})
        if "revision" in form.fields and not field.widget.is_hidden:
            field.show_hidden_initial = True  # for `shown.take_in_changes`
        super().__init__(form, field, name)


class Renderer(TemplatesSetting):
    bound_field_class = LocalBoundField
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class _ByName(ModelChoiceIterator[Any]):
    def __iter__(self) -> Iterator[Any]:
        choices = super().__iter__()
        return iter(sorted(choices, key=lambda pair: (pair[0] != "", alphabetical(pair[1]))))


class NamedChoiceField(forms.ModelChoiceField[AnyModel]):
    """Lists records in the reader's alphabet, which the database does not know."""

    iterator = _ByName


class LeftToTheAction(forms.Field):
    """Required, but an empty one reaches the action, whose refusal names the rule."""

    def validate(self, value: Any) -> None:
        if value:
            super().validate(value)


class RequiredText(LeftToTheAction, forms.CharField):
    pass


def lines(rows: int, **attributes: str) -> forms.Textarea:
    """A text box that runs in the direction of what is typed."""
    return forms.Textarea({"rows": rows, "dir": "auto", **attributes})


def optional_choice(
    label: StrOrPromise, options: Iterable[Any] = (), blank: StrOrPromise = ALL
) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", blank), *options])


def offer(form: forms.BaseForm, **options: Iterable[Any]) -> None:
    """Give fields, by name, their records, or choices after those that they were declared with."""
    for name, offered in options.items():
        field: Any = form.fields[name]
        if isinstance(offered, QuerySet):
            field.queryset = offered
        else:
            field.choices = [*field.choices, *offered]


class RevisionForm(forms.Form):
    """Carries the revision that was read, so that saving over a newer one is a conflict."""

    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=0)


class RecordForm(forms.ModelForm[Record]):
    """The same for one record, to which it hands the revision."""

    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=0)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["revision"] = self.instance.revision

    def clean_revision(self) -> int:
        revision: int = self.cleaned_data["revision"]
        self.instance.revision = revision
        return revision
