"""What people ask, and about whom."""

from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models.audit import Audit, between
from panels.audits.models.base import DesignRecord, FromWave
from panels.audits.models.language import require_in_scope
from panels.audits.models.subjects import Entity
from panels.core.names import language_name, scripts

PLACEHOLDER = "{entity}"
LAST_POSITION = 10_000
LONGEST_NAME = 100
LONGEST_WORDING = 5_000


def latest_fact_day() -> date:
    """It may be tomorrow already where the lead is."""
    return timezone.localdate() + timedelta(days=1)


class Prompt(FromWave):
    """One question. In a population audit, each person asks those that are `asked`, in order.

    A question audit asks it about each entity, unless it is open or is for one entity.
    """

    name = models.CharField(_("short name"), max_length=LONGEST_NAME)
    position = models.PositiveSmallIntegerField(
        _("position"), default=1, validators=between(1, LAST_POSITION)
    )
    asked = models.BooleanField(_("each person asks it"), default=True)
    topic = models.CharField(_("topic"), max_length=LONGEST_NAME, blank=True)
    entity = models.ForeignKey(
        Entity,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="questions",
        verbose_name=_("only about"),
    )
    is_open = models.BooleanField(_("open question"), default=False)

    class Meta:
        verbose_name = _("prompt")
        verbose_name_plural = _("prompts")
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(
                "audit",
                "name",
                name="one_prompt_of_a_name",
                violation_error_message=_("Another prompt has this name."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def next_position(audit: Audit) -> int:
        last: int = audit.prompt_set.aggregate(last=models.Max("position", default=0))["last"]
        return min(last + 1, LAST_POSITION)

    @property
    def wordings(self) -> dict[str, str]:
        """By language, as designed: without amendments."""
        return {text.language: text.text for text in self.texts.all() if not text.amendment_id}


class PromptText(FromWave):
    """A prompt's wording in one language. Of those in force in a wave, the newest holds."""

    prompt = models.ForeignKey(
        Prompt, models.CASCADE, related_name="texts", verbose_name=_("prompt")
    )
    language = models.CharField(_("language"), max_length=35)
    text = models.TextField(_("wording"), validators=[MaxLengthValidator(LONGEST_WORDING)])
    drafted_by = models.CharField(_("drafted by the model"), max_length=200, blank=True)

    class Meta:
        verbose_name = _("prompt wording")
        verbose_name_plural = _("prompt wordings")
        constraints = [
            models.UniqueConstraint(
                "prompt",
                "language",
                condition=models.Q(amendment=None),
                name="one_wording_in_a_language",
            )
        ]

    def __str__(self) -> str:
        return f"{self.prompt} ({language_name(self.language)})"

    def clean(self) -> None:
        require_in_scope(self.audit, self.language)


class EntityName(DesignRecord):
    class Kind(models.TextChoices):
        OFFICIAL = "official", _("Official name")
        TRANSLITERATED = "transliterated", _("Transliteration")
        COMMON = "common", _("What people call it")

    name = models.CharField(_("name"), max_length=200)
    script = models.CharField(_("script"), max_length=4)
    kind = models.CharField(_("kind"), max_length=15, choices=Kind, default=Kind.OFFICIAL)

    class Meta:
        verbose_name = _("name of the entity")
        verbose_name_plural = _("names of the entity")
        ordering = ["script", "name"]
        constraints = [
            models.UniqueConstraint(
                "audit",
                "name",
                "script",
                name="a_name_is_listed_once",
                violation_error_message=_("This name is listed already."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.script and self.script not in scripts():
            raise ValidationError({"script": _("Give an ISO 15924 code, such as Latn or Arab.")})
