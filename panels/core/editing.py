"""Saving editable records: validated, with who and why in the history, never over a newer edit.

Call these inside the action's transaction.
"""

from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS
from django.db.models.deletion import Collector
from django.http import Http404
from simple_history.utils import bulk_create_with_history, bulk_update_with_history

from panels.core.errors import Conflict
from panels.core.models import Editable, User


def save(record: Editable, *, actor: User | None, reason: str = "") -> None:
    record.full_clean()
    if not record._state.adding:
        _lock_as_read([record])
        record.revision += 1
    _sign(record, actor, reason)
    record.save()


def delete(record: Editable, *, actor: User | None) -> None:
    delete_all([record], actor=actor)


def create_all(records: Sequence[Editable], *, actor: User | None, reason: str = "") -> None:
    """Add records of one model, which the caller has validated."""
    if records:
        bulk_create_with_history(
            records, type(records[0]), default_user=actor, default_change_reason=reason
        )


def update_all(records: Sequence[Editable], fields: Sequence[str], *, actor: User | None) -> None:
    """Store `fields` of records of one model, which the caller has validated."""
    if not records:
        return
    _lock_as_read(records)
    for record in records:
        record.revision += 1
    bulk_update_with_history(
        records,
        type(records[0]),
        [*fields, "revision"],
        batch_size=500,
        default_user=actor,
        default_change_reason="",
    )


def delete_all(records: Sequence[Editable], *, actor: User | None) -> None:
    """Remove records of one model."""
    if not records:
        return
    _lock_as_read(records)
    for record in records:
        _sign(record, actor, "")
    # A queryset would delete copies of its own, which are not signed.
    collector = Collector(DEFAULT_DB_ALIAS)
    collector.collect(records)
    collector.delete()


def _lock_as_read(records: Sequence[Editable]) -> None:
    rows = type(records[0])._default_manager.select_for_update(no_key=True).only("revision")
    stored = rows.in_bulk([record.pk for record in records])
    for record in records:
        if record.pk not in stored:
            raise Http404
        if stored[record.pk].revision != record.revision:
            raise Conflict(stored[record.pk].revision)


def _sign(record: Editable, actor: User | None, reason: str) -> None:
    vars(record).update(_history_user=actor, _change_reason=reason)
