"""An audit's records as its stored design writes them, and the texts that the design seals."""

import hmac
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Count, Q

from panels.audits.design import schema
from panels.audits.models import Amendable, Audit, DesignVersion
from panels.method.digests import digest
from panels.method.vocabulary import Panel, StudyKind

Row = dict[str, Any]
Sections = dict[str, list[Row]]
# Rows as the database has them, each with its section and the version that brought it.
Brought = Iterator[tuple[str, DesignVersion, Row]]

ESCALATION_PANELS = (Panel.REPLICATION, Panel.TARGETED)


class SealedText(TypedDict):
    """The row of `section` with this `id` holds the digest of `salt` and `content`."""

    version: int
    section: str
    id: int
    salt: str
    content: Row


def settings_of(audit: Audit, in_format: int) -> Row:
    names = (*schema.SETTINGS, *schema.LATER_SETTINGS)
    values = {name: getattr(audit, name) for name in names}
    return _fields_written(audit, in_format, "audit", values, schema.LATER_SETTINGS)


def sections_of(audit: Audit, versions: Sequence[DesignVersion]) -> Sections:
    """The rows that these versions brought."""
    if versions[0].format == 1:
        always = [*schema.FIRST_SECTIONS, schema.SLOTS]
    else:
        always = [*schema.SECTIONS, schema.SLOTS, schema.ESCALATION]
        always = [name for name in always if name not in _not_in(audit)]
    sections: Sections = {name: [] for name in always}
    for name, version, row in (*_records(audit, versions), *_slots(audit, versions)):
        sections.setdefault(name, []).append(_written(audit, name, version, row))
    return sections


def sealed_texts(audit: Audit, versions: Sequence[DesignVersion]) -> list[SealedText]:
    """Those that these versions brought. Format 1 seals none."""
    if not versions or versions[0].format == 1:
        return []
    sections = {name: one for name, one in schema.SECTIONS.items() if one.sealed}
    amendments = [version for version in versions if version.number > 1]
    rows = (*_records(audit, versions, sections), *_slots(audit, amendments))
    return [_sealed(name, version, row) for name, version, row in rows if name != schema.SLOTS]


def plain(data: Any) -> Any:
    """As JSON gives it back."""
    return json.loads(json.dumps(data, cls=DjangoJSONEncoder))


def _records(
    audit: Audit,
    versions: Sequence[DesignVersion],
    sections: Mapping[str, schema.Section] = schema.SECTIONS,
) -> Brought:
    by_amendment = _by_amendment(versions)
    for name, section in sections.items():
        model = apps.get_model(section.model)
        rows = model._default_manager.filter(audit=audit).order_by(*section.order, "pk")
        if issubclass(model, Amendable):
            for row in rows.filter(_of(versions)).values("amendment", "id", *section.all_fields):
                yield name, by_amendment[row.pop("amendment")], row
        elif first := by_amendment.get(None):
            yield from ((name, first, row) for row in rows.values("id", *section.all_fields))


def _slots(audit: Audit, versions: Sequence[DesignVersion]) -> Brought:
    by_amendment, samples = _by_amendment(versions), defaultdict(list)
    cells = audit.slots.filter(_of(versions)).values_list(
        "amendment", "wave__number", "panel", "country", "language"
    )
    for amendment, *cell in sorted(cells.annotate(Count("pk")), key=lambda row: row[1:]):
        version, row = by_amendment[amendment], dict(zip(schema.SLOT_KEYS, cell, strict=True))
        if version.format > 1 and row["panel"] in ESCALATION_PANELS:
            samples[version].append(row)
        else:
            yield schema.SLOTS, version, row
    for version, rows in samples.items():
        yield schema.ESCALATION, version, {"id": version.number, schema.SLOTS: rows}


def _by_amendment(versions: Sequence[DesignVersion]) -> dict[Any, DesignVersion]:
    """The freeze's rows name no version."""
    return {version.pk if version.number > 1 else None: version for version in versions}


def _of(versions: Sequence[DesignVersion]) -> Q:
    amended = Q(amendment__in=[version.pk for version in versions if version.number > 1])
    return amended | Q(amendment=None) if None in _by_amendment(versions) else amended


def _written(audit: Audit, name: str, version: DesignVersion, row: Row) -> Row:
    if name == schema.SLOTS:
        return row
    if version.format > 1 and _sealed_fields(name):
        text = _sealed(name, version, row)
        row = {key: value for key, value in row.items() if key not in text["content"]}
        row["digest"] = digest(text["content"], text["salt"])
    elif not schema.SECTIONS[name].with_id:
        row = {key: value for key, value in row.items() if key != "id"}
    later = schema.SECTIONS[name].later if name in schema.SECTIONS else {}
    return _fields_written(audit, version.format, name, row, later)


def _fields_written(
    audit: Audit, in_format: int, name: str, row: Row, later: Mapping[str, Any]
) -> Row:
    if in_format == 1:
        return {key: value for key, value in row.items() if key not in later or value != later[key]}
    empty = {f"{name}.{key}" for key, value in row.items() if not value}
    not_in = _not_in(audit) | (schema.IF_SET & empty)
    return {key: value for key, value in row.items() if f"{name}.{key}" not in not_in}


def _not_in(audit: Audit) -> set[str]:
    return schema.NOT_IN[StudyKind(audit.study_kind)]


def _sealed_fields(name: str) -> tuple[str, ...]:
    return (schema.SLOTS,) if name == schema.ESCALATION else schema.SECTIONS[name].sealed


def _sealed(name: str, version: DesignVersion, row: Row) -> SealedText:
    """One salt that is made public says nothing of another."""
    salt = hmac.digest(version.secret.encode(), f"{name} {row['id']}".encode(), "sha256").hex()[:32]
    content = plain({key: row[key] for key in _sealed_fields(name)})
    return SealedText(
        version=version.number, section=name, id=row["id"], salt=salt, content=content
    )
