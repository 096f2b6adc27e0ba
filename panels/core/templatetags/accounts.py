from django import template

from panels.core import mail
from panels.core.models import User

register = template.Library()
register.simple_tag(mail.is_configured, name="site_sends_mail")


@register.simple_tag
def site_has_own_accounts() -> bool:
    return User.objects.filter(is_demo=False).exists()


@register.simple_tag
def site_has_demo() -> bool:
    return User.objects.filter(is_demo=True).exists()
