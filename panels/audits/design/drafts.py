"""Changing a design before its freeze."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit, DesignRecord, EntityName
from panels.audits.permissions import Permission, require
from panels.audits.questions.size import size_of
from panels.core import editing
from panels.core.errors import Conflict
from panels.core.models import Editable, User
from panels.core.names import script_written_in
from panels.method.digests import digest


@contextmanager
def designing(audit: Audit, part: str, *, actor: User, rule: str = "N07") -> Iterator[Audit]:
    """One change to a draft: allowed, all or nothing, and one entry in the ledger.

    Gives the audit as stored. `rule` is the one that a change after the freeze would break.
    """
    require(actor, Permission.MANAGE, audit)
    with transaction.atomic():
        yield policies.lock_draft(audit, rule=rule)
        if audit.is_question_audit:
            size_of(Audit.objects.get(pk=audit.pk)).require_within_limits()
        audit.log("design.edited", actor=actor, part=part)


def save_audit(audit: Audit, *, actor: User) -> None:
    with designing(audit, "audit", actor=actor) as stored:
        if audit.study_kind != stored.study_kind:
            raise ValidationError({"study_kind": _("An audit keeps its kind. Start another one.")})
        editing.save(audit, actor=actor)
        if audit.entity != stored.entity:
            _rename_entity(audit, stored.entity, actor)


def _rename_entity(audit: Audit, old: str, actor: User) -> None:
    """The official name that came from the entity follows it."""
    listed = audit.entityname_set
    for name in listed.filter(name=old, kind=EntityName.Kind.OFFICIAL):
        name.name, name.script = audit.entity, script_written_in(audit.entity)
        if listed.filter(name=name.name, script=name.script).exists():
            editing.delete(EntityName.objects.get(pk=name.pk), actor=actor)
        else:
            editing.save(name, actor=actor)


def save_record(record: DesignRecord, *, actor: User) -> None:
    with designing(record.audit, str(record._meta.model_name), actor=actor, rule=record.rule):
        editing.save(record, actor=actor)


def delete_record(record: DesignRecord, *, actor: User) -> None:
    with designing(record.audit, str(record._meta.model_name), actor=actor, rule=record.rule):
        editing.delete(record, actor=actor)


def store_all(records: Sequence[DesignRecord], *, actor: User) -> None:
    """Validate and store new and changed records of one model, while `designing`."""
    if not records:
        return
    if faults := faults_of(records):
        raise ValidationError(faults)
    fields = [field for field in records[0]._meta.concrete_fields if not field.is_relation]
    values = [field.name for field in fields if field.name not in ("id", "revision")]
    editing.update_all([record for record in records if record.pk], values, actor=actor)
    editing.create_all([record for record in records if not record.pk], actor=actor)


def faults_of(records: Iterable[DesignRecord]) -> list[str]:
    """What is wrong with each record's own values. This takes no query."""
    faults = []
    for record in records:
        try:
            record.full_clean(["audit"], validate_unique=False, validate_constraints=False)
        except ValidationError as error:
            faults += [f"{record}: {message}" for message in error.messages]
    return faults


def require_selection(records: Sequence[DesignRecord], changes: Mapping[str, Any]) -> None:
    if not records:
        raise ValidationError(_("Choose at least one row to change."))
    if not changes:
        raise ValidationError(_("Choose what to change in these rows."))


def revision_of(content: Iterable[Any]) -> int:
    """One number for many values, which changes when any of them does."""
    return int(digest(list(content))[:12], 16)


def joint_revision(records: Iterable[Editable]) -> int:
    """For records that are edited together: it also changes when one is added or removed."""
    return revision_of((record.pk, record.revision) for record in records)


def require_unchanged(records: Iterable[Editable], revision: int) -> None:
    if (stored := joint_revision(records)) != revision:
        raise Conflict(stored)
