import json
from base64 import b64encode
from functools import cached_property
from hashlib import sha256

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from geo1000.publishing.bundle.report_format import Content
from geo1000.publishing.models.cards import PublishedCard, StoredCard
from languages.models import StatementNote
from panels.audits.models import Audit, GuestLink
from panels.core.database.guards import APPEND_ONLY, ERASABLE, fixed_except
from panels.core.keys import site_link
from panels.core.models import Job, User
from panels.fieldwork.models import Observation

LONGEST_NAME = 200


class Logo(models.Model):
    """The owner's picture, without its metadata. It is small, and goes into each report's file."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="logos")
    content = models.BinaryField()
    media_type = models.CharField(max_length=20)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.digest

    @property
    def digest(self) -> str:
        return sha256(self.content).hexdigest()

    @property
    def data_address(self) -> str:
        return f"data:{self.media_type};base64,{b64encode(self.content).decode()}"


class PrivateReport(StoredCard):
    """A card with a fix list, for one client. It is a draft until its `decision` seals it."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="private_reports")
    last_wave = models.PositiveSmallIntegerField(null=True, help_text="Empty in a loaded study.")
    client = models.CharField(_("prepared for"), max_length=LONGEST_NAME, blank=True)
    logo = models.ForeignKey(Logo, models.PROTECT, null=True, related_name="+")
    content_json = models.TextField(help_text="The bundle's report.json.")
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.audit.slug} report {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("reports:report", args=[self.audit.slug, self.pk])

    @cached_property
    def content(self) -> Content:
        content: Content = json.loads(self.content_json)
        return content

    @property
    def sealing(self) -> "ReportDecision | None":
        decision: ReportDecision | None = getattr(self, "decision", None)
        return decision if decision and decision.fingerprint else None


class ReportDecision(models.Model):
    """How a draft ended. Only one that was sealed has a fingerprint and a bundle."""

    class Result(models.TextChoices):
        APPROVED = "approved", _("Approved and sealed")
        UNREVIEWED = "unreviewed", _("Sealed without independent approval")
        REJECTED = "rejected", _("Rejected")
        OUTDATED = "outdated", _("The figures changed before it was sealed")
        DISCARDED = "discarded", _("Discarded")

    report = models.OneToOneField(PrivateReport, models.PROTECT, related_name="decision")
    result = models.CharField(max_length=10, choices=Result)
    note = models.TextField(blank=True)
    seal = models.JSONField(null=True, help_text="The details of its ledger entry.")
    fingerprint = models.CharField(max_length=64, blank=True, db_index=True)
    bundle = models.FileField(upload_to="bundles", blank=True)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.get_result_display()


class ReportExcerpt(models.Model):
    """Words of a report that an erasure removes. The report seals only their salted digest."""

    report = models.ForeignKey(PrivateReport, models.PROTECT, related_name="excerpts")
    observation = models.ForeignKey(Observation, models.PROTECT, null=True, related_name="+")
    note = models.ForeignKey(StatementNote, models.CASCADE, null=True, related_name="+")
    of_participant = models.BooleanField(default=False, help_text="It never becomes public.")
    words = models.JSONField()
    salt = models.CharField(max_length=32)

    guards = ERASABLE

    def __str__(self) -> str:
        return f"Excerpt {self.pk}"


class ReportLink(GuestLink):
    report = models.ForeignKey(PrivateReport, models.PROTECT, related_name="links")
    recipient = models.CharField(_("who it is for"), max_length=LONGEST_NAME)

    def __str__(self) -> str:
        return self.recipient


class PublicReport(models.Model):
    """The lead lets anyone read a report whose figures are those of this published card."""

    report = models.ForeignKey(PrivateReport, models.PROTECT, related_name="publications")
    card = models.ForeignKey(PublishedCard, models.PROTECT, related_name="+")
    with_quotes = models.BooleanField()
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    guards = fixed_except("ended_at")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "report", condition=models.Q(ended_at=None), name="a_report_is_public_once"
            )
        ]

    def __str__(self) -> str:
        return self.address

    @property
    def address(self) -> str:
        return site_link("reports:public", self.report.decision.fingerprint)

    @property
    def card_address(self) -> str:
        return site_link("cards:version", self.card.audit.slug, self.card.version)
