"""A link that gives a vendor or an entity the right of reply, and what came back through it."""

from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, GuestLink
from panels.core.codes import choices
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE
from panels.core.models import User
from panels.judging.models import Appeal
from panels.method.vocabulary import Party


class ReplyLink(GuestLink):
    """It expires at its deadline, and shows the waves from `first_wave` to `last_wave`."""

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        FINISHED = "finished", _("Finished")
        EXPIRED = "expired", _("Deadline passed")
        REVOKED = "revoked", _("Revoked")

    DEFAULT_DAYS, MOST_DAYS = 14, 90

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="reply_links")
    party = models.CharField(max_length=7, choices=choices(Party))
    name = models.CharField(max_length=200, help_text="Of the product or the entity.")
    first_wave = models.PositiveSmallIntegerField()
    last_wave = models.PositiveSmallIntegerField()
    checksum = Checksum(
        covers=("audit", "party", "name", "first_wave", "last_wave", "created_at", "expires_at")
    )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("replies:link", args=[self.audit.slug, self.pk])

    @cached_property
    def taken(self) -> "dict[str, ReplyStep]":
        """Its steps by kind."""
        return {step.kind: step for step in self.steps.all()}

    @property
    def status(self) -> Status:
        """Ending a link cuts nothing short once its holder has finished or run out of time."""
        if ReplyStep.Kind.FINISHED in self.taken:
            return self.Status.FINISHED
        if self.ended_at and self.ended_at < self.expires_at:
            return self.Status.REVOKED
        return self.Status.OPEN if self.expires_at > timezone.now() else self.Status.EXPIRED

    @property
    def statement(self) -> str | None:
        text: StatementText | None = getattr(self, "statement_text", None)
        return text.text if text else None

    @property
    def statement_erased_because(self) -> str | None:
        erasure = self.taken.get(ReplyStep.Kind.ERASED)
        return erasure.reason if erasure else None


class ReplyStep(models.Model):
    """Each happens to a link once, so not even someone who holds it can replace a statement."""

    class Kind(models.TextChoices):
        STATED = "stated"
        FINISHED = "finished"
        ERASED = "erased"

    link = models.ForeignKey(ReplyLink, models.PROTECT, related_name="steps", db_index=False)
    kind = models.CharField(max_length=8, choices=Kind)
    digest = models.CharField(max_length=64, blank=True, help_text="Of the statement, salted.")
    reason = models.TextField(blank=True, help_text="For erasing the statement. It is public.")
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("link", "kind", "digest", "reason", "made_at"))

    guards = APPEND_ONLY

    class Meta:
        constraints = [models.UniqueConstraint("link", "kind", name="a_reply_step_is_taken_once")]

    def __str__(self) -> str:
        return self.kind


class StatementText(models.Model):
    link = models.OneToOneField(
        ReplyLink, models.PROTECT, primary_key=True, related_name="statement_text"
    )
    text = models.TextField()
    salt = models.CharField(max_length=32)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.text


class ReplyDispute(models.Model):
    """The link through which an appeal came. Judging does not know it."""

    appeal = models.OneToOneField(Appeal, models.PROTECT, primary_key=True, related_name="dispute")
    link = models.ForeignKey(ReplyLink, models.PROTECT, related_name="disputes")
    checksum = Checksum(covers=("appeal", "link"))

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return str(self.appeal)
