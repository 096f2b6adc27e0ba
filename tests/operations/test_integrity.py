from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext

from geo1000.operations.integrity import faults
from geo1000.workflow.observations.erasure import erase
from geo1000.workflow.starting.loading import load_study
from panels.core.database.guards import drop_guards, install_guards
from panels.fieldwork.models import Evidence
from tests.cards.publishing import close, publish
from tests.fieldwork.helpers import observe, screenshot
from tests.judging.helpers import judge


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def answer(frozen):
    observation = observe(frozen, screenshots=[screenshot()], links=["https://example.org/ü"])
    return judge(observation, "ISSUE", note="It names the wrong product.")


def behind_the_guards(statement):
    connection.check_constraints()
    drop_guards()
    with connection.cursor() as cursor:
        cursor.execute(statement)
    connection.check_constraints()
    install_guards()


def test_honest_use_and_an_erasure_are_no_fault(answer, lead):
    assert list(faults()) == []
    erase(answer.participant, actor=lead)
    assert not Evidence.objects.exists()
    assert list(faults()) == []


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE core_ledgerentry SET details = '[]' WHERE sequence > 1", "altered at entry 2"),
        ("UPDATE audits_designversion SET design = '{}'", "Design version"),
        ("UPDATE fieldwork_observation SET digest = 'x'", "is not the one in the ledger"),
        ("UPDATE fieldwork_observationtext SET answer = 'Kinder'", "The text or list of files"),
        ("DELETE FROM fieldwork_observationtext", "The text or list of files"),
        ("DELETE FROM fieldwork_evidence", "The text or list of files"),
        ("UPDATE judging_rating SET outcome = 'PASS'", "is not the one in the ledger"),
        ("UPDATE judging_ratingtext SET note = ''", "The text of rating"),
        ("DELETE FROM core_ledgerentry WHERE kind = 'rating.made'", "not in the ledger: 2"),
        ("DELETE FROM core_ledgerentry WHERE kind LIKE 'observation%'", "not in the ledger: 1"),
    ],
)
def test_a_change_behind_the_guards_is_found(answer, statement, fault):
    behind_the_guards(statement)
    assert fault in "\n".join(faults())


def test_more_answers_cost_no_more_queries(answer, django_assert_num_queries):
    with CaptureQueriesContext(connection) as first:
        assert list(faults()) == []
    judge(observe(answer.audit, screenshots=[screenshot("red")]), "ISSUE", note="Another note")
    with django_assert_num_queries(len(first)):
        assert list(faults()) == []


def test_a_changed_or_lost_screenshot_is_found(answer):
    name = answer.evidence.get().path
    expected = [f"{answer.audit.slug}: The file {name} is missing or altered."]
    Path(default_storage.path(name)).write_bytes(b"other")
    assert list(faults()) == expected
    default_storage.delete(name)
    assert list(faults()) == expected


def test_a_changed_card_or_bundle_is_found(answer):
    close(answer.audit)
    bundle = Path(publish(answer.audit).bundle.path)
    assert list(faults()) == []
    with ZipFile(bundle, "a") as packed:
        packed.writestr("data/more.txt", "Added later")
    behind_the_guards("UPDATE cards_publishedcard SET card_json = '{}'")
    card, file = faults()
    assert card.endswith("is missing, or is not the one in the ledger.")
    assert file.endswith(f"{bundle.name} was altered.")


def test_a_changed_or_lost_study_is_found(db):
    file = load_study(Path("tests/studies/nothing-observed"), actor=None).file
    Path(file.path).write_bytes(b"other")
    assert list(faults()) == [f"The file {file.name} was altered."]
    Path(file.path).unlink()
    assert list(faults()) == [f"The file {file.name} is missing."]
