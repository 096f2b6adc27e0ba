"""Links to an audit's pages, for those who may open them."""

from functools import cache
from typing import Any

from django import template
from django.urls import resolve, reverse
from django.utils.html import format_html

from panels.audits.in_audit import serves
from panels.audits.sidebar import MOST_LINKS, STAGES, Pages, pages_of, stages_at_hand, top_of

register = template.Library()


@register.inclusion_tag("audits/sidebar.html", takes_context=True)
def sidebar(context: template.Context) -> dict[str, Any]:
    audit, here = context["audit"], context["request"].path

    def links(pages: Pages) -> dict[str, Any]:
        return {found: pages[route] for route in pages if (found := _address(context, route))}

    top = links(top_of(audit))
    stages = {
        stage: links(pages) for stage, pages in pages_of(audit, context["request"].user).items()
    }
    listed = {one for group in (top, *stages.values()) for one in group}
    # Every page lies under the home page, so that is current only by itself.
    above = [one for one in listed - {audit.get_absolute_url()} if here.startswith(one)]
    current = max(above, key=len, default=here)
    unfolded = {stage for stage, found in stages.items() if current in found}
    for stage in stages_at_hand(audit, context["view"].granted):
        shown = sum(len(stages.get(one, ())) for one in {*unfolded, stage})
        if len(top) + shown <= MOST_LINKS:
            unfolded.add(stage)
    return {
        "audit": audit,
        "current": current,
        "top": top,
        "stages": [
            (STAGES[audit.study_kind][stage][0], found, stage in unfolded)
            for stage, found in stages.items()
            if found
        ],
    }


@register.simple_tag(takes_context=True)
def link(context: template.Context, route: str, label: str, css_class: str = "") -> str:
    """Plain text for anyone else."""
    address = _address(context, route)
    if address is None:
        return label
    return format_html('<a href="{}" class="{}">{}</a>', address, css_class, label)


def _address(context: template.Context, route: str) -> str | None:
    view = _view_of(route)
    granted = view.view_class.permission in context["view"].granted
    if not granted or not serves(view, context["audit"]):
        return None
    return reverse(route, args=[context["audit"].slug])


@cache
def _view_of(route: str) -> Any:
    return resolve(reverse(route, args=["any"])).func
