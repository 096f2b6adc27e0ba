from django.core.validators import MaxLengthValidator, MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models.base import DesignRecord
from panels.core.codes import choices
from panels.method.vocabulary import Support


class Language(DesignRecord):
    """A language in scope. Its script is part of the tag."""

    class JudgingPlan(models.TextChoices):
        DOUBLE = "double", _("Two judges for each answer")
        SAMPLED = "sampled", _("One judge; a random share and every Critical rated twice")
        SINGLE = "single", _("One judge alone")

    tag = models.CharField(_("language"), max_length=35)
    support = models.CharField(
        _("support"), max_length=4, choices=choices(Support), default=Support.OFFICIAL.value
    )
    sets = models.JSONField(_("sets"), default=list, blank=True)
    reason = models.CharField(_("why it is in scope"), max_length=500, blank=True)
    domain = models.CharField(_("domain"), max_length=200, blank=True)
    fairness_target = models.PositiveIntegerField(
        _("respondents to top it up to"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(100_000)],
    )
    judging_plan = models.CharField(
        _("judging plan"), max_length=10, choices=JudgingPlan, default=JudgingPlan.DOUBLE
    )
    instructions = models.TextField(
        _("instructions for participants"), blank=True, validators=[MaxLengthValidator(10_000)]
    )
    consent = models.TextField(
        _("consent text"), blank=True, validators=[MaxLengthValidator(10_000)]
    )

    rule = "N16"

    class Meta:
        verbose_name = _("language")
        ordering = ["tag"]
        constraints = [models.UniqueConstraint("audit", "tag", name="a_language_is_listed_once")]

    def __str__(self) -> str:
        return self.tag
