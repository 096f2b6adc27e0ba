"""What every statement of a reviewer goes through."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from languages.models import Statement, StatementNote
from panels.audits import policies
from panels.audits.design.drafts import require_unchanged
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.blinding import sees_verdicts


@contextmanager
def reviewing(
    audit: Audit, records: QuerySet[Any], revision: int | None, *, actor: User
) -> Iterator[None]:
    """One reviewer at a time, so that a tracing never races the gate that it rests on.

    `revision` is the joint revision of `records` as the reviewer read them, if they did.
    """
    require(actor, Permission.REVIEW, audit)
    if not sees_verdicts(actor, audit):
        raise PermissionDenied(_("You record answers in this audit. Review once the wave closes."))
    with transaction.atomic():
        policies.require_frozen(policies.lock(audit))
        if revision is not None:
            require_unchanged(records.all(), revision)
        yield


def keep_evidence(audit: Audit, evidence: str, *, rule: str) -> StatementNote:
    if not evidence.strip():
        raise Refused(_("Give the evidence: what you checked, and what you found."), rule=rule)
    note = StatementNote(audit=audit, evidence=evidence.strip())
    note.full_clean()
    note.save()
    return note


def sign_all(
    statements: Sequence[Statement], fields: Sequence[str], note: StatementNote, actor: User
) -> None:
    """Store new and changed statements of one kind. `fields` are those that may have changed."""
    for statement in statements:
        statement.sign(note, actor)
        statement.clean_fields(exclude=["audit", "note", "made_by", "fact", "entity"])
    changed = [statement for statement in statements if statement.pk]
    editing.create_all([statement for statement in statements if not statement.pk], actor=actor)
    editing.update_all(changed, [*fields, "note", "made_by", "made_at"], actor=actor)
