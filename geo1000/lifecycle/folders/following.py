"""Following a folder whose audit exists: additions amend it, and other changes are refused."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from geo1000.lifecycle.amendments.additions import extend
from geo1000.lifecycle.amendments.facts import amend_facts
from geo1000.lifecycle.folders.audit_file import FACTS, QUESTIONS, SETTINGS, Folder
from geo1000.lifecycle.folders.making import (
    NEXT_WAVE,
    connect,
    connections_in,
    questions_in,
    refuse_changes,
)
from geo1000.lifecycle.folders.records import Described, naming, not_among
from panels.audits.design.versions import Amendment, amending
from panels.audits.facts.tables import read_facts
from panels.audits.models import Audit
from panels.audits.questions.additions import Additions
from panels.audits.questions.rhythm import Rhythm, following_period, periods
from panels.audits.questions.wordings import Question, questions_of
from panels.audits.waves import MOST_WAVES
from panels.collecting.runs.actions import set_cap
from panels.core.models import User
from panels.tables.faults import BadInput, Fault
from panels.tables.spelling import fold

REASON = "The audit’s files were added to."


class _Undone(Exception):
    """Leaves an amendment, which stores nothing then."""


@transaction.atomic
def follow_folder(audit: Audit, folder: Folder, lead: User, *, next_wave: bool) -> bool:
    """Take over the connections and the cap at once, and additions from the next wave.

    Returns whether additions have to wait, since there is no next wave.
    """
    described = Described(folder.settings)
    refuse_changes(SETTINGS, list(described.changes(audit)))
    if not folder.settings.judge and audit.connections.filter(product=None).exists():
        refuse_changes(SETTINGS, ["The table [judge] is missing."])
    if folder.settings.judge and not audit.assisted:
        added = "The table [judge] was added, but people judge all of this audit’s answers."
        raise BadInput(Fault(SETTINGS, f"{added} Remove it, or give the audit a new name."))
    waiting = _amend(audit, folder, described, lead, next_wave=next_wave)
    for product, table in connections_in(audit, folder):
        if audit.connections.filter(product=product).exists():
            connect(audit, product, table, lead, keep_model=True)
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
    asked = questions_in(folder, described, audit)
    refuse_changes(QUESTIONS, list(_dropped(audit, asked)))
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
    refuse_changes(FACTS, [f"The fact “{fact.statement[:60]}” is missing." for fact in missing])
    if facts and facts.new:
        amend_facts(amendment, facts.new)
        added = True
    choices = audit.model_choices.count()
    for product, table in connections_in(audit, folder):
        connect(audit, product, table, amendment.actor, amendment=amendment)
    return added or audit.model_choices.count() > choices


def _dropped(audit: Audit, asked: Sequence[Question]) -> Iterator[str]:
    given = {fold(question.name): question for question in asked}
    for key, stored in questions_of(audit).items():
        if key not in given:
            yield f"The question “{stored.name}” is missing."
        elif tags := sorted(stored.wordings.keys() - given[key].wordings.keys()):
            yield f"The question “{stored.name}” lacks its wording in: {', '.join(tags)}."
