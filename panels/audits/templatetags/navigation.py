from django import template
from django.urls import resolve, reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def section(context: template.Context, route: str, label: str) -> str:
    """A link to one of the audit's pages, for those who may open it."""
    address = reverse(route, args=[context["audit"].slug])
    needed = resolve(address).func.view_class.permission  # type: ignore[attr-defined]
    if needed not in context["view"].granted:
        return ""
    here = context["request"].path
    is_home = address == context["audit"].get_absolute_url()
    current = here == address or (here.startswith(address) and not is_home)
    return format_html(
        '<li><a href="{}" aria-current="{}">{}</a></li>',
        address,
        "page" if current else "false",
        label,
    )
