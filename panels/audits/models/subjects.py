"""Whom a question audit asks, and about whom."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_domain_name
from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models.audit import Audit, between
from panels.audits.models.base import FromWave

MOST_LISTED = 100
LONGEST_LISTED = 200
AROUND_A_DOMAIN = re.compile(r"^(?:https?://)?(?:www\.)?|[/?#].*", re.DOTALL)


class Product(FromWave):
    """An assistant on one surface. An app and its API are two products."""

    class Arrival(models.TextChoices):
        CONNECTION = "connection", _("Collected through its API")
        AUDITORS = "auditors", _("Asked by auditors in the browser")
        IMPORT = "import", _("Imported from a table")

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="products")
    name = models.CharField(_("name"), max_length=200)
    surface = models.CharField(_("surface"), max_length=200, blank=True)
    masked_names = models.TextField(
        _("further names to hide from judges"), blank=True, validators=[MaxLengthValidator(2_000)]
    )
    arrival = models.CharField(
        _("how its answers arrive"), max_length=10, choices=Arrival, default=Arrival.IMPORT
    )

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "audit",
                "name",
                name="one_product_of_a_name",
                violation_error_message=_("Another product has this name."),
            )
        ]

    def __str__(self) -> str:
        return self.name


class Entity(FromWave):
    class Role(models.TextChoices):
        CLIENT = "client", _("The client")
        RIVAL = "rival", _("A rival")
        TOPIC = "topic", _("A topic")

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="entities")
    name = models.CharField(_("name"), max_length=200)
    role = models.CharField(_("role"), max_length=6, choices=Role, default=Role.CLIENT)
    aliases = models.JSONField(_("other names"), default=list, blank=True)
    domains = models.JSONField(_("its own domains"), default=list, blank=True)
    check_weight = models.FloatField(
        _("weight in the draw of checks"), default=1, validators=between(0.01, 100)
    )

    class Meta:
        verbose_name = _("entity")
        verbose_name_plural = _("entities")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "audit",
                "name",
                name="one_entity_of_a_name",
                violation_error_message=_("Another entity has this name."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.aliases = _listed(self.aliases, "aliases")
        domains = (AROUND_A_DOMAIN.sub("", one.lower()) for one in _listed(self.domains, "domains"))
        self.domains = list(dict.fromkeys(domains))
        for domain in self.domains:
            try:
                validate_domain_name(domain)
            except ValidationError:
                message = _("“%(domain)s” is not a domain. Write one such as example.com.")
                raise ValidationError({"domains": message % {"domain": domain[:60]}}) from None


def _listed(values: Any, field: str) -> list[str]:
    if (
        not isinstance(values, list)
        or len(values) > MOST_LISTED
        or not all(isinstance(one, str) and len(one) <= LONGEST_LISTED for one in values)
    ):
        message = _("List at most %(most)s, each of at most %(longest)s characters.")
        raise ValidationError({field: message % {"most": MOST_LISTED, "longest": LONGEST_LISTED}})
    return list(dict.fromkeys(one.strip() for one in values if one.strip()))
