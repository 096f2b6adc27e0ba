from django.core.validators import RegexValidator, URLValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.audits.models import Audit, Wave
from panels.core.codes import choices
from panels.core.database.guards import APPEND_ONLY, NO_UPDATE, Guard, fixed_except
from panels.fieldwork.models.participant import Participant
from panels.fieldwork.models.slot import Assignment
from panels.method.vocabulary import Panel

# How an entry link hands people back to the vendor.
RETURNS = ("complete_url", "full_url", "repeat_url", "fixed_code")


def _return_address(label: StrOrPromise, help_text: StrOrPromise) -> "models.CharField[str, str]":
    web_address = URLValidator(
        ["http", "https"], message=_("Give a whole address that starts with https or http.")
    )
    # A vendor's own placeholder, such as [%RID%], would be sent back unfilled.
    no_other_placeholder = RegexValidator(
        r"\{(?!id\})|\{\{|\[%?\w+%?\]",
        _("Write {id} where the vendor’s id for the person belongs, and no other placeholder."),
        inverse_match=True,
    )
    return models.CharField(
        label,
        max_length=2_000,
        blank=True,
        help_text=help_text,
        validators=[web_address, no_other_placeholder],
    )


class EntryLink(models.Model):
    """The address to which a recruitment vendor sends everyone for one cell."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="entry_links")
    wave = models.ForeignKey(Wave, models.PROTECT, related_name="+")
    panel = models.CharField(max_length=12, choices=choices(Panel))
    country = models.CharField(max_length=2)
    language = models.CharField(max_length=35)
    revoked_at = models.DateTimeField(null=True)

    complete_url = _return_address(
        _("return address after finishing"), _("For people who have finished.")
    )
    full_url = _return_address(
        _("return address when there is no room"),
        _("For people who find no slot free, the wave closed or the link revoked."),
    )
    repeat_url = _return_address(
        _("return address for an id used before"), _("For people whose id has taken part already.")
    )
    fixed_code = models.CharField(
        _("completion code for everyone"),
        max_length=100,
        blank=True,
        help_text=_("If this is empty, each person who finishes gets a code of their own."),
    )

    guards = fixed_except("revoked_at", *RETURNS)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "wave",
                "panel",
                "country",
                "language",
                condition=models.Q(revoked_at=None),
                name="one_entry_link_for_a_cell",
            )
        ]

    def __str__(self) -> str:
        return f"{self.panel} {self.country} {self.language}"


class Claim(models.Model):
    """A vendor's participant was let in. An erasure removes the row, and the id with it."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="+", db_index=False)
    entry = models.ForeignKey(EntryLink, models.PROTECT, related_name="+", db_index=False)
    participant = models.OneToOneField(Participant, models.PROTECT, related_name="claim")
    # Their link names the first place that they took, wherever they are now.
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="claims")
    link_version = models.PositiveIntegerField()
    place = models.OneToOneField(
        Assignment,
        models.PROTECT,
        null=True,
        related_name="arrival",
        help_text="Empty once it has gone to someone else.",
    )
    vendor_id = models.CharField(max_length=100)
    device = models.CharField(max_length=64, help_text="A digest of the browser's secret.")
    claimed_at = models.DateTimeField(default=timezone.now)
    revoked = models.BooleanField(default=False)

    guards = (Guard("UPDATE", NO_UPDATE.message, mutable=("place", "revoked")),)

    class Meta:
        constraints = [models.UniqueConstraint("audit", "vendor_id", name="an_id_arrives_once")]
        indexes = [models.Index("audit", Lower("vendor_id"), name="claims_by_folded_id")]

    def __str__(self) -> str:
        return self.vendor_id


class ErasedId(models.Model):
    """A keyed digest of an erased person's vendor id, so that it is not let in again.

    It has no number, time or link that would tie it to their answers.
    """

    digest = models.CharField(max_length=64, primary_key=True)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.digest
