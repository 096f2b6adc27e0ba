from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from panels.core.forms import offer

UNCHANGED = _("Leave as it is")


class BulkForm(forms.Form):
    """The rows ticked with design/tick.html, as they were read. Other fields change them."""

    chosen: "forms.ModelMultipleChoiceField[Any]" = forms.ModelMultipleChoiceField(
        None, required=False, label=_("Rows")
    )

    def __init__(self, records: QuerySet[Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        offer(self, chosen=records)

    @property
    def ticked(self) -> set[int]:
        return {record.pk for record in getattr(self, "cleaned_data", {}).get("chosen", ())}

    @property
    def changes(self) -> dict[str, Any]:
        given = self.cleaned_data.items()
        return {name: value for name, value in given if value and name != "chosen"}

    def clean_chosen(self) -> list[Any]:
        records = list(self.cleaned_data["chosen"])
        for record in records:
            record.revision = forms.IntegerField().clean(self.data.get(f"revision-{record.pk}"))
        return records


def name_choice(field: forms.Field, options: Iterable[Any], blank: str = "") -> forms.Field:
    """A model's text field as a choice among countries, languages or scripts."""
    return forms.ChoiceField(
        label=field.label,
        required=field.required,
        help_text=field.help_text,
        choices=[("", blank), *options],
    )
