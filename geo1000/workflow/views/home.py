from django.views.generic import TemplateView

from panels.audits.permissions import Permission
from panels.audits.web import AuditPage


class Home(AuditPage, TemplateView):
    permission = Permission.READ_DESIGN
    template_name = "workflow/home.html"
