"""What audit.toml describes, as records, and how it differs from a frozen audit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import ValidationError

from geo1000.lifecycle.folders.audit_file import SETTINGS, AuditFile, ProductTable
from panels.audits.criteria.news import news_criteria
from panels.audits.criteria.rubric import cleaned
from panels.audits.models import Audit, Entity, Language, Product
from panels.audits.questions.additions import new_language
from panels.core.errors import Refused, messages_of
from panels.tables.faults import BadInput, Fault

Record = TypeVar("Record", Entity, Language, Product)

# The file's keys, where a model has another name for them.
KEYS = {
    "price_input": "price, input",
    "price_output": "price, output",
    "price_search": "price, search",
    "judged": "labels_only",
    "key": "key_variable",
}
ONLY_ADDS = "The audit is frozen, and only takes additions. Undo this, or give it a new name."


@contextmanager
def naming(place: str = "", file: str = SETTINGS) -> Iterator[None]:
    """Turn an action's refusal into a fault at that place in the file."""
    try:
        yield
    except (Refused, ValidationError) as error:
        by_key = getattr(error, "message_dict", {"": messages_of(error)})
        raise BadInput(
            Fault(file, ": ".join(filter(None, [place, KEYS.get(key, key.strip("_")), message])))
            for key, messages in by_key.items()
            for message in messages
        ) from None


class Described:
    def __init__(self, settings: AuditFile) -> None:
        self.settings = settings
        with naming("languages"):
            unread = {one.tag: one for one in map(_labels_only, settings.labels_only)}
            read = [one for one in map(new_language, settings.languages) if one.tag not in unread]
        self.languages = [*read, *unread.values()]
        with naming():
            given = msgspec.to_builtins(settings.criteria)
            self.criteria = cleaned(news_criteria() if given == "news" else given)
        self.products = list(map(_product, settings.products))
        self.entities = [
            Entity(
                name=table.name,
                role=table.role or (Entity.Role.RIVAL if place else Entity.Role.CLIENT),
                aliases=table.aliases,
                domains=table.domains,
                check_weight=table.check_weight,
            )
            for place, table in enumerate(settings.entities)
        ]
        for kind, records in (("entity", self.entities), ("product", self.products)):
            for record in records:
                with naming(f"{kind} “{record}”"):
                    record.clean_fields(exclude=["audit"])
                    record.clean()

    def changes(self, audit: Audit) -> Iterator[str]:
        """All that is no addition."""
        for key in ("owner", "repeats"):
            if (old := getattr(audit, key)) != getattr(self.settings, key):
                yield f"{key} has changed from {old!r}."
        # The template's words may differ from one release to the next.
        same = _keys if self.settings.criteria == "news" else list
        if same(audit.criteria) != same(self.criteria):
            yield "criteria has changed."
        # A role that the file leaves out follows from the order, which may change.
        roles = dict(audit.entities.values_list("name", "role"))
        for entity, table in zip(self.entities, self.settings.entities, strict=True):
            entity.role = table.role or roles.get(entity.name, Entity.Role.RIVAL)
        of_entities = ("role", "aliases", "domains", "check_weight")
        yield from _changes(list(audit.entities.all()), self.entities, of_entities)
        yield from _changes(list(audit.language_set.all()), self.languages, ("judged",))
        # The file cannot describe a product whose answers arrive in another way.
        asked = list(audit.products.filter(arrival=Product.Arrival.CONNECTION))
        yield from _changes(asked, self.products, ("surface", "masked_names"))


def not_among(stored: Sequence[Record], described: Sequence[Record]) -> list[Record]:
    known = set(map(_name, stored))
    return [record for record in described if _name(record) not in known]


def _changes(
    stored: Sequence[Record], described: Sequence[Record], fields: Sequence[str]
) -> Iterator[str]:
    by_name = {_name(record): record for record in described}
    for old in stored:
        named = f"The {old._meta.model_name} “{_name(old)}”"
        if (new := by_name.get(_name(old))) is None:
            yield f"{named} is missing."
        elif keys := [KEYS.get(f, f) for f in fields if getattr(old, f) != getattr(new, f)]:
            yield f"{named} has changed in: {', '.join(keys)}."


def _keys(criteria: list[dict[str, Any]]) -> list[Any]:
    return [one["key"] for one in criteria]


def _name(record: Entity | Language | Product) -> str:
    return record.tag if isinstance(record, Language) else record.name


def _labels_only(name: str) -> Language:
    return new_language(name, judged=False)


def _product(table: ProductTable) -> Product:
    masked = table.masked_names
    return Product(
        name=table.name,
        surface=table.surface,
        masked_names=masked if isinstance(masked, str) else "\n".join(masked),
        arrival=Product.Arrival.CONNECTION,
    )
