"""audit.toml, and the two tables beside it. These names are public, and never change."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from panels.collecting.adapters.interface import Endpoint, Provider
from panels.tables import limits
from panels.tables.faults import BadInput, Fault, hinted, nearest
from panels.tables.source import Source
from panels.tables.spelling import as_name

SETTINGS, QUESTIONS, FACTS = "audit.toml", "questions.csv", "facts.csv"

HOW_TO_WRITE = {
    "int": "Write a whole number, without quotation marks.",
    "float": "Write a number, without quotation marks.",
    "bool": "Write true or false, without quotation marks.",
    "str": "Write a text in quotation marks.",
}

Name = Annotated[str, Meta(min_length=1, max_length=200)]


class Table(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Prices(Table):
    input: float | None = None
    output: float | None = None
    search: float | None = None


class ConnectionTable(Table, kw_only=True):
    provider: Provider
    model: Name
    base_url: str = ""
    key_variable: str = ""
    web_search: bool = False
    concurrency: int = 8
    price: Prices = msgspec.field(default_factory=Prices)
    max_tokens: int = Endpoint.max_tokens
    search_agreed: bool = False


class ProductTable(ConnectionTable, kw_only=True):
    name: Name
    surface: str = "API"
    masked_names: list[str] | str = ""


class JudgeTable(ConnectionTable, kw_only=True):
    checks: Annotated[int, Meta(ge=1)] | None = None


class EntityTable(Table, kw_only=True):
    name: Name
    role: Literal["client", "rival", "topic"] | None = None
    aliases: list[str] = []
    domains: list[str] = []
    check_weight: float = 1


class CriterionTable(Table, kw_only=True):
    key: str
    name: str
    passing: list[str]
    failing: list[str]
    guide: str = ""
    fails_as: str = ""


class AuditFile(Table, kw_only=True):
    name: Name
    owner: Name
    languages: list[str]
    labels_only: list[str] = []
    repeats: int = 4
    max_cost: float | None = None
    entities: Annotated[list[EntityTable], Meta(min_length=1)]
    products: Annotated[list[ProductTable], Meta(min_length=1)]
    judge: JudgeTable | None = None
    criteria: list[CriterionTable] | Literal["news"] = []


@dataclass(frozen=True)
class Folder:
    settings: AuditFile
    questions: Path
    facts: Path | None


def read_folder(folder: Path) -> Folder:
    for name in (SETTINGS, QUESTIONS):
        if not (folder / name).is_file():
            remedy = "This file is missing. `geo1000 init --questions FOLDER` writes an example."
            raise BadInput(Fault(str(folder / name), remedy))
    facts = folder / FACTS
    settings = _read_settings(Source.at(folder / SETTINGS))
    return Folder(settings, folder / QUESTIONS, facts if facts.exists() else None)


def _read_settings(source: Source) -> AuditFile:
    try:
        document = tomllib.loads(replace(source, limit=limits.HEADER_BYTES).text())
    except (ValueError, RecursionError) as error:
        raise BadInput(Fault(SETTINGS, f"This is not valid TOML: {error}.")) from None
    try:
        settings = msgspec.convert(document, AuditFile)
    except msgspec.ValidationError as error:
        raise BadInput(Fault(SETTINGS, _in_plain_words(str(error)))) from None
    if b"\\u0000" in msgspec.json.encode(settings):
        raise BadInput(Fault(SETTINGS, "Remove the NUL character."))
    named: list[AuditFile | EntityTable | ProductTable] = [
        settings,
        *settings.entities,
        *settings.products,
    ]
    for one in named:
        # A stray space, or an accent that is encoded otherwise, must not start another audit.
        one.name = as_name(" ".join(one.name.split()))
    return settings


def _in_plain_words(message: str) -> str:
    said, _, path = message.partition(" - at `$.")
    place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path.rstrip("`"))
    if found := re.fullmatch("Object contains unknown field `(.*)`", said, re.DOTALL):
        tables = {
            "entities": EntityTable,
            "products": ProductTable,
            "judge": JudgeTable,
            "criteria": CriterionTable,
        }
        table = Prices if place.endswith("price") else tables.get(place.split(" ")[0], AuditFile)
        known = table.__struct_fields__
        said = f"The key {found[1][:60]!r} is unknown. Use one of {', '.join(known)}."
        said = hinted(said, nearest(found[1], known))
    elif found := re.fullmatch("Object missing required field `(.*)`", said):
        said = f"The key {found[1]!r} is missing."
    elif place.endswith("provider"):
        said = f"Use one of {', '.join(Provider)}."
    elif place.endswith("role"):
        said = "Use one of client, rival, topic."
    elif found := re.match(r"Expected `(int|float|bool|str)\b.*, got", said):
        said = HOW_TO_WRITE[found[1]]
    else:
        said += "."
    return f"{place.replace('.', ', ')}: {said}" if place else said
