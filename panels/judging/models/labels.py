"""A model's labels and the draw of their checks. Labels lie apart from ratings, and never vote."""

import secrets

from django.db import models
from django.utils import timezone

from panels.audits.models import Audit, ReferenceFact
from panels.core.codes import choices
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE, Guard
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.method.vocabulary import ErrorKind, Outcome

IS_DRAWN = """EXISTS (SELECT 1 FROM judging_draw d JOIN fieldwork_observation o
    ON o.audit_id = d.audit_id AND o.wave = d.wave WHERE o.id = NEW.observation_id)"""
BEFORE_THE_DRAW = Guard("INSERT", "This wave's checks are drawn already.", when=IS_DRAWN)


def new_secret() -> str:
    return secrets.token_hex(32)


class OfWave(models.Model):
    audit = models.ForeignKey(Audit, models.PROTECT, related_name="%(class)ss", db_index=False)
    wave = models.PositiveSmallIntegerField()
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint("audit", "wave", name="one_%(class)s_a_wave")]

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.wave}"


class DrawSecret(OfWave):
    """Its digest is in the ledger before the wave's first label. It locks labels and the draw."""

    secret = models.CharField(max_length=64, default=new_secret)
    checksum = Checksum(covers=("audit", "wave", "secret"))


class Draw(OfWave):
    budget = models.PositiveIntegerField(help_text="The expected checks, besides the certain ones.")
    checks = models.PositiveIntegerField(help_text="How many answers went to people.")
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    checksum = Checksum(covers=("audit", "wave", "budget", "checks"))


class Waiver(OfWave):
    """The lead lets those who have read the wave's labels check them."""

    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")


class LabelReading(OfWave):
    """Someone opened a wave's labels in a language."""

    language = models.CharField(max_length=35)
    reader = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    checksum = Checksum(covers=("audit", "wave", "language", "reader", "made_at"))

    class Meta:
        constraints = [
            models.UniqueConstraint("reader", "audit", "wave", "language", name="read_once")
        ]


class Label(models.Model):
    """An answer's first label is final. Without an outcome, the model's reply was of no use."""

    observation = models.OneToOneField(
        Observation, models.PROTECT, primary_key=True, related_name="label"
    )
    outcome = models.CharField(max_length=14, choices=choices(Outcome), blank=True)
    error = models.CharField(max_length=14, choices=choices(ErrorKind), blank=True)
    fact = models.ForeignKey(
        ReferenceFact, models.PROTECT, null=True, related_name="+", db_index=False
    )
    levels = models.TextField(blank=True, help_text="On the audit's criteria, as JSON.")
    answer_language = models.CharField(max_length=35, blank=True)
    served_model = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, blank=True, help_text="Of the text, if any, salted.")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(
        covers=("observation", "outcome", "error", "fact", "digest"), later=("levels",)
    )

    guards = (BEFORE_THE_DRAW, *APPEND_ONLY)

    def __str__(self) -> str:
        return f"Label of {self.pk}"


class LabelText(models.Model):
    """What an erasure removes, since it quotes the answer."""

    label = models.OneToOneField(Label, models.PROTECT, primary_key=True, related_name="text")
    quote = models.TextField(blank=True)
    gloss = models.TextField(blank=True, help_text="The quote in English.")
    salt = models.CharField(max_length=32)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.quote


class Chance(models.Model):
    """An answer's lot in its wave's draw. One without this row is checked for certain."""

    observation = models.OneToOneField(
        Observation, models.PROTECT, primary_key=True, related_name="lot"
    )
    chance = models.FloatField()
    checked = models.BooleanField()
    checksum = Checksum(covers=("observation", "chance", "checked"))

    guards = (BEFORE_THE_DRAW, *APPEND_ONLY)

    def __str__(self) -> str:
        return f"Chance of {self.pk}"


class Referral(models.Model):
    """Someone sent a labelled answer to a judge. Unless it is drawn too, no score counts that."""

    observation = models.OneToOneField(
        Observation, models.PROTECT, primary_key=True, related_name="referral"
    )
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return f"Referral of {self.pk}"
