"""An observation's codes, as a page says them."""

from collections.abc import Mapping
from typing import Any

from panels.core.codes import choices
from panels.method.vocabulary import Drift, ErrorKind, Invalidity, Outcome, Panel

MEANINGS = {
    "panel": dict(choices(Panel)),
    "outcome": dict(choices(Outcome)),
    "error": dict(choices(ErrorKind)),
    "drift": dict(choices(Drift)),
    "invalid": dict(choices(Invalidity)),
}


def in_words(row: Mapping[str, Any]) -> dict[str, Any]:
    words = {name: meanings.get(row[name]) for name, meanings in MEANINGS.items()}
    return {**row, "words": words}
