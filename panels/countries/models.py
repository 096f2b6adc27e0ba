from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models import DesignRecord
from panels.audits.models.language import require_in_scope
from panels.core.codes import choices
from panels.core.names import country_name, pair_name
from panels.method.vocabulary import ELIGIBLE, Eligibility, Frequency

MOST_PEOPLE = 10**10


class Country(DesignRecord):
    """A territory in the audit's Country Eligibility Registry."""

    code = models.CharField(_("country"), max_length=2)
    status = models.CharField(
        _("status"), max_length=4, choices=choices(Eligibility), default=Eligibility.UNKNOWN.value
    )
    population = models.PositiveBigIntegerField(
        _("eligible population"), validators=[MaxValueValidator(MOST_PEOPLE)]
    )
    source = models.CharField(_("source of the population"), max_length=300, blank=True)
    # While a share applies, the whole population is kept, so that a share never applies twice.
    residents = models.PositiveBigIntegerField(_("whole population"), null=True, blank=True)
    share = models.FloatField(_("eligible share"), null=True, blank=True)
    share_source = models.CharField(_("source of the share"), max_length=300, blank=True)
    frequency = models.CharField(
        _("frequency class"), max_length=4, choices=choices(Frequency), default=Frequency.ONCE.value
    )

    rule = "N08"

    class Meta:
        verbose_name = _("country")
        verbose_name_plural = _("countries")
        ordering = ["code"]
        constraints = [models.UniqueConstraint("audit", "code", name="a_country_is_listed_once")]

    def __str__(self) -> str:
        return country_name(self.code)

    def clean(self) -> None:
        if self.eligible and self.frequency == Frequency.OUTSIDE_REACH:
            message = _("An eligible country is observed at least once a cycle (CH07-N06).")
            raise ValidationError({"frequency": message})

    @property
    def eligible(self) -> bool:
        return self.status in ELIGIBLE

    def set_status(self, status: str) -> None:
        self.status = status
        if self.eligible and self.frequency == Frequency.OUTSIDE_REACH:
            self.frequency = Frequency.ONCE.value

    def set_eligible_population(self, people: int, source: str) -> None:
        self.set_share(None, "")
        self.set_whole_population(people, source)

    def set_whole_population(self, people: int, source: str) -> None:
        self.population, self.residents, self.source = people, None, source
        self.set_share(self.share, self.share_source)

    def set_share(self, share: float | None, source: str) -> None:
        whole = self.population if self.residents is None else self.residents
        self.share, self.share_source = share, source
        self.residents = None if share is None else whole
        self.population = whole if share is None else round(whole * share)


class Cell(DesignRecord):
    """The people of one country whose primary language is this one."""

    country = models.CharField(_("country"), max_length=2)
    language = models.CharField(_("language"), max_length=35)
    population = models.PositiveBigIntegerField(
        _("population"), validators=[MaxValueValidator(MOST_PEOPLE)]
    )

    class Meta:
        verbose_name = _("frame cell")
        verbose_name_plural = _("frame cells")
        ordering = ["country", "language"]
        constraints = [
            models.UniqueConstraint("audit", "country", "language", name="a_cell_is_listed_once")
        ]

    def __str__(self) -> str:
        return pair_name(self.country, self.language)

    def clean(self) -> None:
        if not self.audit.country_set.filter(code=self.country).exists():
            raise ValidationError({"country": _("This country is not in the registry.")})
        require_in_scope(self.audit, self.language)
