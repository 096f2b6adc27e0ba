import langcodes
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models.audit import MOST_REPEATS, Audit, between
from panels.audits.models.base import FromWave
from panels.core.codes import choices, meaning
from panels.core.names import language_name, script_name
from panels.method.cldr import script_of, territories
from panels.method.names import text_direction
from panels.method.vocabulary import MAIN, LanguageSet, Support


class Language(FromWave):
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
    judging_guide = models.TextField(
        _("judging guide"), blank=True, validators=[MaxLengthValidator(20_000)]
    )
    instructions = models.TextField(
        _("instructions for participants"), blank=True, validators=[MaxLengthValidator(10_000)]
    )
    consent = models.TextField(
        _("consent text"), blank=True, validators=[MaxLengthValidator(10_000)]
    )

    # Of a question audit. Without `repeats` of its own, a language has the audit's.
    country = models.CharField(_("asked from"), max_length=2, blank=True)
    repeats = models.PositiveSmallIntegerField(
        _("times that each question is asked"),
        null=True,
        blank=True,
        validators=between(1, MOST_REPEATS),
    )
    judged = models.BooleanField(_("a judge reads it"), default=True)

    rule = "N16"

    class Meta:
        verbose_name = _("language")
        verbose_name_plural = _("languages")
        ordering = ["tag"]
        constraints = [models.UniqueConstraint("audit", "tag", name="a_language_is_listed_once")]

    def __str__(self) -> str:
        return language_name(self.tag)

    def clean(self) -> None:
        if not isinstance(self.sets, list) or any(s not in list(LanguageSet) for s in self.sets):
            message = _("Choose among %(codes)s.") % {"codes": ", ".join(LanguageSet)}
            raise ValidationError({"sets": message})
        self.sets = sorted(set(self.sets))
        if (self.country or self.repeats or not self.judged) and not self.audit.is_question_audit:
            raise ValidationError(
                _("Only in a question audit has a language a country, repeats or labels alone.")
            )
        if self.country and self.country not in territories():
            raise ValidationError({"country": _("Give a two-letter country code, such as TR.")})

    @property
    def main(self) -> bool:
        return self.support in MAIN

    @property
    def script(self) -> str:
        return script_of(self.tag)

    @property
    def script_name(self) -> str:
        return script_name(self.script)

    @property
    def direction(self) -> str:
        return text_direction(self.tag)

    @property
    def set_names(self) -> list[str]:
        return [str(meaning(LanguageSet(code))) for code in self.sets]


def tag_country(tag: str) -> str:
    """The country that a tag names, if any: es-419 names a region."""
    territory = langcodes.get(tag).territory or ""
    return territory if territory in territories() else ""


def require_in_scope(audit: Audit, *tags: str) -> None:
    if unknown := set(tags).difference(audit.language_set.values_list("tag", flat=True)):
        message = _("“%(tag)s” is not in the language registry.") % {"tag": min(unknown)[:35]}
        raise ValidationError({"language": message})
