"""What the upgrade derives anew from answers that were stored before it."""

from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from geo1000.operations.integrity import faults
from panels.core.database.guards import drop_guards, install_guards
from panels.fieldwork import migrations
from panels.fieldwork.models import ObservationText
from panels.fieldwork.validity import check_validity
from panels.tables.spelling import fold
from tests.panels.fieldwork.helpers import frozen_with_two_prompts, observe
from tests.panels.observations.helpers import ids


@pytest.fixture
def upgrade(db):
    """Guards are off during a migration. The test's rollback brings them back."""
    drop_guards()
    [path] = Path(migrations.__file__).parent.glob("*_derived_from_answers.py")
    steps = import_module(f"{migrations.__name__}.{path.stem}").Migration.operations
    return lambda: [step.code(apps, None) for step in steps]


def test_a_stored_answer_with_vowel_marks_is_found_without_them(upgrade, frozen):
    answer = "تَصْنَعُ الشَّرِكَةُ التلسكوبات"
    seen = observe(frozen, answer)
    ObservationText.objects.update(folded=fold(answer))
    assert ids(frozen, search="الشركة") == []
    upgrade()
    assert ids(frozen, search="الشركة") == [seen.code]


def test_of_two_stored_answers_to_a_prompt_in_a_slot_the_first_counts(upgrade, lead, run_jobs):
    audit = frozen_with_two_prompts(lead)
    first = observe(audit)
    check_validity(observe(audit), "WRONG_PROMPT", actor=lead)
    spare, needed = observe(audit, slot=first.slot), observe(audit, slot=first.slot)
    audit.observations.filter(pk=spare.pk).update(invalid="")
    upgrade()
    connection.check_constraints()
    install_guards()
    run_jobs()
    assert ids(audit, validity="valid") == [first.code, needed.code]
    assert audit.ledger.entries.latest("sequence").details["observation"] == spare.code
    assert list(faults()) == []
    check_validity(first, "WRONG_PROMPT", actor=lead)
    assert ids(audit, validity="valid") == [spare.code, needed.code]
