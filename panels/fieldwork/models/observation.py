from datetime import datetime

from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, Entity, Product, Prompt
from panels.core.codes import choices
from panels.core.database.checksums import Checksum, FirstValues
from panels.core.database.guards import ERASABLE, NO_UPDATE, Guard, fixed_except
from panels.core.models import User
from panels.fieldwork.models.participant import Participant
from panels.fieldwork.models.slot import Slot
from panels.method.vocabulary import Drift, ErrorKind, Invalidity, Outcome, Panel

WAVE_NOT_OPEN = "The wave is not open."
ADMISSION = (
    Guard(
        "INSERT",
        "Nothing is observed before the freeze.",
        when="(SELECT frozen_at FROM audits_audit WHERE id = NEW.audit_id) IS NULL",
    ),
    # Reading the wave with a lock puts a capture wholly before or wholly after its closing.
    Guard(
        "INSERT",
        WAVE_NOT_OPEN,
        when="""COALESCE(NEW.slot_id, NEW.product_id) IS NOT NULL AND NEW.origin <> 'import'
            AND NOT (
            SELECT opened_at IS NOT NULL AND closed_at IS NULL FROM audits_wave
            WHERE audit_id = NEW.audit_id AND number = NEW.wave {share})""",
    ),
    Guard(
        "INSERT",
        "This person is not listed for the slot.",
        when="""NEW.slot_id IS NOT NULL AND NEW.asker <> 'auditor' AND NOT EXISTS (
            SELECT 1 FROM fieldwork_assignment
            WHERE slot_id = NEW.slot_id AND participant_id = NEW.participant_id)""",
    ),
)
# A label can only be emptied, and only by an erasure.
LABEL_REWRITTEN = """(NEW.model_label <> OLD.model_label OR NEW.plan <> OLD.plan) AND NOT (
    NEW.model_label IN (OLD.model_label, '') AND NEW.plan IN (OLD.plan, '') AND EXISTS (
        SELECT 1 FROM fieldwork_participant
        WHERE id = OLD.participant_id AND erased_at IS NOT NULL))"""

# An order in which any stretch of ids is spread evenly (Fibonacci hashing). The numbers are written
# into the SQL, since an index serves only a query that spells its expression alike.
SCATTERED = models.Func("id", template="((%(expressions)s * 2654435769) & 4294967295)")


class Observation(models.Model):
    """One answer to one prompt, or a failure to reach the product. Its content never changes."""

    class Origin(models.TextChoices):
        AUDITOR = "auditor", _("Recorded by an auditor")
        PARTICIPANT = "participant", _("Recorded by the participant")
        IMPORT = "import", _("Imported")
        API = "api", _("Collected through an API")

    class Asker(models.TextChoices):
        PARTICIPANT = "participant", _("A participant, who is a different person in each slot")
        AUDITOR = "auditor", _("The auditor who recorded it")

    # Its text goes with its participant, or by itself.
    ERASED_AT = Coalesce("erasure__erased_at", "participant__erased_at")
    ERASED = models.Q(erasure__isnull=False) | models.Q(participant__erased_at__isnull=False)

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="observations", db_index=False)
    code = models.CharField(max_length=100, help_text="The observation's id in a study.")
    participant = models.ForeignKey(
        Participant, models.PROTECT, null=True, related_name="observations"
    )
    slot = models.ForeignKey(Slot, models.PROTECT, null=True, related_name="observations")
    wave = models.PositiveSmallIntegerField()
    panel = models.CharField(max_length=12, choices=choices(Panel))
    country = models.CharField(max_length=2)
    language = models.CharField(max_length=35)
    prompt = models.ForeignKey(Prompt, models.PROTECT, null=True, related_name="+", db_index=False)
    # Of a question audit, whose answers have no slot or panel, and may have no participant.
    product = models.ForeignKey(
        Product, models.PROTECT, null=True, related_name="+", db_index=False
    )
    entity = models.ForeignKey(Entity, models.PROTECT, null=True, related_name="+", db_index=False)
    repeat = models.PositiveSmallIntegerField(null=True)
    model_label = models.CharField(max_length=100, blank=True)
    plan = models.CharField(max_length=100, blank=True)
    observed_at = models.DateTimeField(null=True)
    origin = models.CharField(max_length=12, choices=Origin)
    asker = models.CharField(
        max_length=12,
        choices=Asker,
        blank=True,
        default="",
        db_default="",
        help_text="Whose answer an auditor recorded, if they said.",
    )
    recorded_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    recorded_at = models.DateTimeField(default=timezone.now)
    digest = models.CharField(max_length=64, help_text="Of the text, salted.")

    # Derived from ratings and changes of validity, which are rows of their own.
    awaits_judges = models.BooleanField(default=True)
    awaits_check = models.BooleanField(default=False)
    outcome = models.CharField(max_length=14, choices=choices(Outcome), blank=True)
    error = models.CharField(max_length=14, choices=choices(ErrorKind), blank=True)
    drift = models.CharField(max_length=27, choices=choices(Drift), blank=True)
    levels = models.TextField(blank=True, help_text="On the audit's criteria, as JSON.")
    invalid = models.CharField(max_length=19, choices=choices(Invalidity), blank=True)
    # A correction or an amendment took a verdict back. The team may have read it all the same.
    verdict_withdrawn = models.BooleanField(default=False)

    received = FirstValues(covers=("outcome", "error", "drift", "invalid"))
    received_levels = models.TextField(blank=True)
    checksum = Checksum(
        covers=(
            *("audit", "code", "participant", "slot", "wave", "panel", "country", "language"),
            *("prompt", "observed_at", "origin", "asker", "recorded_by", "received"),
        ),
        later=("product", "entity", "repeat", "received_levels"),
    )

    guards = (
        *ADMISSION,
        *fixed_except(
            *("awaits_judges", "awaits_check", "outcome", "error", "drift", "invalid"),
            *("levels", "verdict_withdrawn", "model_label", "plan"),
        ),
        Guard("UPDATE", NO_UPDATE.message, when=LABEL_REWRITTEN),
    )

    class Meta:
        constraints = [
            models.UniqueConstraint("audit", "code", name="one_observation_of_a_code"),
            models.UniqueConstraint(
                *("product", "wave", "prompt", "language", Coalesce("entity", 0), "repeat"),
                condition=models.Q(product__isnull=False),
                name="one_answer_in_a_place",
            ),
        ]
        indexes = [
            models.Index("audit", "id", name="observations_in_order"),
            models.Index(
                "audit", "id", condition=models.Q(awaits_check=True), name="observations_to_check"
            ),
            models.Index(
                "audit",
                "language",
                "id",
                condition=models.Q(awaits_judges=True),
                name="observations_to_judge",
            ),
            models.Index(
                *("audit", "language", "wave", SCATTERED),
                condition=models.Q(awaits_judges=True, product__isnull=False),
                name="answers_to_judge",
            ),
            models.Index(
                "audit",
                "model_label",
                condition=models.Q(product__isnull=False),
                name="answers_by_model",
            ),
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def rank(self) -> int:
        """Of a capture: whose turn it was in the slot."""
        return int(self.code.split("-")[1])

    @property
    def erased_at(self) -> datetime | None:
        if hasattr(self, "erasure"):
            return self.erasure.erased_at
        return self.participant.erased_at if self.participant else None


class ObservationText(models.Model):
    """What an erasure removes. The salt goes with it, so the digest then reveals nothing."""

    observation = models.OneToOneField(
        Observation, models.PROTECT, primary_key=True, related_name="text"
    )
    prompt = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    links = models.JSONField(default=list)
    salt = models.CharField(max_length=32)
    folded = models.TextField(blank=True, help_text="The answer as a search compares it.")
    likeness = models.BigIntegerField(null=True, db_index=True, help_text="Equal for reused text.")

    guards = ERASABLE

    def __str__(self) -> str:
        return self.answer


class Evidence(models.Model):
    """An observation's link to a file. An audit stores each file once, under its digest."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="+", db_index=False)
    observation = models.ForeignKey(Observation, models.PROTECT, related_name="evidence")
    digest = models.CharField(max_length=64)
    media_type = models.CharField(max_length=20)
    size = models.PositiveIntegerField()

    guards = ERASABLE

    class Meta:
        indexes = [models.Index("audit", "digest", name="evidence_by_digest")]

    def __str__(self) -> str:
        return self.digest

    @property
    def path(self) -> str:
        """The file's name in the default storage."""
        return f"evidence/{self.audit_id}/{self.digest[:2]}/{self.digest}"


class Tag(models.Model):
    """A diagnostic label. It changes neither the observation's one role nor its weight (§30)."""

    observation = models.ForeignKey(
        Observation, models.PROTECT, related_name="tags", db_index=False
    )
    name = models.CharField(_("tag"), max_length=50, db_index=True)

    guards = ERASABLE

    class Meta:
        constraints = [models.UniqueConstraint("observation", "name", name="a_tag_is_given_once")]

    def __str__(self) -> str:
        return self.name
