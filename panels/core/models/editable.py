from django.db import models
from simple_history.models import HistoricalRecords


class Editable(models.Model):
    """A record that people change, through `panels.core.editing`. Each change is kept."""

    revision = models.PositiveIntegerField(
        default=0, help_text="The revision that was read; a later one makes the write a conflict."
    )
    history = HistoricalRecords(inherit=True)

    class Meta:
        abstract = True
