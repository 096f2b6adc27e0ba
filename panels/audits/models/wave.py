from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.guards import frozen_design
from panels.audits.models.base import Amendable
from panels.core.database.guards import Guard


class Waves(models.QuerySet["Wave"]):
    def under_way(self) -> "Wave | None":
        """Waves are open one at a time."""
        return self.filter(opened_at__isnull=False, closed_at=None).first()


class Wave(Amendable):
    number = models.PositiveSmallIntegerField(_("number"))
    starts_on = models.DateField(_("first day"))
    ends_on = models.DateField(_("last day"))
    opened_at = models.DateTimeField(_("opened at"), null=True, blank=True)
    closed_at = models.DateTimeField(_("closed at"), null=True, blank=True)
    early_close_reason = models.TextField(_("why it closed early"), blank=True)

    objects = Waves.as_manager()
    guards = (
        *frozen_design(
            amendable=True, mutable=("opened_at", "closed_at", "early_close_reason", "revision")
        ),
        Guard(
            "UPDATE",
            "A wave opens once.",
            when="OLD.opened_at IS NOT NULL",
            mutable=("closed_at", "early_close_reason", "revision"),
        ),
        Guard("UPDATE", "A closed wave stays closed.", when="OLD.closed_at IS NOT NULL"),
    )

    class Meta:
        verbose_name = _("wave")
        verbose_name_plural = _("waves")
        ordering = ["number"]
        constraints = [models.UniqueConstraint("audit", "number", name="one_wave_of_a_number")]

    def __str__(self) -> str:
        return gettext("Wave %(number)s") % {"number": self.number}

    @property
    def is_open(self) -> bool:
        return self.opened_at is not None and self.closed_at is None
