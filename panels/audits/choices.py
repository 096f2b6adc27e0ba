"""An audit's countries and languages as a form's choices, in the reader's alphabet."""

from panels.audits.models import Audit
from panels.core.names import country_name, language_name, named_choices
from panels.method.vocabulary import ELIGIBLE


def country_choices(audit: Audit, *, eligible: bool = False) -> list[tuple[str, str]]:
    countries = audit.country_set.filter(status__in=ELIGIBLE) if eligible else audit.country_set
    return named_choices(countries.values_list("code", flat=True), country_name)


def language_choices(audit: Audit) -> list[tuple[str, str]]:
    return named_choices(audit.language_set.values_list("tag", flat=True), language_name)
