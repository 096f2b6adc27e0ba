"""The design in canonical form. The freeze makes version 1, and an amendment only adds to it."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any
from uuid import UUID, uuid4

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Count, Q
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.design import schema
from panels.audits.design.drafts import revision_of
from panels.audits.models import Amendable, Audit, DesignRecord, DesignVersion
from panels.audits.reasons import check_reason
from panels.core import editing
from panels.core.models import User
from panels.method.digests import digest

Sections = dict[str, list[dict[str, Any]]]


@dataclass
class Amendment:
    """A version under way. `stated` holds what is no design record, such as reserves."""

    audit: Audit
    actor: User
    reason: str
    id: UUID
    stated: Sections = field(default_factory=dict)

    def add(self, record: Amendable) -> None:
        record.audit, record.amendment_id = self.audit, self.id
        record.full_clean(exclude=["amendment"])
        editing.create_all([record], actor=self.actor, reason=self.reason)


def require_amendable(audit: Audit, reason: str) -> None:
    check_reason(reason, if_missing=_("Say why the design is amended."))
    policies.require_frozen(audit)


@contextmanager
def amending(
    audit: Audit, reason: str, *, actor: User, version: UUID | None = None
) -> Iterator[Amendment]:
    """What is added inside is stored together with the next version, or not at all."""
    with transaction.atomic():
        amendment = Amendment(policies.lock(audit), actor, reason, version or uuid4())
        require_amendable(amendment.audit, reason)
        yield amendment
        latest = audit.versions.latest("number")
        design = latest.design | {"version": latest.number + 1}
        for name, rows in (_sections(audit, amendment.id) | amendment.stated).items():
            design[name] = [*design.get(name, []), *rows]
        stored = _store(audit, design, actor, id=amendment.id, reason=reason)
        audit.log("design.amended", actor=actor, version=stored.number, design=stored.digest)


def store_first_version(audit: Audit, *, actor: User) -> DesignVersion:
    return _store(audit, first_design(audit), actor)


def first_design(audit: Audit) -> dict[str, Any]:
    settings = _settings(audit)
    return {"format": schema.FORMAT, "version": 1, "audit": settings, **_sections(audit, None)}


def additions(before: DesignVersion, after: DesignVersion) -> Sections:
    """The difference of two versions."""
    grown = {
        name: rows[len(before.design.get(name, [])) :]
        for name, rows in after.design.items()
        if isinstance(rows, list)
    }
    return {name: rows for name, rows in grown.items() if rows}


def altered_sections(audit: Audit) -> list[str]:
    """The parts of a frozen design whose tables no longer hold what its versions say."""
    versions = list(audit.versions.order_by("number").values_list("pk", flat=True))
    if not versions:
        return []
    stored = {"audit": [_settings(audit)], **_sections(audit, None)}
    for amendment in versions[1:]:
        for name, rows in _sections(audit, amendment).items():
            stored[name] += rows
    design = audit.versions.get(pk=versions[-1]).design
    frozen = design | {"audit": [design.get("audit")]}
    return [name for name, rows in stored.items() if _tally(rows) != _tally(frozen.get(name, []))]


def _tally(rows: list[Any]) -> Counter[str]:
    """Databases sort text differently, and PostgreSQL gives 1e21 back as an integer."""
    plain = json.loads(json.dumps(rows, cls=DjangoJSONEncoder), parse_int=float)
    return Counter(json.dumps(row, sort_keys=True) for row in plain)


def _settings(audit: Audit) -> dict[str, Any]:
    later = [name for name, usual in schema.LATER_SETTINGS.items() if getattr(audit, name) != usual]
    return {name: getattr(audit, name) for name in (*schema.SETTINGS, *later)}


def design_models() -> list[type[DesignRecord]]:
    return [model for model in apps.get_models() if issubclass(model, DesignRecord)]


def draft_state(audit: Audit) -> dict[str, Any]:
    """All that a freeze would fix, by label: each setting, and a digest of each kind of record."""
    state = {
        capfirst(str(field.verbose_name)): getattr(audit, field.name)
        for field in Audit._meta.concrete_fields
        if field.name in schema.SETTINGS
    }
    for model in design_models():
        state |= records_state(audit, model)
    return state


def records_state(audit: Audit, model: type[DesignRecord]) -> dict[str, str]:
    rows = model._default_manager.filter(audit=audit).order_by("pk")
    (fields,) = (one.fields for one in schema.SECTIONS.values() if one.model == model._meta.label)
    content = json.dumps(list(rows.values_list(*fields)), default=str, sort_keys=True)
    return {capfirst(str(model._meta.verbose_name_plural)): sha256(content.encode()).hexdigest()}


def draft_revision(audit: Audit) -> int:
    """One number for the whole of a draft."""
    return revision_of(map(str, draft_state(audit).values()))


def _store(audit: Audit, design: dict[str, Any], actor: User, **fields: Any) -> DesignVersion:
    plain = json.loads(json.dumps(design, cls=DjangoJSONEncoder))
    return audit.versions.create(
        number=plain["version"], design=plain, digest=digest(plain), made_by=actor, **fields
    )


def _sections(audit: Audit, amendment: UUID | None) -> Sections:
    """The rows that one version brought."""
    sections: Sections = {}
    for name, section in schema.SECTIONS.items():
        model = apps.get_model(section.model)
        rows = model._default_manager.filter(audit=audit)
        if issubclass(model, Amendable):
            rows = rows.filter(Q(amendment=amendment))
        elif amendment:
            continue
        keys = ("id", *section.fields) if section.with_id else section.fields
        sections[name] = list(rows.order_by(*section.order, "pk").values(*keys))
    cell = ("wave__number", "panel", "country", "language")
    slots = audit.slots.filter(amendment=amendment).values_list(*cell).annotate(Count("pk"))
    sections["slots"] = [dict(zip(schema.SLOT_KEYS, row, strict=True)) for row in sorted(slots)]
    return sections
