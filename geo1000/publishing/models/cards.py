import json
from functools import cached_property

from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, DesignVersion
from panels.core.database.guards import APPEND_ONLY
from panels.core.models import Job, User
from panels.method.card import AnyCard


class StoredCard(models.Model):
    # Text, since PostgreSQL's JSON type would reorder keys and so change the card's digest.
    card_json = models.TextField()

    guards = APPEND_ONLY

    class Meta:
        abstract = True

    @cached_property
    def card(self) -> AnyCard:
        card: AnyCard = json.loads(self.card_json)
        return card


class LoadedStudy(StoredCard):
    """A finished study's files as one zip, and the card that they gave. The latest counts."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="loaded_studies")
    correction = models.BooleanField(default=False, help_text="It replaces the audit's last one.")
    vetted = models.BooleanField(default=False, help_text="It met every rule for new input.")
    file = models.FileField(upload_to="studies")
    digest = models.CharField(max_length=64, help_text="SHA-256 of the file")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="If it was a bundle.")
    reported_by = models.JSONField(help_text="Whose word its record is.")
    waves = models.JSONField(default=dict, help_text="The scores of each wave alone.")
    loaded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    loaded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # For each person, so that loading a study never reveals someone else's audit of it.
            models.UniqueConstraint(
                "digest",
                "fingerprint",
                Coalesce("loaded_by", 0, output_field=models.BigIntegerField()),
                condition=models.Q(correction=False),
                name="a_study_is_loaded_once",
            )
        ]

    def __str__(self) -> str:
        return self.digest


class PublicationRequest(StoredCard):
    """A lead's wish to make exactly this card the next version."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="publication_requests")
    version = models.PositiveIntegerField()
    last_wave = models.PositiveSmallIntegerField(null=True, help_text="Empty in a loaded study.")
    reason = models.TextField(blank=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    asked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.audit.slug} v{self.version}"

    def get_absolute_url(self) -> str:
        return reverse("publishing:publication-request", args=[self.audit.slug, self.pk])


class PublicationDecision(models.Model):
    """How a request ended. One without a decision is waiting."""

    class Result(models.TextChoices):
        APPROVED = "approved", _("Approved and published")
        UNREVIEWED = "unreviewed", _("Published without independent approval")
        REJECTED = "rejected", _("Rejected")
        OUTDATED = "outdated", _("The figures changed before it was approved")
        CANCELLED = "cancelled", _("Cancelled")

    request = models.OneToOneField(PublicationRequest, models.PROTECT, related_name="decision")
    result = models.CharField(max_length=10, choices=Result)
    note = models.TextField(blank=True)
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.get_result_display()


class PublishedCard(StoredCard):
    """One public version of an audit's card. A correction is the next version."""

    class Status(models.TextChoices):
        CURRENT = "current", _("Current")
        SUPERSEDED = "superseded", _("Superseded")
        WITHDRAWN = "withdrawn", _("Withdrawn")

        @classmethod
        def of(cls, version: int, newest: int, withdrawn: bool) -> "PublishedCard.Status":
            if withdrawn:
                return cls.WITHDRAWN
            return cls.SUPERSEDED if version < newest else cls.CURRENT

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="cards")
    request = models.OneToOneField(PublicationRequest, models.PROTECT, related_name="published")
    version = models.PositiveIntegerField()
    seal = models.JSONField(help_text="The details of its ledger entry.")
    fingerprint = models.CharField(max_length=64, help_text="The hash of its ledger entry.")
    bundle = models.FileField(upload_to="bundles")
    published_at = models.DateTimeField()

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint("audit", "version", name="one_card_of_a_version")]

    def __str__(self) -> str:
        return f"{self.audit.slug} v{self.version}"

    def get_absolute_url(self) -> str:
        return reverse("cards:version", args=[self.audit.slug, self.version])

    @cached_property
    def newest_version(self) -> int:
        """Lists give this as an annotation."""
        return self.audit.cards.count()

    @property
    def status(self) -> Status:
        return self.Status.of(self.version, self.newest_version, hasattr(self, "withdrawal"))


class Withdrawal(models.Model):
    """The owner no longer stands behind a version. It stays readable."""

    card = models.OneToOneField(PublishedCard, models.PROTECT, related_name="withdrawal")
    reason = models.TextField()
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.reason


class Timestamp(models.Model):
    """An authority's signed word (RFC 3161) that a design version or a card existed by a time."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="timestamps")
    design = models.OneToOneField(
        DesignVersion, models.PROTECT, null=True, related_name="timestamp"
    )
    card = models.OneToOneField(PublishedCard, models.PROTECT, null=True, related_name="timestamp")
    token = models.BinaryField()
    at = models.DateTimeField()

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.file_name

    @property
    def file_name(self) -> str:
        if self.design:
            return f"design-v{self.design.number}.tsr"
        assert self.card
        return f"card-v{self.card.version}.tsr"
