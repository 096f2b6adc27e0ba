from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SentinelsConfig(AppConfig):
    name = "sentinels"
    verbose_name = _("Sentinel cycle")
