from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, Prompt
from panels.core.codes import choices
from panels.core.guards import ERASABLE, fixed_except
from panels.core.models import User
from panels.fieldwork.models.participant import Participant
from panels.fieldwork.models.slot import Slot
from panels.method.vocabulary import Drift, ErrorKind, Invalidity, Outcome, Panel


class Observation(models.Model):
    """One answer to one prompt, or a failure to reach the product. Its content never changes."""

    class Origin(models.TextChoices):
        AUDITOR = "auditor", _("Recorded by an auditor")
        PARTICIPANT = "participant", _("Recorded by the participant")
        IMPORT = "import", _("Imported")

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="observations", db_index=False)
    code = models.CharField(max_length=100, help_text="The observation's id in a study.")
    participant = models.ForeignKey(Participant, models.PROTECT, related_name="observations")
    slot = models.ForeignKey(Slot, models.PROTECT, null=True, related_name="observations")
    wave = models.PositiveSmallIntegerField()
    panel = models.CharField(max_length=12, choices=choices(Panel))
    country = models.CharField(max_length=2)
    language = models.CharField(max_length=35)
    prompt = models.ForeignKey(Prompt, models.PROTECT, null=True, related_name="+", db_index=False)
    model_label = models.CharField(max_length=100, blank=True)
    plan = models.CharField(max_length=100, blank=True)
    observed_at = models.DateTimeField(null=True)
    origin = models.CharField(max_length=12, choices=Origin)
    recorded_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    recorded_at = models.DateTimeField(default=timezone.now)
    digest = models.CharField(max_length=64, help_text="Of the text, salted.")

    # Derived from ratings and changes of validity, which are rows of their own.
    awaits_judges = models.BooleanField(default=True)
    outcome = models.CharField(max_length=14, choices=choices(Outcome), blank=True)
    error = models.CharField(max_length=14, choices=choices(ErrorKind), blank=True)
    drift = models.CharField(max_length=27, choices=choices(Drift), blank=True)
    invalid = models.CharField(max_length=19, choices=choices(Invalidity), blank=True)

    guards = fixed_except("awaits_judges", "outcome", "error", "drift", "invalid")

    class Meta:
        constraints = [models.UniqueConstraint("audit", "code", name="one_observation_of_a_code")]
        indexes = [
            models.Index("audit", "id", name="observations_in_order"),
            models.Index(
                "audit",
                "language",
                "id",
                condition=models.Q(awaits_judges=True),
                name="observations_to_judge",
            ),
        ]

    def __str__(self) -> str:
        return self.code


class ObservationText(models.Model):
    """What an erasure removes. The salt goes with it, so the digest then reveals nothing."""

    observation = models.OneToOneField(
        Observation, models.PROTECT, primary_key=True, related_name="text"
    )
    prompt = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    links = models.JSONField(default=list)
    salt = models.CharField(max_length=32)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.answer
