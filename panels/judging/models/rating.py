from typing import TYPE_CHECKING, Self
from uuid import uuid4

from django.db import models
from django.db.models import Exists, F, OuterRef, Prefetch, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, ReferenceFact
from panels.core.codes import choices
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.judge_names import name_keys
from panels.judging.models.rulings import Reopening
from panels.judging.verdicts import Mark, Stage
from panels.method.vocabulary import Drift, ErrorKind, Outcome

if TYPE_CHECKING:
    from panels.judging.models.known_answers import Trial

# A ruling on an appeal is no stage on the way to a verdict, and no file can bring one.
RULING = "ruling"
STAGES = [*choices(Stage), (RULING, _("Ruling on a dispute"))]


class Item(models.Model):
    """One answer as handed to one judge. Its random id is all that the judge knows it by."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    observation = models.ForeignKey(Observation, models.PROTECT, related_name="items")
    judge = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    leased_until = models.DateTimeField(null=True, help_text="Empty once it is rated.")
    appeal = models.ForeignKey(
        "judging.Appeal", models.PROTECT, null=True, related_name="items", db_index=False
    )
    # Set where this only stands in for a practice or gold item, and is never saved.
    trial: "Trial | None" = None

    class Meta:
        indexes = [
            models.Index(
                "judge", "leased_until", condition=Q(leased_until__isnull=False), name="leases"
            ),
            models.Index("appeal", condition=Q(appeal__isnull=False), name="items_of_appeal"),
        ]

    def __str__(self) -> str:
        return str(self.id)


class Ratings(models.QuerySet["Rating"]):
    def in_force(self) -> Self:
        """Made since their answer last went back to judging, and not set aside."""
        later = Reopening.objects.filter(
            observation=OuterRef("observation"), last_rating__gte=OuterRef("pk")
        )
        return self.filter(~Exists(later), recusal=None).exclude(stage=RULING)

    def rulings(self) -> Self:
        """What appeals rest on. None of them is in force for a verdict."""
        return self.filter(stage=RULING, replaced_by=None, recusal=None)

    def standing(self) -> Self:
        """What verdicts rest on: in force and not corrected, oldest first."""
        return self.in_force().filter(replaced_by=None).order_by("pk")

    def independent(self) -> Self:
        """What agreement rests on: first ratings as they were first made."""
        return self.in_force().filter(stage=Stage.FIRST, replaces=None)

    def agreed(self) -> Self:
        """The two halves of each consensus that holds."""
        halves = Rating.objects.standing().filter(stage=Stage.CONSENSUS)
        same = halves.filter(
            **{name: OuterRef(name) for name in ("observation", "outcome", "failed")}
        )
        other = same.exclude(pk=OuterRef("pk"))
        return self.standing().filter(Exists(other), stage=Stage.CONSENSUS)

    def carrying(self) -> Self:
        """Those that their answer's verdict was merged from. A consensus gives up all others."""
        agreed = Exists(Rating.objects.agreed().filter(observation=OuterRef("observation")))
        half = Q(stage=Stage.CONSENSUS)
        with_verdict = self.standing().filter(outcome=F("observation__outcome"))
        return with_verdict.filter((half & Q(agreed)) | (~half & Q(~agreed)))

    def by(self, judge: User) -> Self:
        """Made here by the judge, or imported under their name."""
        return self.filter(Q(judge=judge) | Q(judge_key__in=name_keys(judge)))


class Rating(models.Model):
    """One judge's view of one answer. A correction is a new row that `replaces` the old."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="ratings", db_index=False)
    observation = models.ForeignKey(Observation, models.PROTECT, related_name="ratings")
    judge = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    judge_label = models.CharField(max_length=100, help_text="The judge's name in a study.")
    judge_key = models.TextField(blank=True, help_text="The folded name of an imported judge.")
    item = models.ForeignKey(
        Item, models.PROTECT, null=True, related_name="ratings", db_index=False
    )
    imported = models.BooleanField(default=False)
    stage = models.CharField(max_length=9, choices=STAGES, default=Stage.FIRST.value)
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="replaced_by")

    outcome = models.CharField(max_length=14, choices=choices(Outcome))
    error = models.CharField(_("main error"), max_length=14, choices=choices(ErrorKind), blank=True)
    other_errors = models.JSONField(default=list)
    fact = models.ForeignKey(
        ReferenceFact, models.PROTECT, null=True, related_name="ratings", db_index=False
    )
    drift = models.CharField(max_length=27, choices=choices(Drift))
    levels = models.TextField(blank=True, help_text="On the audit's criteria, as JSON.")
    failed = models.TextField(blank=True, help_text="Whether each of those levels fails, as JSON.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of the text, if any, salted.")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(
        covers=(
            *("observation", "judge", "judge_label", "judge_key", "stage", "replaces"),
            *("outcome", "error", "drift", "fact"),
        ),
        later=("levels", "failed"),
    )

    objects = Ratings.as_manager()
    guards = APPEND_ONLY

    class Meta:
        indexes = [
            models.Index("audit", "id", name="ratings_in_order"),
            models.Index("judge", "id", condition=Q(judge__isnull=False), name="ratings_of_judge"),
            models.Index("item", condition=Q(item__isnull=False), name="ratings_of_item"),
            models.Index(
                "fact", "observation", condition=Q(fact__isnull=False), name="ratings_of_fact"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.judge_label}: {self.outcome}"

    @property
    def words(self) -> "RatingText":
        """Empty where the judge wrote nothing, or it was erased."""
        return (getattr(self, "text", None) if self.digest else None) or RatingText()

    @property
    def mark(self) -> Mark:
        return Mark(self.outcome, self.error, self.drift, self.stage, self.levels, self.failed)

    def is_by(self, judge: User) -> bool:
        return self.judge_key in name_keys(judge) if self.imported else self.judge_id == judge.pk


def with_standing(observations: models.QuerySet[Observation]) -> models.QuerySet[Observation]:
    """Makes `observation.ratings.all()` the standing ratings only."""
    return observations.prefetch_related(Prefetch("ratings", Rating.objects.standing()))


class Recusal(models.Model):
    """A rating was set aside, because a judge with a part in it was found unfit."""

    rating = models.OneToOneField(Rating, models.PROTECT, primary_key=True, related_name="recusal")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("rating",))

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return str(self.rating)


class RatingText(models.Model):
    """What an erasure removes, since it may quote the answer."""

    rating = models.OneToOneField(Rating, models.PROTECT, primary_key=True, related_name="text")
    claim = models.TextField(blank=True)
    note = models.TextField(blank=True)
    reason = models.TextField(blank=True, help_text="For a correction or a consensus.")
    salt = models.CharField(max_length=32)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.claim
