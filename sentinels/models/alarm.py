from typing import Self

from django.core.validators import MaxLengthValidator, ProhibitNullCharactersValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, DesignVersion
from panels.core.codes import choices
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE, Guard, fixed_except
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.method.vocabulary import AlarmEnding, AlarmType, EscalationStep


class Escalation(models.Model):
    """One walk through §14, for alarms with the same cause. Its state is its last step."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="escalations", db_index=False)
    number = models.PositiveIntegerField()

    guards = APPEND_ONLY

    class Meta:
        constraints = [models.UniqueConstraint("audit", "number", name="one_escalation_a_number")]

    def __str__(self) -> str:
        return gettext("Escalation %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("sentinels:escalation", args=[self.audit.slug, self.number])

    @property
    def last_step(self) -> EscalationStep | None:
        steps = list(self.steps.all())
        return EscalationStep(steps[-1].kind) if steps else None


class Step(models.Model):
    escalation = models.ForeignKey(Escalation, models.PROTECT, related_name="steps", db_index=False)
    kind = models.CharField(max_length=11, choices=choices(EscalationStep))
    details = models.JSONField(help_text="What was found or fixed, as codes and numbers.")
    amendment = models.OneToOneField(DesignVersion, models.PROTECT, null=True, related_name="+")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("escalation", "kind", "details"))

    guards = APPEND_ONLY

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("escalation", "kind", name="a_step_is_taken_once")]

    def __str__(self) -> str:
        return self.get_kind_display()


class Alarm(models.Model):
    """A call for a closer look at one type of event in one country and language."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="alarms", db_index=False)
    number = models.PositiveIntegerField()
    type = models.CharField(_("type"), max_length=4, choices=choices(AlarmType))
    country = models.CharField(_("country"), max_length=2)
    language = models.CharField(_("language"), max_length=35)
    raised_at = models.DateTimeField(default=timezone.now)
    notified = models.BooleanField(default=False)
    escalation = models.ForeignKey(Escalation, models.PROTECT, null=True, related_name="alarms")
    ending = models.CharField(max_length=11, choices=choices(AlarmEnding), blank=True)
    ended_at = models.DateTimeField(null=True)
    ended_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    guards = (
        *fixed_except("notified", "escalation", "ending", "ended_at", "ended_by"),
        Guard("UPDATE", "An ended alarm stays as it ended.", when="OLD.ending <> ''"),
        Guard(
            "UPDATE",
            "An alarm stays in its escalation.",
            when="OLD.escalation_id IS NOT NULL",
            mutable=("notified", "ending", "ended_at", "ended_by"),
        ),
    )

    class Meta:
        constraints = [
            models.UniqueConstraint("audit", "number", name="one_alarm_of_a_number"),
            models.UniqueConstraint(
                *("audit", "type", "country", "language"),
                condition=models.Q(ending=""),
                name="one_open_alarm_in_a_place",
            ),
            models.CheckConstraint(
                condition=models.Q(ending="")
                | models.Q(escalation__isnull=False)
                | ~models.Q(type=AlarmType.CRITICAL.value),
                name="a_critical_alarm_ends_in_an_escalation",
            ),
        ]

    def __str__(self) -> str:
        return gettext("Alarm %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("sentinels:alarm", args=[self.audit.slug, self.number])

    @property
    def critical(self) -> bool:
        return self.type == AlarmType.CRITICAL


class Sightings(models.QuerySet["Sighting"]):
    def standing(self) -> Self:
        return self.filter(lapsed_at=None)


class Sighting(models.Model):
    """An observation's part in an alarm. It lapses when the observation no longer raises it."""

    alarm = models.ForeignKey(Alarm, models.PROTECT, related_name="sightings")
    observation = models.ForeignKey(Observation, models.PROTECT, related_name="sightings")
    added_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="Empty where a rule added it."
    )
    added_at = models.DateTimeField(default=timezone.now)
    lapsed_at = models.DateTimeField(null=True)

    objects = Sightings.as_manager()
    guards = (
        *fixed_except("lapsed_at"),
        Guard("UPDATE", "A sighting lapses once.", when="OLD.lapsed_at IS NOT NULL"),
    )

    def __str__(self) -> str:
        return str(self.observation)


class Note(models.Model):
    """A reviewer's words on a step, a sighting or an ending. They may quote an answer."""

    step = models.OneToOneField(Step, models.PROTECT, null=True, related_name="note")
    sighting = models.OneToOneField(Sighting, models.PROTECT, null=True, related_name="note")
    ended = models.OneToOneField(Alarm, models.PROTECT, null=True, related_name="note")
    text = models.TextField(
        validators=[MaxLengthValidator(5_000), ProhibitNullCharactersValidator()]
    )

    guards = ERASABLE

    def __str__(self) -> str:
        return self.text
