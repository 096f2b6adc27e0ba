"""A form acts on what its page showed, or says what has changed since.

The page carries a digest of each thing in a hidden field, so nothing is stored for it.
"""

import json
from collections.abc import Callable, Mapping, Set
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.forms import BaseForm, BoundField
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from panels.core.errors import Refused

FIELD = "shown"
MOST_NAMED = 10

# Each thing's value under its label, which is what a person is told has changed.
Shown = Mapping[Any, Any]


class Changed(Refused):
    def __init__(self, labels: list[str]) -> None:
        message = _("Nothing was saved, because this changed after you opened the page.")
        if labels:
            named = labels[:MOST_NAMED] + ["…"] * (len(labels) > MOST_NAMED)
            message = _(
                "Nothing was saved, because these changed after you opened the page: %(things)s."
            ) % {"things": "; ".join(named)}
        advice = _("Check how it stands now. To go ahead, send the form again.")
        super().__init__(f"{message} {advice}")


def summary_of(things: Shown) -> str:
    """The hidden field's value. It names the language, since labels are part of the digests."""
    return " ".join([translation.get_language() or "", *_labels_by_digest(things)])


def require_as_shown(summary: str, read: Callable[[], Shown]) -> None:
    language, *seen = summary.split(" ")
    with translation.override(language if language in dict(settings.LANGUAGES) else None):
        present = _labels_by_digest(read())
    if present.keys() != (known := set(seen)):
        raise Changed([label for digest, label in present.items() if digest not in known])


def _labels_by_digest(things: Shown) -> dict[str, str]:
    return {_digest([label, value]): str(label) for label, value in things.items()}


def _digest(thing: Any) -> str:
    """Keyed, or a short value such as a phone number could be guessed from it."""
    text = json.dumps(thing, sort_keys=True, default=_plain)
    return salted_hmac("shown", text, algorithm="sha256").hexdigest()[:12]


def _plain(value: Any) -> Any:
    if isinstance(value, Model):
        return [value.pk, getattr(value, "revision", None)]
    if isinstance(value, QuerySet | Set):
        return sorted(map(_digest, value))
    return str(value)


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
    for field in form:
        field.form.data = data  # Each row of a formset is a form of its own.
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
