"""A wave's requests: what a lead has accepted, how far each connection is, and what is left."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, Wave
from panels.audits.models.audit import between
from panels.collecting.adapters.failures import BadKey, NoCredit, Rejected, RetiredModel
from panels.collecting.models.connection import Connection
from panels.core.database.guards import NO_DELETE, fixed_except
from panels.core.models import Editable, User

HIGHEST_CAP = 1_000_000
MOST_CHECKS = 1_000_000


class CollectionPlan(Editable):
    """An audit's spending cap, and what a lead has accepted for waves that start by themselves.

    Its row is also the lock that all of the audit's runs share.
    """

    audit = models.OneToOneField(Audit, models.PROTECT, related_name="collection_plan")
    max_cost = models.FloatField(
        _("spending cap for each wave, in US dollars"),
        null=True,
        blank=True,
        validators=between(0, HIGHEST_CAP),
    )
    scheduled_by = models.ForeignKey(
        User,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("schedule accepted by"),
    )
    accepted_requests = models.PositiveIntegerField(_("requests accepted for a wave"), default=0)
    accepted_cost = models.FloatField(_("likely cost accepted for a wave"), default=0)
    checks = models.PositiveIntegerField(
        _("budget of checks for each wave"),
        null=True,
        blank=True,
        validators=between(1, MOST_CHECKS),
    )

    guards = (NO_DELETE,)

    class Meta:
        verbose_name = _("collection plan")
        verbose_name_plural = _("collection plans")

    def __str__(self) -> str:
        return gettext("Spending cap and schedule")


class Run(models.Model):
    """The requests of one wave. It exists only once a lead has accepted them."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="runs")
    wave = models.OneToOneField(Wave, models.PROTECT, related_name="run")
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    # Otherwise only `geo1000 run` works on it: the site may lack that command's keys, and whoever
    # stops the command expects the spending to stop.
    on_site = models.BooleanField(default=True)

    guards = fixed_except("on_site")

    def __str__(self) -> str:
        return str(self.wave)


class Lane(models.Model):
    """One connection's part of a run. It slows down and pauses by itself."""

    class Pause(models.TextChoices):
        LEAD = "lead", _("A lead has paused it.")
        CAP = "cap", _("One more request could pass the spending cap. Raise the cap to go on.")
        NO_PRICE = "no_price", _("Its model has no price, so the spending cap could not hold.")
        NO_CREDIT = "no_credit", _(NoCredit.cause)
        BAD_KEY = "bad_key", _(BadKey.cause)
        RETIRED = "retired_model", _(RetiredModel.cause)
        REJECTED = "rejected", _(Rejected.cause)
        FAILING = "failing", _("The provider keeps failing to answer.")
        LIMITED = "rate_limited", _("The provider’s rate limit lets no request through.")
        MORE = "more", _("More answers have come than were planned. Resume to label them.")
        RESTORED = "restored", _("The site was restored from a backup.")
        FAULT = "fault", _("Something went wrong on the server. The operator’s log has the cause.")

    run = models.ForeignKey(Run, models.PROTECT, related_name="lanes")
    connection = models.ForeignKey(Connection, models.PROTECT, related_name="lanes")
    kind = models.CharField(max_length=20, help_text="Its work's name in the setting WORK.")

    planned = models.PositiveIntegerField(default=0)
    sent = models.PositiveIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    failures = models.JSONField(default=dict, help_text="How many requests failed, by cause.")
    last_cause = models.TextField(blank=True, help_text="In English, as the catalog has it.")
    last_detail = models.TextField(blank=True, help_text="The provider's own words.")

    # In US dollars.
    cost = models.FloatField(default=0)
    unseen_cost = models.FloatField(default=0, help_text="Allowed for replies that never came.")
    dearest = models.FloatField(default=0)

    window = models.PositiveIntegerField(null=True, help_text="How many at once, while slowed.")
    not_before = models.DateTimeField(default=timezone.now)
    # Both since its last answer.
    failed_in_a_row = models.PositiveIntegerField(default=0)
    waits = models.PositiveIntegerField(default=0)

    pause = models.CharField(max_length=20, choices=Pause, blank=True)
    told = models.CharField(max_length=20, blank=True, help_text="What the team last heard.")

    guards = (NO_DELETE,)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("run", "connection", "kind", name="one_lane_of_a_connection")
        ]

    def __str__(self) -> str:
        return str(self.connection)


class Collector(models.Model):
    """A thread that sends requests. What it has in flight is lost when its row goes."""

    machine = models.CharField(max_length=300)
    process = models.PositiveIntegerField()
    parent = models.PositiveIntegerField(help_text="The same for all processes of one worker.")
    # Of `geo1000 run`. Without one, it works on all of the site's runs.
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
    heard_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.machine} {self.process}"


class PendingRequest(models.Model):
    """A request without a stored reply. It goes in the transaction that stores one."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("In flight")
        SET_ASIDE = "set_aside", _("Failed, and can be asked again")
        ENDED = "ended", _("Ended without an answer")

    lane = models.ForeignKey(Lane, models.PROTECT, related_name="pending", db_index=False)
    subject = models.CharField(max_length=100, help_text="What to ask, as its work names it.")
    position = models.BigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)
    sent = models.PositiveIntegerField(default=0)
    failed = models.PositiveSmallIntegerField(default=0)
    failure = models.CharField(max_length=40, blank=True)
    collector = models.ForeignKey(
        Collector,
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_constraint=False,
        db_index=False,
    )
    reserved = models.FloatField(default=0, help_text="Of the cap, while it is in flight.")

    class Meta:
        constraints = [models.UniqueConstraint("lane", "subject", name="one_request_of_a_subject")]
        indexes = [models.Index("lane", "state", "position", name="requests_in_order")]

    def __str__(self) -> str:
        return self.subject
