"""Where judging was restarted or cut short, and why."""

from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, ReferenceFact
from panels.core.codes import choices
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.method.vocabulary import Drift, ErrorKind, Outcome


class Reopening(models.Model):
    """An answer went back to judging because `fact` was superseded. Keeps the verdict it had."""

    observation = models.ForeignKey(Observation, models.PROTECT, related_name="reopenings")
    fact = models.ForeignKey(ReferenceFact, models.PROTECT, related_name="+", db_index=False)
    last_rating = models.BigIntegerField(help_text="Ratings up to this id no longer count.")
    outcome = models.CharField(max_length=14, choices=choices(Outcome), blank=True)
    error = models.CharField(max_length=14, choices=choices(ErrorKind), blank=True)
    drift = models.CharField(max_length=27, choices=choices(Drift), blank=True)
    levels = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("observation", "last_rating"))

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return str(self.observation)


class Closure(models.Model):
    """The lead ended the judging of some answers. Without a reason, it was by an erasure."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="closures")
    language = models.CharField(_("language"), max_length=35)
    reason = models.TextField(_("reason"), validators=[MaxLengthValidator(2_000)])
    waves = models.JSONField(default=dict, help_text="How many answers, by wave.")
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("language", "reason", "waves"))

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return self.language

    @property
    def answers(self) -> int:
        return sum(self.waves.values())


class SendingBack(models.Model):
    """The lead set aside every rating that one judge had made."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="sendings_back")
    judge = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    reason = models.TextField()
    waves = models.JSONField(help_text="How many ratings, by wave.")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("judge", "reason", "waves"))

    guards = APPEND_ONLY

    class Meta:
        verbose_name = "sending back"
        verbose_name_plural = "sendings back"

    def __str__(self) -> str:
        return str(self.judge)

    @property
    def ratings(self) -> int:
        return sum(self.waves.values())


class EarlyVerdict(models.Model):
    """Marks an answer whose present verdict is a last word: its ratings were not complete."""

    observation = models.OneToOneField(
        Observation, models.PROTECT, primary_key=True, related_name="early_verdict"
    )
    checksum = Checksum(covers=("observation",))

    guards = ERASABLE

    def __str__(self) -> str:
        return str(self.observation)
