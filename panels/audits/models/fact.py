"""What the answers are judged against."""

from datetime import date, timedelta
from functools import cached_property
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from panels.audits.models.base import Amendable
from panels.audits.models.content import latest_fact_day
from panels.audits.models.language import require_in_scope
from panels.audits.models.subjects import Entity
from panels.method.cldr import territories

MOST_FACTS = 20_000
EARLIEST_FACT = date(1000, 1, 1)  # A year of fewer digits is a slip.
ONE_DAY = timedelta(days=1)


class Lists(models.Lookup[Any]):
    """A JSON list holds this text. Django's `contains` does not work on SQLite."""

    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        if connection.vendor == "sqlite":
            return f"%s IN (SELECT value FROM json_each({column}))", [self.rhs, *params]  # noqa: S608
        return f"jsonb_exists({column}, %s)", [*params, self.rhs]


class Facts(models.QuerySet["ReferenceFact"]):
    def standing(self) -> Self:
        """Not found to be wrong. One that has changed still stands for its own period."""
        return self.filter(superseded_by=None)

    def tied_to(self, question: str) -> Self:
        return self.filter(Lists(F("questions"), question))

    def with_periods(self) -> Self:
        """Reads `changed_on` with the rows."""
        first = Coalesce(OuterRef("series"), OuterRef("pk"), output_field=models.BigIntegerField())
        start = Coalesce(OuterRef("valid_from"), date.min, output_field=models.DateField())
        series = ReferenceFact.objects.standing().filter(Q(series=first) | Q(pk=first))
        later = series.filter(valid_from__gt=start).order_by("valid_from")
        return self.annotate(changed_on=Subquery(later.values("valid_from")[:1]))


class ReferenceFact(Amendable):
    """Something true. It holds for every answer, unless it is limited.

    A frozen row never changes. A fact that was wrong is superseded. One that changed gets a later
    row in its `series`, and ends where that begins.
    """

    statement = models.TextField(_("statement"), validators=[MaxLengthValidator(2_000)])
    source = models.CharField(_("source"), max_length=500)
    as_of = models.DateField(_("true as of"), null=True, blank=True)
    entity = models.ForeignKey(
        Entity,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="facts",
        verbose_name=_("only about"),
    )
    questions = models.JSONField(_("only for these questions"), default=list, blank=True)
    valid_from = models.DateField(_("valid from"), null=True, blank=True)
    valid_until = models.DateField(_("valid until"), null=True, blank=True)
    country = models.CharField(_("only in this country"), max_length=2, blank=True)
    language = models.CharField(_("only in this language"), max_length=35, blank=True)
    supersedes = models.OneToOneField(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="superseded_by",
        verbose_name=_("supersedes"),
    )
    series = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("first stated as"),
    )

    objects = Facts.as_manager()

    class Meta:
        verbose_name = _("reference fact")
        verbose_name_plural = _("reference facts")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.statement

    def clean(self) -> None:
        self.clean_dates()
        if self.country and self.country not in territories():
            raise ValidationError({"country": _("Give a two-letter country code, such as TR.")})
        if self.language:
            require_in_scope(self.audit, self.language)
        if self.entity_id and not self.audit.entities.filter(pk=self.entity_id).exists():
            raise ValidationError({"entity": _("Choose one of this audit's entities.")})
        self.questions = sorted(set(self.questions))
        known = self.audit.prompt_set.values_list("name", flat=True) if self.questions else ()
        if unknown := set(self.questions).difference(known):
            message = _("This audit has no question named “%(name)s”.")
            raise ValidationError({"questions": message % {"name": min(unknown)[:100]}})
        if self._state.adding and self.audit.referencefact_set.count() >= MOST_FACTS:
            raise ValidationError(_("An audit has at most %(most)s facts.") % {"most": MOST_FACTS})

    def clean_dates(self) -> None:
        if isinstance(self.as_of, date) and not EARLIEST_FACT <= self.as_of <= latest_fact_day():
            message = _("Give a day on which this was true: today or earlier, with the whole year.")
            raise ValidationError({"as_of": message})
        first, last = self.valid_from, self.valid_until
        for name, day in (("valid_from", first), ("valid_until", last)):
            if isinstance(day, date) and day < EARLIEST_FACT:
                raise ValidationError({name: _("Give the whole year.")})
        if isinstance(first, date) and isinstance(last, date) and last < first:
            raise ValidationError({"valid_until": _("The period ends before it starts.")})

    @cached_property
    def changed_on(self) -> date | None:
        """The first day of the next row in its series."""
        stored = ReferenceFact.objects.with_periods().filter(pk=self.pk).first()
        return stored.changed_on if stored else None

    @property
    def last_day(self) -> date | None:
        ends = (self.valid_until, self.changed_on and self.changed_on - ONE_DAY)
        return min(filter(None, ends), default=None)

    def is_valid_on(self, day: date) -> bool:
        return (self.valid_from or day) <= day <= (self.last_day or day)

    @property
    def scope(self) -> tuple[object, ...]:
        """Which answers it is for, apart from their date."""
        return self.entity_id, tuple(self.questions), self.country, self.language
