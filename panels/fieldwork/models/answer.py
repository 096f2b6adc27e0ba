"""What only the answers of a question audit have."""

from django.db import models
from django.utils import timezone

from panels.audits.models import Language, Wave
from panels.core.database.guards import APPEND_ONLY
from panels.core.models import User
from panels.fieldwork.models.observation import Observation


class Hold(models.Model):
    """A planned answer that is kept for one auditor. It is no record, and goes with the answer."""

    wave = models.ForeignKey(Wave, models.PROTECT, related_name="holds", db_index=False)
    language = models.ForeignKey(Language, models.PROTECT, related_name="+", db_index=False)
    code = models.CharField(max_length=100)
    auditor = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint("wave", "code", name="one_hold_on_an_answer")]

    def __str__(self) -> str:
        return self.code


class ErasedAnswer(models.Model):
    """One answer's text was erased, apart from whoever asked."""

    observation = models.OneToOneField(
        Observation, models.PROTECT, primary_key=True, related_name="erasure"
    )
    erased_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return str(self.observation)
