"""The standard's codes as people read them."""

from collections.abc import Iterable

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrPromise

from panels.method.vocabulary import Code


def meaning(code: Code) -> StrPromise:
    """A numbered code such as CE-3 never stands without its meaning."""
    label = gettext_lazy(code.label)
    return format_lazy("{} {}", code.value, label) if code[-1].isdigit() else label


def choices(codes: Iterable[Code]) -> list[tuple[str, StrPromise]]:
    return [(code.value, meaning(code)) for code in codes]
