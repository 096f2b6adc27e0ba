"""The markup that every table needs."""

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_block_tag
def table(content: SafeString, label: str, style: str = "") -> str:
    """It scrolls sideways where it is too wide, by keyboard too."""
    return format_html(
        '<div class="scroll" tabindex="0" role="region" aria-label="{}">'
        '<table class="table {}">{}</table></div>',
        *(label, style, content),
    )


@register.simple_tag
def columns(*headings: str) -> str:
    return format_html_join("", '<th scope="col">{}</th>', zip(headings))


@register.simple_tag
def number_columns(*headings: str) -> str:
    return format_html_join("", '<th scope="col" class="number">{}</th>', zip(headings))
