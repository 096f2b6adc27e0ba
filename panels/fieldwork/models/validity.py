from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit
from panels.core.codes import choices
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE
from panels.core.models import User
from panels.fieldwork.models.observation import Observation
from panels.method.vocabulary import Invalidity


class ValidityCheck(models.Model):
    """Someone found an observation valid (no reason) or invalid, or decided on a request to."""

    class Result(models.TextChoices):
        CONFIRMED = "confirmed", _("Checked, with no change")
        APPLIED = "applied", _("Changed")
        REQUESTED = "requested", _("Approval requested")
        DECLINED = "declined", _("Declined")

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="validity_checks")
    observation = models.ForeignKey(Observation, models.PROTECT, related_name="validity_checks")
    reason = models.CharField(max_length=19, choices=choices(Invalidity), blank=True)
    result = models.CharField(max_length=9, choices=Result)
    request = models.OneToOneField("self", models.PROTECT, null=True, related_name="decision")
    after_verdict = models.BooleanField()
    independent = models.BooleanField(null=True, help_text="Empty where no approval was due.")
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("observation", "reason", "result", "after_verdict", "independent"))

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.get_result_display()


class ValidityNote(models.Model):
    """Kept apart, since it may quote the answer or describe the participant."""

    validity_check = models.OneToOneField(
        ValidityCheck, models.PROTECT, primary_key=True, related_name="note"
    )
    text = models.CharField(_("note"), max_length=2_000)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.text
