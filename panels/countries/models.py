from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models import DesignRecord
from panels.core.codes import choices
from panels.method.vocabulary import Eligibility, Frequency


class Country(DesignRecord):
    """A territory in the audit's Country Eligibility Registry."""

    code = models.CharField(_("country"), max_length=2)
    status = models.CharField(
        _("status"), max_length=4, choices=choices(Eligibility), default=Eligibility.UNKNOWN.value
    )
    population = models.PositiveBigIntegerField(_("eligible population"))
    frequency = models.CharField(
        _("frequency class"), max_length=4, choices=choices(Frequency), default=Frequency.ONCE.value
    )

    rule = "N08"

    class Meta:
        verbose_name = _("country")
        ordering = ["code"]
        constraints = [models.UniqueConstraint("audit", "code", name="a_country_is_listed_once")]

    def __str__(self) -> str:
        return self.code


class Cell(DesignRecord):
    """The people of one country whose primary language is this one."""

    country = models.CharField(_("country"), max_length=2)
    language = models.CharField(_("language"), max_length=35)
    population = models.PositiveBigIntegerField(_("population"))

    class Meta:
        verbose_name = _("frame cell")
        ordering = ["country", "language"]
        constraints = [
            models.UniqueConstraint("audit", "country", "language", name="a_cell_is_listed_once")
        ]

    def __str__(self) -> str:
        return f"{self.country} × {self.language}"
