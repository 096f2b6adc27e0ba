"""The records of a design, as amended, for another audit's draft."""

from collections.abc import Iterable
from copy import copy
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from panels.audits.design.versions import design_models
from panels.audits.facts.actions import copies_of
from panels.audits.models import Amendable, Audit, FromWave, Wave
from panels.core import editing
from panels.core.models import Editable, User
from panels.countries.models import Country
from panels.method.vocabulary import Frequency
from sentinels.alarms.monitoring import visible_proposals
from sentinels.models import FrequencyRaise

Record = TypeVar("Record", bound=Editable)
# Keys, permissions and confirmations were given for the original alone.
NOT_GRANTED = {
    "key_variable": "",
    "key_given_at": None,
    "private_allowed": False,
    "search_agreed": False,
    "consent_covers": False,
}


def copy_design(source: Audit, audit: Audit, *, follows: bool, actor: User) -> None:
    """It `follows` the source if it is its next cycle."""

    def store(records: Iterable[Any]) -> None:
        listed = list(records)
        for record in listed:
            record.audit = audit
        editing.create_all(listed, actor=actor)

    def twins(records: QuerySet[Any], **links: dict[int, Any]) -> dict[int, Any]:
        """Stored, by their originals' keys. `links` gives, for a field, its targets' twins."""
        copies = {record.pk: unsaved(record) for record in records}
        for twin in copies.values():
            for field, targets in links.items():
                setattr(twin, field, targets.get(getattr(twin, f"{field}_id")))
        store(copies.values())
        return copies

    products, entities = twins(source.products.all()), twins(source.entities.all())
    twins(source.language_set.all())
    prompts = twins(source.prompt_set.all(), entity=entities)
    latest = {(one.prompt_id, one.language): one for one in source.prompttext_set.order_by("pk")}
    store(unsaved(text, prompt=prompts[text.prompt_id]) for text in latest.values())
    store(copies_of(source, entities))
    newest = dict(source.model_choices.values_list("product", "pk"))
    twins(source.model_choices.filter(pk__in=newest.values()), product=products)
    store(
        unsaved(connection, product=products.get(connection.product_id or 0), **NOT_GRANTED)
        for connection in source.connections.all()
    )
    store(_countries(source, incidents=visible_proposals(actor, source) if follows else ()))
    store(_waves(source, follows=follows))
    for model in design_models():
        if model is not Country and not issubclass(model, Amendable):
            twins(model._default_manager.filter(audit=source))


def copy_team(source: Audit, audit: Audit, *, actor: User) -> None:
    """With its organisations. Declarations follow at the freeze, when the entities are final."""
    own = audit.memberships.values("role")
    team = source.memberships.exclude(user=actor, role__in=own)
    editing.create_all([unsaved(held, audit=audit) for held in team], actor=actor)
    partners = {one.pk: unsaved(one, audit=audit) for one in source.organisations.all()}
    editing.create_all(list(partners.values()), actor=actor)
    affiliations = [
        unsaved(one, audit=audit, organisation=partners.get(one.organisation_id or 0))
        for one in source.affiliations.all()
    ]
    editing.create_all(affiliations, actor=actor)


def unsaved(record: Record, **changes: Any) -> Record:
    twin = copy(record)
    twin.pk, twin.revision, twin._state.adding = None, 0, True
    if isinstance(twin, Amendable):
        twin.amendment = None
    if isinstance(twin, FromWave):
        twin.from_wave = 1
    for field, value in changes.items():
        setattr(twin, field, value)
    return twin


def _countries(source: Audit, *, incidents: Iterable[str]) -> list[Country]:
    countries = {one.code: unsaved(one) for one in Country.objects.filter(audit=source)}
    for raised in FrequencyRaise.objects.filter(audit=source).order_by("pk"):
        countries[raised.country].frequency = raised.frequency
    for code in incidents:
        countries[code].frequency = Frequency.INCIDENT.value
    return list(countries.values())


def _waves(source: Audit, *, follows: bool) -> list[Wave]:
    """The same rhythm, starting today at the earliest, and for a next cycle after this one."""
    waves = list(Wave.objects.filter(audit=source))
    if not waves:
        return []
    earliest = waves[-1].ends_on + timedelta(days=1) if follows else waves[0].starts_on
    shift = max(earliest, timezone.localdate()) - waves[0].starts_on
    return [
        Wave(number=wave.number, starts_on=wave.starts_on + shift, ends_on=wave.ends_on + shift)
        for wave in waves
    ]
