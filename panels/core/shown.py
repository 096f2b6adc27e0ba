"""A form acts on what its page showed, or says what has changed since.

The page carries a digest of each thing in a hidden field, so nothing is stored for it.
"""

import json
from collections.abc import Callable, Mapping, Set
from typing import Any

from django.conf import settings
from django.db.models import Model, QuerySet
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
