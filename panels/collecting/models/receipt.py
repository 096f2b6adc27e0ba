"""What came with a reply, beside the answer or label that was read from it."""

import secrets
from hashlib import sha256

from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.collecting.models.run import Lane
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE
from panels.fieldwork.models import Observation


class Receipt(models.Model):
    """A judge's model has receipts too, so read an answer's own by its lane's `kind`."""

    class State(models.TextChoices):
        ANSWERED = "answered", _("Answered")
        REFUSED = "refused", _("Refused or blocked")
        CUT = "cut", _("Cut at the token limit")

    lane = models.ForeignKey(Lane, models.PROTECT, related_name="receipts")
    observation = models.ForeignKey(
        Observation, models.PROTECT, related_name="receipts", db_index=False
    )
    state = models.CharField(max_length=10, choices=State)
    input_tokens = models.PositiveBigIntegerField()
    output_tokens = models.PositiveBigIntegerField()
    searches = models.PositiveBigIntegerField()
    cost = models.FloatField(null=True, help_text="In US dollars, if the model has a price.")
    milliseconds = models.PositiveIntegerField()
    repeated = models.PositiveIntegerField(help_text="Earlier requests that brought no output.")
    digest = models.CharField(max_length=64, help_text="Of the raw reply, salted.")
    checksum = Checksum(
        covers=(
            *("lane", "observation", "state", "input_tokens", "output_tokens", "searches"),
            *("cost", "milliseconds", "repeated", "digest"),
        )
    )

    guards = APPEND_ONLY

    class Meta:
        constraints = [models.UniqueConstraint("observation", "lane", name="one_reply_in_a_lane")]

    def __str__(self) -> str:
        return self.digest


def new_salt() -> str:
    return secrets.token_hex(16)


class RawReply(models.Model):
    """As the provider sent it. An erasure removes it with the answer's text."""

    receipt = models.OneToOneField(Receipt, models.PROTECT, primary_key=True, related_name="raw")
    body = models.TextField()
    salt = models.CharField(max_length=32, default=new_salt)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.body

    @property
    def digest(self) -> str:
        return sha256((self.salt + self.body).encode()).hexdigest()
