from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit
from panels.core.database.guards import fixed_except
from panels.core.models import Editable, User
from panels.core.storage import stored_file
from panels.tables.source import Source

RULE = ("min_coverage", "max_wrong", "max_critical")


class Evaluation(Editable):
    """Settings or runs on one set of questions. It belongs to its audit, or else its owner."""

    class Kind(models.TextChoices):
        ANSWERS = "answers", _("Answers")
        COMPLETIONS = "completions", _("Completions")
        TREC = "trec", _("TREC runs")

    name = models.CharField(_("name"), max_length=200)
    kind = models.CharField(
        _("what is evaluated"), max_length=12, choices=Kind, default=Kind.ANSWERS
    )
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    audit = models.ForeignKey(
        Audit,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="evaluations",
        verbose_name=_("audit"),
    )
    created_at = models.DateTimeField(default=timezone.now)
    min_coverage = models.FloatField(
        _("least coverage"),
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
    )
    max_wrong = models.PositiveIntegerField(_("most wrong answers"), null=True, blank=True)
    max_critical = models.PositiveIntegerField(_("most Critical answers"), null=True, blank=True)

    blinded = True  # Private, so out of the administrators' pages. It has its own history page.
    guards = fixed_except("name", "revision", *RULE)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evaluations:report", args=[self.pk])

    @property
    def rule(self) -> dict[str, Any]:
        return {limit: getattr(self, limit) for limit in RULE}


def stored_at(_file: "ResultsFile", _name: str) -> str:
    return f"evaluations/{uuid4().hex}"


class ResultsFile(Editable):
    """A file as it was uploaded, with its checked rows. It can be withdrawn, but never changed."""

    evaluation = models.ForeignKey(Evaluation, models.PROTECT, related_name="files")
    name = models.CharField(max_length=255)
    original = models.FileField(upload_to=stored_at)
    original_name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, help_text="SHA-256 of the file.")
    layout = models.JSONField(blank=True, help_text="How its columns and values were read.")
    rows = models.FileField(upload_to=stored_at, blank=True)
    cautions = models.JSONField(default=dict, blank=True)
    is_judgments = models.BooleanField(default=False, help_text="TREC judgments, and not a run.")
    rule = models.JSONField(help_text="The evaluation's rule when the file was added.")
    added_at = models.DateTimeField(default=timezone.now)
    withdrawn = models.BooleanField(default=False)

    blinded = True
    guards = fixed_except("withdrawn", "revision")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def source(self) -> Source:
        stored = stored_file(str(self.original))
        return replace(stored, name=self.original_name, encoding=self.layout.get("encoding"))
