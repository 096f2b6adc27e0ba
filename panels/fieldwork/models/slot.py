from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.guards import AMENDING, frozen_design
from panels.audits.models import Audit, DesignVersion, Wave
from panels.core.codes import choices
from panels.core.database.guards import APPEND_ONLY, NO_UPDATE, Guard
from panels.core.models import User
from panels.fieldwork.models.participant import Participant
from panels.method.vocabulary import Invalidity, Panel

PEOPLE_FIXED = "The people of a slot are fixed before its first answer."
ANSWERED = "EXISTS (SELECT 1 FROM fieldwork_observation WHERE slot_id = %s.slot_id)"
# A place passes only to a vendor's arrival, or from one who has not answered.
CHANGES_HANDS = """EXISTS (SELECT 1 FROM fieldwork_claim
        WHERE place_id = OLD.id AND participant_id IN (OLD.participant_id, NEW.participant_id))
    AND NOT EXISTS (SELECT 1 FROM fieldwork_observation
        WHERE slot_id = OLD.slot_id AND participant_id = OLD.participant_id)"""


class Slot(models.Model):
    """A place for one person in the sample, drawn by the freeze or by an amendment.

    Every write that concerns a slot's people or answers locks its row first.
    """

    class State(models.TextChoices):
        OPEN = "open", _("No answer yet")
        STARTED = "started", _("Partly answered")
        FINISHED = "finished", _("Finished")
        UNFILLED = "unfilled", _("No reserve left")

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="slots", db_index=False)
    number = models.PositiveIntegerField()
    wave = models.ForeignKey(Wave, models.PROTECT, related_name="slots", db_index=False)
    panel = models.CharField(max_length=12, choices=choices(Panel))
    country = models.CharField(max_length=2)
    language = models.CharField(max_length=35)
    amendment = models.ForeignKey(DesignVersion, models.PROTECT, null=True, related_name="slots")

    # Progress, which is no part of the design.
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    turn = models.PositiveSmallIntegerField(default=0, help_text="The rank that may answer now.")
    invited = models.BooleanField(default=False, help_text="Its people have private links.")
    held_until = models.DateTimeField(null=True)
    held_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    guards = frozen_design(
        amendable=True, mutable=("state", "turn", "invited", "held_until", "held_by")
    )

    class Meta:
        constraints = [models.UniqueConstraint("audit", "number", name="one_slot_of_a_number")]
        indexes = [
            models.Index("wave", "number", name="slots_of_a_wave"),
            models.Index("audit", "panel", "number", name="slots_of_a_panel"),
            models.Index("audit", "country", "number", name="slots_of_a_country"),
            models.Index("audit", "language", "number", name="slots_of_a_language"),
            models.Index("audit", "state", "number", name="slots_in_a_state"),
        ]

    def __str__(self) -> str:
        return str(self.number)


class Assignment(models.Model):
    """One person in a slot's line: rank 0 is the main participant, the others are reserves."""

    slot = models.ForeignKey(Slot, models.PROTECT, related_name="assignments", db_index=False)
    rank = models.PositiveSmallIntegerField()
    participant = models.ForeignKey(Participant, models.PROTECT, related_name="assignments")
    weighted = models.BooleanField()
    amendment = models.ForeignKey(
        DesignVersion, models.PROTECT, null=True, related_name="+", db_index=False
    )
    link_version = models.PositiveIntegerField(default=0)
    link_name = models.CharField(
        max_length=100, blank=True, help_text="The pseudonym in its links, if it has another now."
    )
    consented_at = models.DateTimeField(null=True)

    guards = (
        Guard("INSERT", PEOPLE_FIXED, when=f"{ANSWERED % 'NEW'} AND NOT ({AMENDING})"),
        Guard(
            "UPDATE",
            NO_UPDATE.message,
            mutable=("participant", "link_version", "link_name", "consented_at"),
        ),
        Guard(
            "UPDATE",
            PEOPLE_FIXED,
            when=f"NEW.participant_id <> OLD.participant_id AND NOT ({CHANGES_HANDS})",
        ),
        Guard("DELETE", PEOPLE_FIXED, when=ANSWERED % "OLD"),
    )

    class Meta:
        constraints = [
            models.UniqueConstraint("slot", "rank", name="one_person_at_a_rank"),
            models.UniqueConstraint(
                "participant", condition=models.Q(weighted=True), name="one_weighted_place"
            ),
        ]

    def __str__(self) -> str:
        return str(self.participant)

    @property
    def signed_name(self) -> str:
        """Every link to this place is signed with its first pseudonym, so links outlast that."""
        return self.link_name or self.participant.pseudonym


class Replacement(models.Model):
    """Why a person's turn passed to the next reserve. No outcome is among the reasons (§31)."""

    NO_RESPONSE = "NO_RESPONSE"
    STOPPED = "STOPPED"

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="replacement")
    reason = models.CharField(
        max_length=19,
        choices=[
            (NO_RESPONSE, _("Did not respond")),
            (STOPPED, _("Stopped before the last prompt")),
            *choices(Invalidity),
        ],
    )
    finished = models.BooleanField(default=False, help_text="They had nothing left to answer.")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.get_reason_display()
