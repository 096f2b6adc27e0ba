"""Changing a design before its freeze."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from panels.audits import policies
from panels.audits.models import Audit, DesignRecord
from panels.audits.permissions import Permission, require
from panels.core import editing
from panels.core.models import User


@contextmanager
def designing(audit: Audit, part: str, *, actor: User, rule: str = "N07") -> Iterator[Audit]:
    """One change to a draft: allowed, all or nothing, and one entry in the ledger.

    Gives the audit as stored. `rule` is the one that a change after the freeze would break.
    """
    require(actor, Permission.MANAGE, audit)
    with transaction.atomic():
        yield policies.lock_draft(audit, rule=rule)
        audit.log("design.edited", actor=actor, part=part)


def save_audit(audit: Audit, *, actor: User) -> None:
    with designing(audit, "audit", actor=actor):
        editing.save(audit, actor=actor)


def save_record(record: DesignRecord, *, actor: User) -> None:
    with designing(record.audit, str(record._meta.model_name), actor=actor, rule=record.rule):
        editing.save(record, actor=actor)


def delete_record(record: DesignRecord, *, actor: User) -> None:
    with designing(record.audit, str(record._meta.model_name), actor=actor, rule=record.rule):
        editing.delete(record, actor=actor)
