from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html

from panels.core.names import alphabetical, country_name, language_name, script_name
from panels.method.names import text_direction

register = template.Library()
register.filter(country_name)
register.filter(language_name)
register.filter(script_name)
register.filter(text_direction)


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
