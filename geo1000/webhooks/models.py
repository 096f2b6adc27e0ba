import secrets
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit
from panels.core.models import User


class Event(models.TextChoices):
    ALARM = "alarm.raised", _("An alarm is raised")
    DECISION = "escalation.decided", _("An escalation is decided")
    CARD = "card.published", _("A card is published")
    REPORT = "report.sealed", _("A private report is sealed")
    WAVE = "wave.closed", _("A wave closes")


def events_of(audit: Audit) -> list[Event]:
    """A question audit raises no alarms."""
    return [Event.CARD, Event.REPORT, Event.WAVE] if audit.is_question_audit else list(Event)


def new_salt() -> str:
    return secrets.token_hex(32)


class Webhook(models.Model):
    """An address that is told of an audit's events, as far as its maker may see them."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="webhooks")
    url = models.CharField(_("address"), max_length=500)
    events = models.JSONField(_("events"))
    salt = models.CharField(max_length=64, default=new_salt, editable=False)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    # How far it has been told: a place in the ledger, and the number of an alarm.
    last_entry = models.PositiveBigIntegerField()
    last_alarm = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.url

    def get_absolute_url(self) -> str:
        return reverse("webhooks:webhook", args=[self.audit.slug, self.pk])

    @property
    def event_labels(self) -> list[str]:
        return [str(event.label) for event in Event if event in self.events]


class Delivery(models.Model):
    """One event for one webhook, with each attempt to send it."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Given up")

    webhook = models.ForeignKey(Webhook, models.PROTECT, related_name="deliveries", db_index=False)
    message = models.UUIDField(default=uuid4, unique=True, help_text="The `webhook-id` header.")
    event = models.CharField(max_length=20, choices=Event)
    number = models.PositiveIntegerField(help_text="Of the alarm, escalation, card or wave.")
    payload = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    made_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.UniqueConstraint("webhook", "event", "number", name="one_delivery_of_an_event")
        ]

    def __str__(self) -> str:
        return f"{self.event} {self.number}"


class Attempt(models.Model):
    class Fault(models.TextChoices):
        REFUSED = "refused", _("The site may not send to this address")
        UNKNOWN_HOST = "unknown_host", _("The host’s name is unknown")
        CERTIFICATE = "certificate", _("The receiver’s certificate is not valid")
        NO_REPLY = "no_reply", _("The receiver did not reply")

    delivery = models.ForeignKey(Delivery, models.PROTECT, related_name="attempts")
    at = models.DateTimeField(default=timezone.now)
    status = models.PositiveSmallIntegerField(null=True, help_text="The receiver's HTTP status.")
    fault = models.CharField(max_length=12, choices=Fault, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_fault_display() or f"HTTP {self.status}"
