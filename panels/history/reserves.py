"""Amendments that add reserves. They change no editable record: only their version tells."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from panels.audits.models import Audit, DesignVersion
from panels.core.names import country_name, language_name
from panels.history.changes import OPERATIONS, Change, Difference

# Each version repeats what the earlier ones added, and ends with its own.
ADDED = "design__added_reserves"


def versions_adding_reserves(audit: Audit) -> QuerySet[DesignVersion]:
    """Newest first."""
    keys, before = [], 0
    for key, added in audit.versions.filter(number__gt=1).values_list("pk", ADDED):
        if added and len(added) > before:
            keys.append(key)
            before = len(added)
    return audit.versions.filter(pk__in=keys).order_by("-number")


def reserves_by_key(keys: Collection[UUID]) -> dict[UUID, Change]:
    versions = DesignVersion.objects.filter(pk__in=keys)
    rows = versions.values("pk", "number", "made_at", "made_by__name", "reason", ADDED)
    return {row["pk"]: _change(row) for row in rows}


def _change(version: dict[str, Any]) -> Change:
    added = version[ADDED][-1]
    country, language = added.get("country"), added.get("language")
    values = [
        ("wave", _("Wave"), added["wave"]),
        ("country", _("Country"), country_name(country) if country else _("All")),
        ("language", _("Language"), language_name(language) if language else _("All")),
        ("count", _("Reserves added to each slot"), added["count"]),
    ]
    return Change(
        at=version["made_at"],
        actor=version["made_by__name"],
        reason=version["reason"],
        operation=OPERATIONS["+"],
        model=DesignVersion._meta.label_lower,
        subject=_("Reserves"),
        record=str(version["number"]),
        name=_("design version %(number)s") % version,
        differences=[Difference(field, label, "", str(value)) for field, label, value in values],
    )
