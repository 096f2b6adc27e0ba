from datetime import datetime

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html

register = template.Library()


@register.filter
def moment(value: datetime | None) -> str:
    """A time with its zone."""
    if value is None:
        return ""
    local = timezone.localtime(value)
    shown = formats.date_format(local, "j M Y, H:i T")
    return format_html('<time datetime="{}">{}</time>', local.isoformat(), shown)
