from django import template

from panels.core import mail
from panels.core.accounts import links

register = template.Library()
register.simple_tag(links.is_unclaimed, name="site_is_unclaimed")
register.simple_tag(mail.is_configured, name="site_sends_mail")
