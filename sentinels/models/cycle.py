from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Amendable, DesignRecord, Language
from panels.audits.models.audit import between
from panels.core.codes import choices
from panels.core.names import country_name
from panels.countries.models import Country
from panels.method.vocabulary import Frequency, PriorityFactor


def equal_weights() -> dict[str, float]:
    return {factor.value: 1 for factor in PriorityFactor}


def validate_factors(value: Any) -> None:
    if not isinstance(value, dict) or not all(
        name in set(PriorityFactor) and type(number) in (int, float) and 0 <= number <= 1
        for name, number in value.items()
    ):
        raise ValidationError(
            _("Give a number from 0 to 1 for any of these: %(factors)s."),
            params={"factors": ", ".join(PriorityFactor)},
        )


class Cycle(DesignRecord):
    """How the Country Sentinel Panel is spread over the waves."""

    period = models.PositiveSmallIntegerField(
        _("waves from one periodic visit to the next"), default=2, validators=between(1, 100)
    )
    people_per_visit = models.PositiveSmallIntegerField(
        _("people in a visit"), default=1, validators=between(1, 100)
    )
    people_per_incident_visit = models.PositiveSmallIntegerField(
        _("people in a visit under incident monitoring"), default=3, validators=between(2, 200)
    )
    fallback_language = models.CharField(_("fallback language"), max_length=35, blank=True)
    priority_weights = models.JSONField(
        _("weights of the priority factors"),
        default=equal_weights,
        blank=True,
        validators=[validate_factors],
    )

    class Meta:
        verbose_name = _("sentinel cycle")
        verbose_name_plural = _("sentinel cycles")
        default_related_name = "sentinel_cycles"
        constraints = [models.UniqueConstraint("audit", name="one_cycle_in_an_audit")]

    def __str__(self) -> str:
        return gettext("Sentinel cycle")

    def clean(self) -> None:
        if self.people_per_incident_visit <= self.people_per_visit:
            message = _("Incident monitoring needs more people than an ordinary visit.")
            raise ValidationError({"people_per_incident_visit": message})
        in_scope = Language.objects.filter(audit=self.audit, tag=self.fallback_language)
        if self.fallback_language and not in_scope.exists():
            raise ValidationError({"fallback_language": _("Choose a language in scope.")})


class Priority(DesignRecord):
    """What makes one country's visit more urgent (§11)."""

    country = models.CharField(_("country"), max_length=2)
    factors = models.JSONField(
        _("factors"), default=dict, blank=True, validators=[validate_factors]
    )

    class Meta:
        verbose_name = _("priority")
        verbose_name_plural = _("priorities")
        ordering = ["country"]
        constraints = [models.UniqueConstraint("audit", "country", name="one_priority_a_country")]

    def __str__(self) -> str:
        return country_name(self.country)

    def clean(self) -> None:
        if not Country.objects.filter(audit=self.audit, code=self.country).exists():
            raise ValidationError({"country": _("Choose a country in the registry.")})


class FrequencyRaise(Amendable):
    """A higher frequency class for a country, from a wave that was not open yet."""

    country = models.CharField(_("country"), max_length=2)
    frequency = models.CharField(_("frequency class"), max_length=4, choices=choices(Frequency))
    from_wave = models.PositiveSmallIntegerField(_("from wave"))

    class Meta:
        verbose_name = _("raised frequency class")
        verbose_name_plural = _("raised frequency classes")

    def __str__(self) -> str:
        return f"{country_name(self.country)}: {self.get_frequency_display()}"
