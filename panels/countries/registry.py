"""The Country Eligibility Registry."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.design import drafts
from panels.audits.models import Audit
from panels.core import editing
from panels.core.models import User
from panels.countries.models import Country
from panels.method import study
from panels.method.cldr import territories
from panels.method.vocabulary import Eligibility, Frequency

CLDR = "Unicode CLDR"


@transaction.atomic
def fill_registry(audit: Audit, *, actor: User | None) -> None:
    """Part of creating an audit: every territory, with access unknown."""
    policies.lock_draft(audit, rule=Country.rule)
    missing = [country for country in all_territories(audit).values() if country.pk is None]
    editing.create_all(missing, actor=actor)


def all_territories(audit: Audit) -> dict[str, Country]:
    """By code. Those that the registry lacks are new records, with CLDR's population."""
    listed = {country.code: country for country in audit.country_set.all()}
    return {
        code: listed.get(code)
        or Country(audit=audit, code=code, population=territory.population, source=CLDR)
        for code, territory in territories().items()
    }


def study_countries(audit: Audit) -> dict[str, study.Country]:
    rows = audit.country_set.values_list("code", "status", "population", "frequency")
    return {
        code: study.Country(Eligibility(status), population, Frequency(frequency))
        for code, status, population, frequency in rows
    }


def save_country(country: Country, *, actor: User) -> None:
    with drafts.designing(country.audit, "country", actor=actor, rule=Country.rule):
        stored = Country.objects.get(pk=country.pk)
        if country.population != stored.population:
            named = country.source if country.source != stored.source else ""
            country.set_eligible_population(country.population, named or _("Entered by hand"))
        editing.save(country, actor=actor)


def edit_countries(
    audit: Audit, countries: Sequence[Country], changes: dict[str, Any], *, actor: User
) -> None:
    """Give each a `status` or a `frequency`, or with `whole_population` drop its eligible share."""
    with drafts.designing(audit, "country", actor=actor, rule=Country.rule):
        drafts.require_selection(countries, changes)
        for country in countries:
            country.set_status(changes.get("status", country.status))
            country.frequency = changes.get("frequency", country.frequency)
            if changes.get("whole_population"):
                country.set_share(None, "")
        drafts.store_all(countries, actor=actor)
