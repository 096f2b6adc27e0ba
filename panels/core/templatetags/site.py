import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html

from panels.core.names import alphabetical, country_name, language_name, script_name
from panels.method.names import text_direction

CODE_FIRST = re.compile(r"^([A-Z]+-\d) (.+)")

register = template.Library()
register.filter(country_name)
register.filter(language_name)
register.filter(script_name)
register.filter(text_direction)


@register.filter
def code_last(choice: object) -> str:
    """A list of choices is in the order of its codes. Elsewhere the meaning comes first."""
    return CODE_FIRST.sub(r"\2 (\1)", str(choice))


@register.filter
def by_language(records: Iterable[Any]) -> list[Any]:
    return sorted(records, key=lambda record: alphabetical(language_name(record.language)))


@register.filter
def moment(value: datetime | None) -> str:
    """A time with its zone."""
    if value is None:
        return ""
    stamp = timezone.localtime(value).isoformat()
    return format_html('<time datetime="{}">{}</time>', stamp, written_time(value))


def written_time(value: datetime) -> str:
    return formats.date_format(timezone.localtime(value), "j M Y, H:i T")
