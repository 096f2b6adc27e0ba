"""Practice and gold items. They have tables of their own, so that no figure can read them."""

from datetime import UTC, datetime, time
from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, Entity, Membership, Prompt, Role, Wave
from panels.core.codes import choices
from panels.core.database.guards import (
    APPEND_ONLY,
    ERASABLE,
    NO_DELETE,
    NO_UPDATE,
    Guard,
    fixed_except,
)
from panels.core.models import User
from panels.fieldwork.models import Observation, ObservationText
from panels.judging.models.appeals import Appeal
from panels.judging.models.hand_back import HandBack
from panels.method.vocabulary import Code, Outcome
from panels.tables.faults import N_

RIGHT_OUTCOMES = (Outcome.PASS, Outcome.ISSUE, Outcome.CRITICAL, Outcome.NO_ANSWER)


class Use(Code):
    PRACTICE = "practice", N_("Practice")
    GOLD = "gold", N_("Gold")


class KnownAnswers(models.QuerySet["KnownAnswer"]):
    def founded(self) -> Self:
        """Written, or made from an answer that still has that verdict, undisputed."""
        disputed = Exists(Appeal.objects.filter(observation=OuterRef("source")))
        stands = Q(~disputed, source__outcome=F("outcome"), source__invalid="")
        return self.filter(Q(source=None) | stands)

    def trusted(self) -> Self:
        """Those that a judge may be measured by."""
        return self.founded().filter(ending__in=["", KnownAnswer.Ending.OUTDATED])

    def current(self) -> Self:
        return self.founded().filter(ending="", text__isnull=False)

    def in_use(self) -> Self:
        """Practice tells a verdict, and whoever records answers may see none of the open wave."""
        audit = OuterRef("audit")
        judges = Membership.objects.filter(audit=audit, user=OuterRef("user"), role=Role.JUDGE)
        both = Membership.objects.filter(Exists(judges), audit=audit, role=Role.AUDITOR)
        wave = Wave.objects.filter(audit=audit, number=OuterRef("wave"), closed_at=None)
        return self.current().exclude(
            Exists(both), Exists(wave), use=Use.PRACTICE, source__isnull=False
        )


class KnownAnswer(models.Model):
    """An answer whose right outcome is known: a settled one, or one that the lead wrote."""

    class Ending(models.TextChoices):
        WITHDRAWN = "withdrawn", _("Withdrawn")
        OUTDATED = "outdated", _("One of its facts has changed")
        UNFOUNDED = "unfounded", _("One of its facts was wrong")

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="known_answers")
    use = models.CharField(max_length=8, choices=choices(Use))
    source = models.ForeignKey(Observation, models.PROTECT, null=True, related_name="+")
    outcome = models.CharField(max_length=14, choices=choices(RIGHT_OUTCOMES))
    # These decide its wording and its facts, as they do for an observation.
    language = models.CharField(max_length=35)
    country = models.CharField(max_length=2, blank=True)
    prompt = models.ForeignKey(Prompt, models.PROTECT, null=True, related_name="+", db_index=False)
    entity = models.ForeignKey(Entity, models.PROTECT, null=True, related_name="+", db_index=False)
    wave = models.PositiveSmallIntegerField()
    day = models.DateField()

    ending = models.CharField(max_length=9, choices=Ending, blank=True)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    made_at = models.DateTimeField(default=timezone.now)

    objects = KnownAnswers.as_manager()
    guards = fixed_except("ending")

    def __str__(self) -> str:
        return f"{self.get_use_display()} {self.pk}"

    def stand_in(self) -> Observation:
        """For the code that shows an answer. It is never saved, and no row has its key."""
        answer = Observation(
            pk=-self.pk,
            audit=self.audit,
            observed_at=datetime.combine(self.day, time(), UTC),
            model_label=self.source.model_label if self.source else "",
            awaits_judges=False,
            **{name: getattr(self, name) for name in ("language", "country", "prompt", "entity")},
            wave=self.wave,
        )
        own = getattr(self, "text", None)
        if text := own and (getattr(self.source, "text", None) if self.source else own):
            answer.text = ObservationText(answer.pk, text.prompt, text.answer, text.links)
        return answer


class KnownText(models.Model):
    """An item with a source has only an explanation here, which is erased with that."""

    known = models.OneToOneField(KnownAnswer, models.PROTECT, primary_key=True, related_name="text")
    prompt = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    links = models.JSONField(default=list)
    explanation = models.TextField(blank=True)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.answer


class PracticeRound(models.Model):
    audit = models.ForeignKey(Audit, models.PROTECT, related_name="practice_rounds")
    judge = models.ForeignKey(User, models.PROTECT, related_name="+")
    language = models.CharField(max_length=35)
    passed = models.BooleanField(null=True, help_text="Empty while it is under way.")
    made_at = models.DateTimeField(default=timezone.now)

    guards = (
        *fixed_except("passed"),
        Guard("UPDATE", NO_UPDATE.message, when="OLD.passed IS NOT NULL"),
    )

    def __str__(self) -> str:
        return f"{self.judge}: {self.language}"


class Trial(models.Model):
    """A known answer as handed to one judge. Its id is made as an `Item`'s is."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    known = models.ForeignKey(KnownAnswer, models.PROTECT, related_name="trials")
    judge = models.ForeignKey(User, models.PROTECT, related_name="+")
    round = models.ForeignKey(PracticeRound, models.PROTECT, null=True, related_name="trials")
    seen_before = models.BooleanField(default=False)
    leased_until = models.DateTimeField(null=True, help_text="Empty once it is done.")
    done_at = models.DateTimeField(null=True)
    outcome = models.CharField(
        max_length=14, choices=choices(Outcome), blank=True, help_text="As it was first given."
    )
    handed_back = models.CharField(max_length=10, choices=HandBack.Reason, blank=True)
    set_aside = models.BooleanField(default=False, help_text="When a real rating would have been.")

    guards = (
        Guard("UPDATE", NO_UPDATE.message, "OLD.leased_until IS NULL", mutable=("set_aside",)),
        Guard("DELETE", NO_DELETE.message, "OLD.leased_until IS NULL"),
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "known", "judge", condition=Q(round=None), name="a_gold_item_is_met_once"
            )
        ]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def is_right(self) -> bool:
        return self.outcome == self.known.outcome


class GoldRating(models.Model):
    """Kept so that its judge can read and correct it like any other."""

    trial = models.ForeignKey(Trial, models.PROTECT, related_name="ratings")
    codes = models.JSONField(help_text="By the names of a rating's fields.")
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return str(self.trial)


class TrialText(models.Model):
    """What a judge wrote with a rating or, without one, on handing the item back."""

    trial = models.ForeignKey(Trial, models.PROTECT, related_name="texts")
    rating = models.OneToOneField(GoldRating, models.PROTECT, null=True, related_name="text")
    claim = models.TextField(blank=True)
    note = models.TextField(blank=True)
    reason = models.TextField(blank=True)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.note
