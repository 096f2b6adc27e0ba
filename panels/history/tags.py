from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from panels.audits.permissions import Permission
from panels.core.models import Editable
from panels.history.changes import shown_models

register = template.Library()


@register.simple_tag(takes_context=True)
def history_link(context: template.Context, record: Editable) -> str:
    """A link to a stored record's history, for those who may read it."""
    model = record._meta.label_lower
    allowed = Permission.READ_HISTORY in context["view"].granted
    if not allowed or record._state.adding or model not in shown_models():
        return ""
    return format_html(
        '<a href="{}" aria-label="{}">{}</a>',
        reverse("history:record", args=[context["audit"].slug, model, record.pk]),
        _("History of %(record)s") % {"record": record},
        _("History"),
    )
