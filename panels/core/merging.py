"""After a conflict, a form takes in the other person's changes wherever its own user made none."""

from typing import Any

from django.core.exceptions import ValidationError
from django.forms import BaseForm, BoundField


def take_in_changes(form: BaseForm) -> list[str]:
    """Returns the labels of the fields that were changed in the meantime.

    Each field sends back the value that its page showed (`show_hidden_initial`), while its
    `initial` is the one that is stored now.
    """
    fields = [field for field in form if field.field.show_hidden_initial]
    if not any(field.html_initial_name in form.data for field in fields):
        return []
    changed = [field for field in fields if _differs(field, field.initial)]
    data: Any = form.data.copy()  # type: ignore[attr-defined]
    for field in changed:
        stored = field.initial if isinstance(field.initial, list) else [field.initial]
        values = [one for one in stored if one is not None and one is not False]
        if not _differs(field, field.data):
            data.setlist(field.html_name, values)
        data.setlist(field.html_initial_name, values)
    form.data = data
    return [str(field.label) for field in changed]


def _differs(field: BoundField, value: Any) -> bool:
    """From what the page showed."""
    widget = field.field.hidden_widget()
    shown = widget.value_from_datadict(field.form.data, field.form.files, field.html_initial_name)
    return bool(_comparable(field, shown) != _comparable(field, value))


def _comparable(field: BoundField, value: Any) -> Any:
    try:
        value = field.field.to_python(value)
    except ValidationError:
        return value
    if isinstance(value, list):
        return set(value)
    return value.replace("\r\n", "\n") if isinstance(value, str) else value
