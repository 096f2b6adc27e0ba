"""Forms with repeated rows, such as the waves of a schedule."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django import forms
from django.forms.formsets import ManagementForm


class Rows(forms.BaseFormSet[Any]):
    """A row for each item of `initial`, whose values also fill in the labels."""

    @cached_property
    def management_form(self) -> ManagementForm:
        """The page is not asked how many there are: an old one lacks those stored since."""
        form = ManagementForm(dict.fromkeys(ManagementForm.base_fields, len(self.initial or ())))
        form.full_clean()
        return form

    def add_fields(self, form: forms.Form, index: int | None) -> None:
        for field in form.fields.values():
            field.label = str(field.label) % form.initial
            field.show_hidden_initial = True  # to tell what was edited on the page


class RowsForm(forms.Form):
    """Its fields and errors include those of its rows, so pages treat it like any other form."""

    row: type[forms.Form]

    def __init__(self, rows: list[dict[str, Any]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        formset = forms.formset_factory(self.row, Rows, extra=0)
        self.rows = formset(kwargs.get("data"), initial=rows, prefix="row")

    def __iter__(self) -> Iterator[forms.BoundField]:
        yield from super().__iter__()
        for row in self.rows:
            yield from row

    def clean(self) -> None:
        for row in self.rows:
            self.errors.update({row.add_prefix(name): found for name, found in row.errors.items()})
