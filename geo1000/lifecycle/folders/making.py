"""Making a frozen audit from a folder."""

from collections.abc import Iterator, Sequence

from django.db import transaction

from geo1000.lifecycle.folders.audit_file import QUESTIONS, SETTINGS, ConnectionTable, Folder
from geo1000.lifecycle.folders.records import ONLY_ADDS, Described, naming
from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.creation import create_audit
from panels.audits.design.defaults import fill_defaults
from panels.audits.design.drafts import designing
from panels.audits.design.versions import Amendment
from panels.audits.facts.actions import store_facts
from panels.audits.models import Audit, Product
from panels.audits.questions.additions import Additions, add_to_draft
from panels.audits.questions.tables import read_questions
from panels.audits.questions.wordings import Question, questions_of
from panels.collecting.connections.actions import MEASURED, save_connection
from panels.collecting.models import Connection, ModelChoice
from panels.collecting.runs.actions import set_cap
from panels.core.models import User
from panels.method.vocabulary import StudyKind
from panels.tables.faults import BadInput, Fault

NEXT_WAVE = "Another wave was started from the command line."


@transaction.atomic
def make_audit(folder: Folder, lead: User) -> Audit:
    """Frozen, or not at all."""
    settings, described = folder.settings, Described(folder.settings)
    values = {"name": settings.name, "owner": settings.owner, "repeats": settings.repeats}
    values["criteria"] = described.criteria
    values["assisted"] = settings.judge is not None
    with naming():
        audit = create_audit(Audit(study_kind=StudyKind.QUESTIONS.value, **values), actor=lead)
        fill_defaults(audit, actor=lead)
        asked = questions_in(folder, described)
        additions = Additions(described.products, described.entities, described.languages, asked)
        add_to_draft(audit, additions, actor=lead)
    if folder.facts:
        from panels.audits.facts.tables import read_facts  # It brings the pages, slow to import.

        with designing(audit, "referencefact", actor=lead):
            store_facts(audit, read_facts(audit, folder.facts).new, actor=lead)
    for product, table in connections_in(audit, folder):
        connect(audit, product, table, lead)
    with naming():
        freeze(audit, actor=lead)
        set_cap(audit, settings.max_cost, actor=lead)
    return audit


def questions_in(
    folder: Folder, described: Described, audit: Audit | None = None
) -> list[Question]:
    tags = [language.tag for language in described.languages]
    names = [entity.name for entity in described.entities]
    table = read_questions(folder.questions, tags, names, questions_of(audit) if audit else {})
    remedy = "Other rows word this question otherwise in this language. Correct or remove it."
    if table.outvoted:
        raise BadInput(Fault(QUESTIONS, remedy, row, "wording") for row, *_ in table.outvoted)
    return table.questions


def refuse_changes(file: str, changes: Sequence[str]) -> None:
    if changes:
        raise BadInput(Fault(file, f"{change} {ONLY_ADDS}") for change in changes)


def connections_in(
    audit: Audit, folder: Folder
) -> Iterator[tuple[Product | None, ConnectionTable]]:
    """Of the products that are stored, and of the judge model, which has no product."""
    products = {product.name: product for product in audit.products.all()}
    yield from ((products[t.name], t) for t in folder.settings.products if t.name in products)
    if folder.settings.judge:
        yield None, folder.settings.judge


def connect(
    audit: Audit,
    product: Product | None,
    table: ConnectionTable,
    lead: User,
    *,
    amendment: Amendment | None = None,
    keep_model: bool = False,
) -> None:
    stored = audit.connections.filter(product=product).first()
    connection = stored or Connection(audit=audit, product=product)
    for name in ("base_url", "key_variable", "concurrency", "search_agreed"):
        setattr(connection, name, getattr(table, name))
    for name in ("input", "output", "search"):
        setattr(connection, f"price_{name}", getattr(table.price, name))
    choice = ModelChoice(**{name: getattr(table, name) for name in MEASURED})
    choice.provider = table.provider.value
    place = f"product “{product}”" if product else "judge"
    held = stored.choice_in() if stored else choice
    fixed = [
        key for key in ("provider", "web_search") if getattr(held, key) != getattr(choice, key)
    ]
    refuse_changes(SETTINGS, [f"The {place} has changed in: {key}." for key in fixed])
    with naming(place):
        chosen = held if keep_model else choice
        save_connection(connection, chosen, actor=lead, operator=True, amendment=amendment)
