"""The design in canonical form. The freeze makes version 1, and an amendment only adds to it."""

import json
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any
from uuid import UUID, uuid4

from django.apps import apps
from django.db import transaction
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.design import schema
from panels.audits.design.canonical import Sections, plain, sections_of, settings_of
from panels.audits.design.drafts import revision_of
from panels.audits.models import Amendable, Audit, DesignRecord, DesignVersion
from panels.audits.reasons import check_reason
from panels.core import editing
from panels.core.models import User
from panels.method.digests import digest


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
        stored = _version(audit, latest.number + 1, latest.format, actor)
        stored.id, stored.reason = amendment.id, reason
        design = latest.design | {"version": stored.number}
        for name, rows in (sections_of(audit, [stored]) | amendment.stated).items():
            design[name] = [*design.get(name, []), *rows]
        _store(stored, design)
        audit.log("design.amended", actor=actor, version=stored.number, design=stored.digest)


def store_first_version(audit: Audit, *, actor: User) -> DesignVersion:
    version = _version(audit, 1, schema.FORMAT, actor)
    return _store(version, first_design(version))


def first_design(version: DesignVersion) -> dict[str, Any]:
    audit = version.audit
    settings, sections = settings_of(audit, version.format), sections_of(audit, [version])
    return {"format": version.format, "version": 1, "audit": settings, **sections}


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
    versions = list(audit.versions.defer("design"))
    if not versions:
        return []
    stored = {"audit": [settings_of(audit, versions[0].format)], **sections_of(audit, versions)}
    design = versions[-1].design
    frozen = design | {"audit": [design.get("audit")]}
    return [name for name, rows in stored.items() if _tally(rows) != _tally(frozen.get(name, []))]


def _tally(rows: list[Any]) -> Counter[str]:
    """Databases sort text differently, and PostgreSQL gives 1e21 back as an integer."""
    alike = json.loads(json.dumps(plain(rows)), parse_int=float)
    return Counter(json.dumps(row, sort_keys=True) for row in alike)


def design_models() -> list[type[DesignRecord]]:
    return [model for model in apps.get_models() if issubclass(model, DesignRecord)]


def draft_state(audit: Audit) -> dict[str, Any]:
    """All that a freeze would fix, by label: each setting, and a digest of each kind of record."""
    state = {
        capfirst(str(field.verbose_name)): getattr(audit, field.name)
        for field in Audit._meta.concrete_fields
        if field.editable and field.name in (*schema.SETTINGS, *schema.LATER_SETTINGS)
    }
    for model in design_models():
        state |= records_state(audit, model)
    return state


def records_state(audit: Audit, model: type[DesignRecord]) -> dict[str, str]:
    rows = model._default_manager.filter(audit=audit).order_by("pk")
    (section,) = (one for one in schema.SECTIONS.values() if one.model == model._meta.label)
    content = json.dumps(list(rows.values_list(*section.all_fields)), default=str, sort_keys=True)
    return {capfirst(str(model._meta.verbose_name_plural)): sha256(content.encode()).hexdigest()}


def draft_revision(audit: Audit) -> int:
    """One number for the whole of a draft."""
    return revision_of(map(str, draft_state(audit).values()))


def _version(audit: Audit, number: int, in_format: int, actor: User) -> DesignVersion:
    secret = secrets.token_hex(32) if in_format > 1 else ""
    return DesignVersion(audit=audit, number=number, format=in_format, secret=secret, made_by=actor)


def _store(version: DesignVersion, design: dict[str, Any]) -> DesignVersion:
    version.design = plain(design)
    version.digest = digest(version.design)
    version.save(force_insert=True)
    return version
