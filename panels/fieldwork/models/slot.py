from django.db import models

from panels.audits.guards import frozen_design
from panels.audits.models import Audit, DesignVersion, Wave
from panels.core.codes import choices
from panels.method.vocabulary import Panel


class Slot(models.Model):
    """A place for one person in the sample, drawn by the freeze or by an amendment."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="slots", db_index=False)
    number = models.PositiveIntegerField()
    wave = models.ForeignKey(Wave, models.PROTECT, related_name="slots")
    panel = models.CharField(max_length=12, choices=choices(Panel))
    country = models.CharField(max_length=2)
    language = models.CharField(max_length=35)
    amendment = models.ForeignKey(DesignVersion, models.PROTECT, null=True, related_name="slots")

    guards = frozen_design(amendable=True)

    class Meta:
        constraints = [models.UniqueConstraint("audit", "number", name="one_slot_of_a_number")]

    def __str__(self) -> str:
        return str(self.number)
