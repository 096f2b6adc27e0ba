from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit
from panels.core.database.guards import ERASABLE, fixed_except

LONGEST_CONTACT = 200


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


class Contact(models.Model):
    """How to reach a participant. Only leads see it, and an erasure removes it."""

    participant = models.OneToOneField(
        Participant, models.PROTECT, primary_key=True, related_name="contact"
    )
    details = models.CharField(_("contact details"), max_length=LONGEST_CONTACT)
    folded = models.TextField(db_index=True)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.details
