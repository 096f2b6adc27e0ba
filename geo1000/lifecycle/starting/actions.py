"""Starting an audit: from nothing, or from another one's design."""

from collections.abc import Iterable
from copy import copy
from datetime import timedelta
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits import policies
from panels.audits.creation import create_audit, new_slug, require_may_create
from panels.audits.design.defaults import fill_defaults
from panels.audits.design.versions import design_models
from panels.audits.facts.actions import copies_of
from panels.audits.models import (
    Amendable,
    Audit,
    Membership,
    Prompt,
    PromptText,
    Wave,
)
from panels.audits.models.audit import new_code_name, new_seed
from panels.audits.permissions import Permission, audits_for, require
from panels.core import editing, jobs
from panels.core.errors import Refused
from panels.core.models import Editable, Job, User
from panels.countries.models import Country
from panels.countries.registry import fill_registry
from panels.method.vocabulary import Frequency
from sentinels.alarms.monitoring import visible_proposals
from sentinels.models import FrequencyRaise

Record = TypeVar("Record", bound=Editable)


class Purpose(models.TextChoices):
    PRODUCT = "product", _("The same design for another product")
    CYCLE = "cycle", _("The next cycle of this audit")
    REHEARSAL = "rehearsal", _("A rehearsal, which can never be published")


@transaction.atomic
def start_audit(audit: Audit, *, actor: User) -> Audit:
    create_audit(audit, actor=actor)
    fill_defaults(audit, actor=actor)
    if not audit.is_question_audit:
        fill_registry(audit, actor=actor)
    audit.refresh_from_db()
    return audit


@transaction.atomic
def start_copy(
    source: Audit, purpose: str, *, name: str, product: str, actor: User, **of_product: str
) -> Job:
    """Refuse at once what cannot be copied, and leave the records to a job."""
    _require_copyable(source, purpose, actor)
    if (name, product) == (source.name, source.product):
        if purpose == Purpose.PRODUCT:
            raise ValidationError({"product": gettext("Name the other product.")})
        raise ValidationError({"name": gettext("Give the copy a name of its own.")})
    asked = {"purpose": purpose, "name": name, "product": product, "slug": new_slug(name)}
    title = gettext("Copying the design")
    return jobs.enqueue(copy_job, title, actor=actor, source=source.pk, **asked, **of_product)


def copy_job(job: Job, source: int, purpose: str, **names: str) -> dict[str, Any]:
    assert job.actor
    audit = audits_for(job.actor).filter(slug=names["slug"]).first() or copy_audit(
        Audit.objects.get(pk=source), Purpose(purpose), **names, actor=job.actor
    )
    message = gettext(
        "This is the copy. Check its waves before you freeze it. For another product, also check "
        "its countries and its support for each language."
    )
    return {"url": audit.get_absolute_url(), "slug": audit.slug, "message": message}


@transaction.atomic
def copy_audit(
    source: Audit,
    purpose: Purpose,
    *,
    name: str,
    product: str,
    slug: str = "",
    actor: User,
    **of_product: str,
) -> Audit:
    """A draft with the source's team and its design as amended.

    `of_product` may give a surface, a plan and masked names. Another product inherits only the
    surface, since the other two would say something false of it, and publish the original's.
    """
    audit = _unsaved(policies.lock(source))
    _require_copyable(source, purpose, actor)
    if purpose == Purpose.PRODUCT or product != source.product:
        audit.plan = audit.masked_names = ""
    audit.name, audit.product = name, product
    for field, value in of_product.items():
        setattr(audit, field, value or getattr(audit, field))
    audit.slug, audit.code_name, audit.seed = slug, new_code_name(), new_seed()
    audit.frozen_at, audit.registration_public = None, False
    audit.kind = Audit.Kind.REHEARSAL if purpose == Purpose.REHEARSAL else Audit.Kind.LIVE
    follows = purpose == Purpose.CYCLE
    audit.previous, audit.cycle = (source, source.cycle + 1) if follows else (None, 1)
    create_audit(audit, actor=actor)

    def store(records: list[Any]) -> None:
        for record in records:
            record.audit = audit
        editing.create_all(records, actor=actor)

    prompts = {prompt.pk: _unsaved(prompt) for prompt in Prompt.objects.filter(audit=source)}
    store(list(prompts.values()))
    store(_latest_wordings(source, prompts))
    store(copies_of(source, {}))
    store(_countries(source, incidents=visible_proposals(actor, source) if follows else ()))
    store(_waves(source, follows=follows))
    for model in design_models():
        if model not in (Prompt, Country, Wave) and not issubclass(model, Amendable):
            store([_unsaved(record) for record in model._default_manager.filter(audit=source)])
    own = Membership.objects.filter(audit=audit).values("role")
    store([_unsaved(held) for held in source.memberships.exclude(user=actor, role__in=own)])
    audit.log("design.copied", actor=actor, source=source.slug, purpose=purpose.value)
    return audit


def _require_copyable(source: Audit, purpose: str, actor: User) -> None:
    require(actor, Permission.MANAGE, source)
    require_may_create(actor)
    policies.require_own_records(source)
    # Its classes follow from confirmed Critical events, which auditors must not learn of yet.
    if purpose == Purpose.CYCLE and source.wave_set.under_way():
        raise Refused(gettext("Close the open wave before you start the next cycle."))


def _unsaved(record: Record) -> Record:
    twin = copy(record)
    twin.pk, twin.revision, twin._state.adding = None, 0, True
    if isinstance(twin, Amendable):
        twin.amendment = None
    return twin


def _latest_wordings(source: Audit, prompts: dict[int, Prompt]) -> list[PromptText]:
    texts = PromptText.objects.filter(audit=source).order_by("pk")
    latest = {(text.prompt_id, text.language): text.text for text in texts}
    return [
        PromptText(prompt=prompts[prompt], language=language, text=text)
        for (prompt, language), text in latest.items()
    ]


def _countries(source: Audit, *, incidents: Iterable[str]) -> list[Country]:
    countries = {one.code: _unsaved(one) for one in Country.objects.filter(audit=source)}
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
