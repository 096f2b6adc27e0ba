import math
import secrets
from collections.abc import Collection
from dataclasses import fields
from functools import cached_property
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from panels.audits.criteria.rubric import Rubric, cleaned
from panels.audits.guards import MESSAGE
from panels.audits.study_source import StudySource
from panels.core import ledger
from panels.core.codes import choices
from panels.core.database.guards import APPEND_ONLY, NO_DELETE, Guard
from panels.core.models import Editable, Ledger, LedgerEntry, User
from panels.method.study import Header, Thresholds
from panels.method.vocabulary import FrameSource, Method, StudyKind
from panels.tables import limits

DEFAULTS = Thresholds()
SEEDS = 2**31
MOST_REPEATS = 100


def finite(value: float) -> None:
    # NaN is neither below a minimum nor above a maximum.
    if not math.isfinite(value):
        raise ValidationError(_("Enter a number."))


def between(least: float, most: float) -> list[Any]:
    return [finite, MinValueValidator(least), MaxValueValidator(most)]


SHARE = between(0, 1)
SAMPLE_SIZE = between(1, limits.ROWS)


def new_seed() -> int:
    return secrets.randbelow(SEEDS)


def new_code_name() -> str:
    return secrets.token_hex(3).upper()


class Audit(Editable):
    """A population audit has one entity and one product. A question audit lists several."""

    class Kind(models.TextChoices):
        LIVE = "live", _("Live audit")
        REHEARSAL = "rehearsal", _("Rehearsal")
        LOADED = "loaded", _("Loaded study")

    slug = models.SlugField(_("name in addresses"), unique=True, max_length=80)
    code_name = models.CharField(_("code name"), max_length=12, default=new_code_name)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.LIVE)
    study_kind = models.CharField(
        _("kind of audit"),
        max_length=10,
        choices=choices(StudyKind),
        default=StudyKind.POPULATION.value,
    )
    ledger = models.OneToOneField(Ledger, models.PROTECT)
    previous = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    cycle = models.PositiveSmallIntegerField(_("cycle"), default=1)
    frozen_at = models.DateTimeField(_("frozen at"), null=True, blank=True)
    # Set by the freeze, or by the study that was loaded. A draft's says nothing.
    method_version = models.PositiveSmallIntegerField(default=1, editable=False)
    registration_public = models.BooleanField(_("registration is public"), default=False)

    name = models.CharField(_("name of the audit"), max_length=200)
    entity = models.CharField(_("entity"), max_length=200)
    product = models.CharField(_("AI product"), max_length=200)
    masked_names = models.TextField(
        _("further names to hide from judges"), blank=True, validators=[MaxLengthValidator(2_000)]
    )
    surface = models.CharField(_("surface"), max_length=200, blank=True)
    plan = models.CharField(_("plan"), max_length=200, blank=True)
    owner = models.CharField(_("accountable owner"), max_length=200, blank=True)
    synthetic = models.BooleanField(_("the data is synthetic"), default=False)

    new_chat = models.BooleanField(_("in a new chat"), default=True)
    signed_in = models.BooleanField(_("signed in"), default=False)
    memory = models.BooleanField(_("with memory on"), default=False)
    web_search = models.BooleanField(_("with web search on"), default=False)

    seed = models.PositiveIntegerField(
        _("seed of the draw"), default=new_seed, validators=[MaxValueValidator(SEEDS - 1)]
    )
    people_per_wave = models.PositiveIntegerField(
        _("people in each wave's Population Panel"), default=1000, validators=between(1, 100_000)
    )
    fairness_target = models.PositiveIntegerField(
        _("respondents to top a language up to"), default=200, validators=between(0, 100_000)
    )
    expected_response = models.FloatField(
        _("expected response rate"), default=1, validators=between(0.05, 1)
    )
    reserves = models.PositiveSmallIntegerField(
        _("reserves for each slot"), default=2, validators=between(0, 20)
    )
    prompts_per_person = models.PositiveSmallIntegerField(
        _("prompts that each person asks"), null=True, blank=True, validators=between(1, 100)
    )
    repeats = models.PositiveSmallIntegerField(
        _("times that each question is asked"), default=1, validators=between(1, MOST_REPEATS)
    )
    frame_source = models.CharField(
        _("frame"), max_length=10, choices=choices(FrameSource), default=FrameSource.CLDR.value
    )
    method = models.CharField(
        _("method"), max_length=10, choices=choices(Method), default=Method.SEPARATE.value
    )

    exploratory = models.FloatField(
        _("effective n for an exploratory score"),
        default=DEFAULTS.exploratory,
        validators=SAMPLE_SIZE,
    )
    estimate = models.FloatField(
        _("effective n for an estimate"), default=DEFAULTS.estimate, validators=SAMPLE_SIZE
    )
    candidate = models.FloatField(
        _("effective n for an estimation candidate"),
        default=DEFAULTS.candidate,
        validators=SAMPLE_SIZE,
    )
    max_unknown = models.FloatField(
        _("widest unknown range"), default=DEFAULTS.max_unknown, validators=SHARE
    )
    min_cover = models.FloatField(_("least cover"), default=DEFAULTS.min_cover, validators=SHARE)

    judging_guide = models.TextField(
        _("judging guide"), blank=True, validators=[MaxLengthValidator(20_000)]
    )
    criteria = models.JSONField(_("criteria"), default=list, blank=True)
    double_rated_share = models.FloatField(
        _("share rated twice under a sampled plan"), default=0.2, validators=between(0.01, 1)
    )
    assisted = models.BooleanField(
        _("a model labels every answer, and people check a sample"), default=False
    )
    label_model = models.CharField(_("model whose labels are imported"), max_length=200, blank=True)
    label_instructions = models.TextField(
        _("the model’s instructions"), blank=True, validators=[MaxLengthValidator(20_000)]
    )

    guards = (
        NO_DELETE,
        Guard(
            "UPDATE",
            MESSAGE,
            when="OLD.frozen_at IS NOT NULL",
            mutable=("registration_public", "revision"),
        ),
    )

    class Meta:
        verbose_name = _("audit")
        verbose_name_plural = _("audits")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lifecycle:home", args=[self.slug])

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        listed = ("entity", "product") if self.is_question_audit else ()
        super().clean_fields({*(exclude or ()), *listed})

    def clean(self) -> None:
        if not self.has_own_records:
            return  # its thresholds are what the study had
        self.criteria = cleaned(self.criteria)
        if self.is_question_audit and (self.entity or self.product):
            raise ValidationError(_("A question audit lists its products and entities one by one."))
        if self.repeats != 1 and not self.is_question_audit:
            raise ValidationError({"repeats": _("Only a question audit has repeats.")})
        if self.exploratory < 2:
            raise ValidationError({"exploratory": _("A score needs at least 2 people.")})
        message = _("The thresholds must rise: exploratory, then estimate, then candidate.")
        if self.estimate < self.exploratory:
            raise ValidationError({"estimate": message})
        if self.candidate < self.estimate:
            raise ValidationError({"candidate": message})

    @property
    def frozen(self) -> bool:
        return self.frozen_at is not None

    @property
    def is_question_audit(self) -> bool:
        return self.study_kind == StudyKind.QUESTIONS

    @property
    def rubric(self) -> Rubric:
        return Rubric.of(self.criteria)

    @property
    def study_source(self) -> StudySource:
        source: type[StudySource] = import_string(settings.STUDY_SOURCES[self.kind])
        return source(self)

    @property
    def has_own_records(self) -> bool:
        return self.study_source.has_own_records

    @property
    def is_draft(self) -> bool:
        """Its design can still be edited, and it has no study yet."""
        return not self.frozen and self.has_own_records

    @property
    def header(self) -> Header:
        return Header(
            name=self.name,
            entity=self.entity,
            product=self.product,
            owner=self.owner,
            surface=self.surface,
            synthetic=self.synthetic,
            frame_source=FrameSource(self.frame_source),
            method=Method(self.method),
            thresholds=Thresholds(**{f.name: getattr(self, f.name) for f in fields(Thresholds)}),
            method_version=self.method_version,
            study_kind=StudyKind(self.study_kind),
            repeats=self.repeats,
        )

    @cached_property
    def loaded_study(self) -> Any:
        """Of an audit that was loaded from files: the latest, since a correction adds one."""
        return self.loaded_studies.latest("pk")

    def log(self, kind: str, /, *, actor: User | None, **details: Any) -> LedgerEntry:
        """Record an event, last in its transaction. This is also what makes the figures stale.

        Details are ids, codes and digests: nothing that can be erased, and no outcome.
        """
        return ledger.append(self.ledger_id, kind, actor, details)


class DesignVersion(models.Model):
    """The whole design in canonical form: version 1 is the freeze, each later one an amendment."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    audit = models.ForeignKey(Audit, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    design = models.JSONField()
    digest = models.CharField(max_length=64)
    format = models.PositiveSmallIntegerField(default=1)
    secret = models.CharField(
        max_length=64, default="", help_text="Its texts' salts follow from it."
    )
    reason = models.TextField(blank=True)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("audit", "number", name="one_version_of_a_number")]

    def __str__(self) -> str:
        return f"v{self.number}"
