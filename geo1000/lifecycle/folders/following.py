"""Making an audit from a folder, and following the folder's later additions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from geo1000.lifecycle.amendments.additions import extend
from geo1000.lifecycle.amendments.facts import amend_facts
from geo1000.lifecycle.folders.audit_file import FACTS, QUESTIONS, SETTINGS, ConnectionTable, Folder
from geo1000.lifecycle.folders.records import ONLY_ADDS, Described, naming, not_among
from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.creation import create_audit
from panels.audits.design.defaults import fill_defaults
from panels.audits.design.drafts import designing
from panels.audits.design.versions import Amendment, amending
from panels.audits.facts.actions import store_facts
from panels.audits.facts.tables import read_facts
from panels.audits.models import Audit, Product
from panels.audits.questions.additions import Additions, add_to_draft
from panels.audits.questions.rhythm import Rhythm, following_period, periods
from panels.audits.questions.tables import read_questions
from panels.audits.questions.wordings import Question, questions_of
from panels.audits.waves import MOST_WAVES
from panels.collecting.connections.actions import MEASURED, save_connection
from panels.collecting.models import Connection, ModelChoice
from panels.collecting.runs.actions import set_cap
from panels.core.models import User
from panels.method.vocabulary import StudyKind
from panels.tables.faults import BadInput, Fault
from panels.tables.spelling import fold

REASON = "The audit’s files were added to."
NEXT_WAVE = "Another wave was started from the command line."


class _Undone(Exception):
    """Leaves an amendment, which stores nothing then."""


@transaction.atomic
def make_audit(folder: Folder, lead: User) -> Audit:
    """Frozen, or not at all."""
    settings, described = folder.settings, Described(folder.settings)
    values = {"name": settings.name, "owner": settings.owner, "repeats": settings.repeats}
    values["assisted"] = settings.judge is not None
    with naming():
        audit = create_audit(Audit(study_kind=StudyKind.QUESTIONS.value, **values), actor=lead)
        fill_defaults(audit, actor=lead)
        asked = _questions(folder, described)
        additions = Additions(described.products, described.entities, described.languages, asked)
        add_to_draft(audit, additions, actor=lead)
    if folder.facts:
        with designing(audit, "referencefact", actor=lead):
            store_facts(audit, read_facts(audit, folder.facts).new, actor=lead)
    for product, table in _connections(audit, folder):
        _connect(audit, product, table, lead)
    with naming():
        freeze(audit, actor=lead)
        set_cap(audit, settings.max_cost, actor=lead)
    return audit


@transaction.atomic
def follow_folder(audit: Audit, folder: Folder, lead: User, *, next_wave: bool) -> bool:
    """Take over the connections and the cap at once, and additions from the next wave.

    Returns whether additions have to wait, since there is no next wave.
    """
    described = Described(folder.settings)
    _refuse(SETTINGS, list(described.changes(audit)))
    if not folder.settings.judge and audit.connections.filter(product=None).exists():
        _refuse(SETTINGS, ["The table [judge] is missing."])
    waiting = _amend(audit, folder, described, lead, next_wave=next_wave)
    for product, table in _connections(audit, folder):
        if audit.connections.filter(product=product).exists():
            _connect(audit, product, table, lead, keep_model=True)
    with naming():
        set_cap(audit, folder.settings.max_cost, actor=lead)
    return waiting


def _amend(
    audit: Audit, folder: Folder, described: Described, lead: User, *, next_wave: bool
) -> bool:
    """Without a next wave it is only tried, on a wave made for that, to refuse what is wrong."""
    has_wave = audit.wave_set.filter(opened_at=None).exists()
    if not (has_wave or next_wave) and audit.wave_set.count() >= MOST_WAVES:
        return False
    wave = periods(Rhythm.ONCE, timezone.localdate()) if next_wave else [following_period(audit)]
    reason = NEXT_WAVE if next_wave else REASON
    with suppress(_Undone), amending(audit, reason, actor=lead) as amendment:
        with naming():
            extend(amendment, Additions(waves=[] if has_wave else wave))
        added = _add(amendment, folder, described)
        if not (added if has_wave else next_wave):
            raise _Undone
    return added and not (has_wave or next_wave)


def _add(amendment: Amendment, folder: Folder, described: Described) -> bool:
    """Says whether the files hold anything new."""
    audit = amendment.audit
    asked = _questions(folder, described, audit)
    _refuse(QUESTIONS, list(_dropped(audit, asked)))
    subjects = Additions(
        not_among(list(audit.products.all()), described.products),
        not_among(list(audit.entities.all()), described.entities),
        not_among(list(audit.language_set.all()), described.languages),
    )
    with naming():
        added = extend(amendment, subjects)
    with naming(file=QUESTIONS):
        added |= extend(amendment, Additions(questions=asked))
    facts = read_facts(audit, folder.facts) if folder.facts else None
    missing = facts.missing if facts else list(audit.referencefact_set.all())
    _refuse(FACTS, [f"The fact “{fact.statement[:60]}” is missing." for fact in missing])
    if facts and facts.new:
        amend_facts(amendment, facts.new)
        added = True
    choices = audit.model_choices.count()
    for product, table in _connections(audit, folder):
        _connect(audit, product, table, amendment.actor, amendment=amendment)
    return added or audit.model_choices.count() > choices


def _questions(folder: Folder, described: Described, audit: Audit | None = None) -> list[Question]:
    tags = [language.tag for language in described.languages]
    names = [entity.name for entity in described.entities]
    table = read_questions(folder.questions, tags, names, questions_of(audit) if audit else {})
    remedy = "Other rows word this question otherwise in this language. Correct or remove it."
    if table.outvoted:
        raise BadInput(Fault(QUESTIONS, remedy, row, "wording") for row, *_ in table.outvoted)
    return table.questions


def _dropped(audit: Audit, asked: Sequence[Question]) -> Iterator[str]:
    given = {fold(question.name): question for question in asked}
    for key, stored in questions_of(audit).items():
        if key not in given:
            yield f"The question “{stored.name}” is missing."
        elif tags := sorted(stored.wordings.keys() - given[key].wordings.keys()):
            yield f"The question “{stored.name}” lacks its wording in: {', '.join(tags)}."


def _refuse(file: str, changes: Sequence[str]) -> None:
    if changes:
        raise BadInput(Fault(file, f"{change} {ONLY_ADDS}") for change in changes)


def _connections(audit: Audit, folder: Folder) -> Iterator[tuple[Product | None, ConnectionTable]]:
    """Of the products that are stored, and of the judge model, which has no product."""
    products = {product.name: product for product in audit.products.all()}
    yield from ((products[t.name], t) for t in folder.settings.products if t.name in products)
    if folder.settings.judge:
        yield None, folder.settings.judge


def _connect(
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
    _refuse(SETTINGS, [f"The {place} has changed in: {key}." for key in fixed])
    with naming(place):
        chosen = held if keep_model else choice
        save_connection(connection, chosen, actor=lead, operator=True, amendment=amendment)
