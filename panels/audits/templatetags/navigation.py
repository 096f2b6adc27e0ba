"""Links to an audit's pages, for those who may open them."""

from django import template
from django.urls import resolve, reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def section(context: template.Context, route: str, label: str) -> str:
    address = _address(context, route)
    if address is None:
        return ""
    here = context["request"].path
    is_home = address == context["audit"].get_absolute_url()
    current = "page" if here == address or (here.startswith(address) and not is_home) else "false"
    return format_html('<li><a href="{}" aria-current="{}">{}</a></li>', address, current, label)


@register.simple_tag(takes_context=True)
def link(context: template.Context, route: str, label: str, css_class: str = "") -> str:
    """Plain text for anyone else."""
    address = _address(context, route)
    if address is None:
        return label
    return format_html('<a href="{}" class="{}">{}</a>', address, css_class, label)


def _address(context: template.Context, route: str) -> str | None:
    address = reverse(route, args=[context["audit"].slug])
    needed = resolve(address).func.view_class.permission  # type: ignore[attr-defined]
    return address if needed in context["view"].granted else None
