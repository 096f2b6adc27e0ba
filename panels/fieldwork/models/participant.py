from django.db import models

from panels.audits.models import Audit
from panels.core.guards import fixed_except


class Participant(models.Model):
    """A person, known only by a pseudonym."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="participants", db_index=False)
    pseudonym = models.CharField(max_length=100)
    erased_at = models.DateTimeField(null=True)

    guards = fixed_except("erased_at")

    class Meta:
        constraints = [models.UniqueConstraint("audit", "pseudonym", name="one_person_of_a_name")]

    def __str__(self) -> str:
        return self.pseudonym
