from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl
from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from panels.core.imports.base import Layout
from panels.method.digests import digest
from panels.tables.columns import Column
from panels.tables.faults import Unreadable
from panels.tables.formulas import GUARDED
from panels.tables.preview import Preview

MOST_VALUES_ASKED = 30
NAMES = {
    "answer": pgettext_lazy("column", "answer"),
    "as_of": pgettext_lazy("column", "as_of"),
    "claim": pgettext_lazy("column", "claim"),
    "code": pgettext_lazy("column", "code"),
    "completed_by": pgettext_lazy("column", "completed_by"),
    "confidence": pgettext_lazy("column", "confidence"),
    "contact": pgettext_lazy("column", "contact"),
    "corrects": pgettext_lazy("column", "corrects"),
    "country": pgettext_lazy("column", "country"),
    "critical": pgettext_lazy("column", "critical"),
    "drift": pgettext_lazy("column", "drift"),
    "email": pgettext_lazy("column", "email"),
    "entity": pgettext_lazy("column", "entity"),
    "error": pgettext_lazy("column", "error"),
    "explanation": pgettext_lazy("column", "explanation"),
    "fact": pgettext_lazy("column", "fact"),
    "frequency": pgettext_lazy("column", "frequency"),
    "gloss": pgettext_lazy("column", "gloss"),
    "id": pgettext_lazy("column", "id"),
    "invalid": pgettext_lazy("column", "invalid"),
    "judge": pgettext_lazy("column", "judge"),
    "language": pgettext_lazy("column", "language"),
    "languages": pgettext_lazy("column", "languages"),
    "links": pgettext_lazy("column", "links"),
    "model_label": pgettext_lazy("column", "model_label"),
    "model_outcome": pgettext_lazy("column", "model_outcome"),
    "note": pgettext_lazy("column", "note"),
    "observation": pgettext_lazy("column", "observation"),
    "observed_at": pgettext_lazy("column", "observed_at"),
    "open": pgettext_lazy("column", "open"),
    "organisation": pgettext_lazy("column", "organisation"),
    "other_errors": pgettext_lazy("column", "other_errors"),
    "outcome": pgettext_lazy("column", "outcome"),
    "panel": pgettext_lazy("column", "panel"),
    "participant": pgettext_lazy("column", "participant"),
    "plan": pgettext_lazy("column", "plan"),
    "population": pgettext_lazy("column", "population"),
    "product": pgettext_lazy("column", "product"),
    "prompt": pgettext_lazy("column", "prompt"),
    "question": pgettext_lazy("column", "question"),
    "questions": pgettext_lazy("column", "questions"),
    "quote": pgettext_lazy("column", "quote"),
    "reason": pgettext_lazy("column", "reason"),
    "repeat": pgettext_lazy("column", "repeat"),
    "roles": pgettext_lazy("column", "roles"),
    "setting": pgettext_lazy("column", "setting"),
    "share": pgettext_lazy("column", "share"),
    "should_refuse": pgettext_lazy("column", "should_refuse"),
    "source": pgettext_lazy("column", "source"),
    "stage": pgettext_lazy("column", "stage"),
    "status": pgettext_lazy("column", "status"),
    "tags": pgettext_lazy("column", "tags"),
    "topic": pgettext_lazy("column", "topic"),
    "use": pgettext_lazy("column", "use"),
    "valid_from": pgettext_lazy("column", "valid_from"),
    "valid_until": pgettext_lazy("column", "valid_until"),
    "wave": pgettext_lazy("column", "wave"),
    "wording": pgettext_lazy("column", "wording"),
    "year": pgettext_lazy("column", "year"),
}


class UploadForm(forms.Form):
    """Any further fields reach the import as its options."""

    file = forms.FileField(label=gettext_lazy("File"))


class LayoutForm(forms.Form):
    """Asks where each column is, and what each value means that cannot be read as it stands."""

    def __init__(self, columns: Sequence[Column], preview: Preview | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.columns = columns if preview else ()
        self.headers = preview.headers if preview else []
        self.unread: dict[str, tuple[str, str]] = {}
        if preview is None:
            return
        headers = [(header, header) for header in preview.headers]
        for column in columns:
            self.fields[column.name] = forms.ChoiceField(
                label=column_label(column.name),
                choices=[
                    ("", _("Choose one") if column.required else _("Not in the file")),
                    *headers,
                ],
                required=column.required,
                initial=preview.mapping.get(column.name),
            )
        for column in columns:
            found = preview.distinct.get(self[column.name].value(), [])
            for value in list(_unreadable(column, found))[:MOST_VALUES_ASKED]:
                name = f"value-{digest([column.name, value])[:12]}"
                self.unread[name] = (column.name, value)
                self.fields[name] = _meaning_field(column, value)

    def column_fields(self) -> list[forms.BoundField]:
        """Those that are needed come first."""
        return [self[column.name] for column in sorted(self.columns, key=lambda c: not c.required)]

    def other_fields(self) -> list[forms.BoundField]:
        columns = {column.name for column in self.columns}
        return [field for field in self if field.name not in columns]

    def passed_over(self) -> list[str]:
        """The form states every column, so the reader cannot warn of a header like "pannel"."""
        taken = {GUARDED, *self.layout()["mapping"].values()}
        return [header for header in self.headers if header not in taken]

    def layout(self) -> Layout:
        values: dict[str, dict[str, str]] = {}
        for name, (column, value) in self.unread.items():
            if meaning := self[name].value():
                values.setdefault(column, {})[value] = meaning
        mapping = {column.name: self[column.name].value() or None for column in self.columns}
        return Layout(mapping=mapping, values=values)


def _unreadable(column: Column, values: list[str]) -> Iterator[str]:
    if column.parser.reader is None or not values:
        return
    read = column.parser.reader(values)
    for value in values:
        try:
            read(value)
        except Unreadable:
            yield value


def _meaning_field(column: Column, value: str) -> forms.Field:
    named = {"value": value[:60], "column": column_label(column.name)}
    label = _("“%(value)s” in %(column)s means") % named
    if isinstance(column.parser.dtype, pl.Enum):
        codes = [(code, code) for code in ("", *column.parser.dtype.categories)]
        return forms.ChoiceField(label=label, choices=codes, required=False)
    return forms.CharField(label=label, required=False)


def column_label(name: str) -> str:
    """The name stays beside its translation, since files and their faults use it."""
    said = str(NAMES.get(name, name))
    return name if said == name else f"{said} ({name})"
