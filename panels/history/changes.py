"""One change to one record, as people read it."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any

from django.apps import apps
from django.contrib.admin.utils import display_for_field
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db.models import Field, Model, OuterRef, QuerySet, Subquery
from django.http import Http404
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits.models import Audit
from panels.core.models import Editable, Ledger
from panels.core.templatetags.site import written_time

OPERATIONS = {"+": "added", "~": "changed", "-": "removed"}
IN_A_QUESTION_AUDIT = {"prompt": gettext_lazy("Question"), "prompttext": gettext_lazy("Wording")}


@dataclass(frozen=True)
class Difference:
    field: str
    label: str
    before: str
    after: str


@dataclass(frozen=True)
class Change:
    at: datetime
    actor: str | None
    reason: str
    operation: str
    model: str
    subject: str
    record: str
    name: str
    differences: list[Difference]


def is_blinded(model: object) -> bool:
    """A model that sets `blinded = True` stays out of the history pages and Django's admin."""
    return getattr(model, "blinded", False)


@cache
def shown_models() -> dict[str, type[Editable]]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models()
        if issubclass(model, Editable)
        and not is_blinded(model)
        and (model is Audit or any(field.name == "audit" for field in model._meta.fields))
    }


def shown_fields(model: type[Model]) -> list["Field[Any, Any]"]:
    """Not bookkeeping, a field that is not `editable`, or the name of another audit."""
    return [
        field
        for field in model._meta.fields
        if field.editable
        and not field.primary_key
        and field.name != "revision"
        and field.related_model not in (Audit, Ledger)
        and not is_blinded(field.related_model)
    ]


def versions_in(audit: Audit, model: type[Editable]) -> QuerySet[Any]:
    owner = "id" if model is Audit else "audit_id"
    versions: QuerySet[Any] = model.history.filter(**{owner: audit.pk})
    return versions.order_by("-history_id")


def versions_of(audit: Audit, label: str, record: str) -> QuerySet[Any]:
    """A record's versions, newest first, even if it has been removed."""
    try:
        model = shown_models()[label]
        versions = versions_in(audit, model).filter(**{model._meta.pk.attname: record})
    except (KeyError, ValueError, ValidationError):
        raise Http404 from None
    if not versions.exists():
        raise Http404
    return versions


def called(audit: Audit, part: Any) -> str:
    """What this kind of audit calls a field, or a model given as its `_meta`."""
    name = getattr(part, "model_name", None) or part.name
    own = IN_A_QUESTION_AUDIT.get(name) if audit.is_question_audit else None
    return str(own or capfirst(part.verbose_name))


def changes_by_key(audit: Audit, model: type[Editable], keys: Collection[int]) -> dict[int, Change]:
    """These versions of a model's records, by `history_id`."""
    record = model._meta.pk.attname
    earlier = model.history.filter(**{record: OuterRef(record)}, pk__lt=OuterRef("pk"))
    versions = (
        model.history.select_related("history_user")
        .annotate(preceding=Subquery(earlier.order_by("-pk").values("pk")[:1]))
        .in_bulk(keys)
    )
    preceding = model.history.in_bulk([v.preceding for v in versions.values() if v.preceding])
    return {key: _change(audit, one, preceding.get(one.preceding)) for key, one in versions.items()}


def describe(audit: Audit, versions: Sequence[Any]) -> list[Change]:
    """Versions of one model, in their order."""
    if not versions:
        return []
    found = changes_by_key(audit, versions[0].instance_type, [one.pk for one in versions])
    return [found[one.pk] for one in versions]


def _change(audit: Audit, version: Any, preceding: Any) -> Change:
    model, operation = version.instance_type, OPERATIONS[version.history_type]
    before = {"added": None, "changed": preceding, "removed": version}[operation]
    after = None if operation == "removed" else version
    record = version.instance
    return Change(
        at=version.history_date,
        actor=version.history_user and version.history_user.name,
        reason=version.history_change_reason or "",
        operation=operation,
        model=model._meta.label_lower,
        subject=called(audit, model._meta),
        record=str(record.pk),
        name=_name(lambda: record, record.pk),
        differences=[
            Difference(
                field.name,
                called(audit, field),
                _shown(before, field),
                _shown(after, field),
            )
            for field in shown_fields(model)
            if _stored(before, field) != _stored(after, field)
        ],
    )


def _name(find: Callable[[], Model], key: object) -> str:
    try:
        return str(find())
    except ObjectDoesNotExist:  # it has gone, or the record that it was named after
        return f"#{key}"


def _stored(version: Any, field: "Field[Any, Any]") -> Any:
    value = getattr(version, field.attname, None)
    return None if value in ("", [], {}) else value


def _shown(version: Any, field: "Field[Any, Any]") -> str:
    value = _stored(version, field)
    if value is None:
        return ""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, date):
        return written_time(value) if isinstance(value, datetime) else date_format(value, "j M Y")
    if isinstance(value, list):
        return ", ".join(map(_listed, value))
    if isinstance(value, dict):
        value = dict(sorted(value.items()))  # SQLite and PostgreSQL order keys differently.
    if field.is_relation:
        return _name(lambda: getattr(version, field.name), value)
    return display_for_field(value, field, "", avoid_link=True)


def _listed(item: object) -> str:
    if not isinstance(item, dict):
        return str(item)
    return json.dumps(item, ensure_ascii=False, sort_keys=True)
