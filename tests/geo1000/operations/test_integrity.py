from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext

from geo1000.demo.importing import import_rows
from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.starting.loading import load_study
from geo1000.operations.integrity import faults
from geo1000.results.recompute import recompute
from languages.models import GateAssessment
from panels.core.database.guards import drop_guards, install_guards
from panels.fieldwork.models import Evidence
from panels.fieldwork.validity import check_validity
from panels.observations.imports.observations import ObservationImport
from panels.observations.imports.ratings import RatingImport
from tests.geo1000.publishing.helpers import close, publish
from tests.panels.fieldwork.helpers import observe, screenshot
from tests.panels.judging.helpers import judge
from tests.paths import STUDIES
from tests.question_audits import answer_all, make_question_audit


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


@pytest.fixture
def imported(answer, lead):
    """An imported verdict, and one that comes from imported ratings."""
    audit = answer.audit
    row = {"country": "TR", "language": "tr", "answer": "Teleskop üretir."}
    judged = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE"}
    rows = [{"id": "judged", **row, **judged}, {"id": "rated", **row, **dict.fromkeys(judged)}]
    import_rows(ObservationImport, "answers", rows, actor=lead, slug=audit.slug)
    check_validity(judge(observe(audit)), "WRONG_PROMPT", actor=lead)
    close(audit)
    rows = [{"observation": "rated", "judge": name, **judged} for name in ("one", "two")]
    import_rows(RatingImport, "ratings", rows, actor=lead, slug=audit.slug)
    GateAssessment.objects.create(
        audit=audit, language="tr", gate="PROMPT", state="FAILED", made_by=lead
    )


def observations(change, where="TRUE"):
    return f"UPDATE fieldwork_observation SET {change} WHERE {where}"


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        (observations("outcome = 'PASS', error = ''", "outcome = 'ISSUE'"), "The verdict of"),
        (observations("outcome = 'UNKNOWN'", "code = 'judged'"), "verdict of observation 'judged'"),
        (observations("outcome = 'UNKNOWN'", "code = 'rated'"), "verdict of observation 'rated'"),
        (
            observations("outcome = '', drift = '', awaits_judges = TRUE", "code = 'rated'"),
            "verdict",
        ),
        (observations("drift = 'UNUSABLE'"), "The verdict of"),
        (observations("invalid = ''"), "The validity of"),
        (observations("invalid = 'DUPLICATE'", "code = 'judged'"), "The validity of"),
        (observations("country = 'MT'", "code = 'judged'"), "The observation with id"),
        (observations("language = 'de'", "slot_id IS NOT NULL"), "The observation with id"),
        (observations("wave = 2"), "The observation with id"),
        (observations("panel = 'SENTINEL'"), "The observation with id"),
        (observations("observed_at = recorded_at"), "The observation with id"),
        (observations("participant_id = (SELECT min(id) FROM fieldwork_participant)"), "with id"),
        (observations("received = 'UNKNOWN,,,'"), "The observation with id"),
        ("UPDATE judging_rating SET judge_label = 'one' WHERE imported", "The rating with id"),
        ("UPDATE judging_rating SET stage = 'third'", "The rating with id"),
        ("DELETE FROM judging_rating WHERE imported", "records 2 ratings"),
        ("UPDATE fieldwork_validitycheck SET after_verdict = FALSE", "validity check with id"),
        ("UPDATE countries_cell SET population = 5", "'cell' is not what was frozen"),
        ("UPDATE countries_country SET status = 'CE-1'", "'country' is not what was frozen"),
        ("UPDATE audits_audit SET estimate = 31", "'audit' is not what was frozen"),
        ("UPDATE fieldwork_slot SET country = 'MT'", "'slots' is not what was frozen"),
        ("UPDATE audits_wave SET closed_at = NULL", "differs from its history"),
        ("UPDATE languages_gateassessment SET state = 'PASSED'", "differs from its history"),
        ("DELETE FROM languages_gateassessment", "differs from its history"),
    ],
)
def test_a_change_to_what_decides_a_figure_is_found(imported, statement, fault):
    assert list(faults()) == []
    behind_the_guards(statement)
    assert fault in "\n".join(faults())


def test_a_verdict_passed_off_as_a_last_word_is_found(frozen):
    key = observe(frozen).pk
    behind_the_guards(observations("outcome = 'UNKNOWN', drift = 'UNKNOWN', awaits_judges = FALSE"))
    behind_the_guards(f"INSERT INTO judging_earlyverdict VALUES ({key}, '')")
    assert f"The early verdict with id {key} was altered." in "\n".join(faults())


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
    file = load_study(STUDIES / "nothing-observed", actor=None).file
    Path(file.path).write_bytes(b"other")
    assert list(faults()) == [f"The file {file.name} was altered."]
    Path(file.path).unlink()
    assert list(faults()) == [f"The file {file.name} is missing."]


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        (observations("repeat = repeat + 10"), "The observation with id"),
        (observations("digest = 'other'"), "is not the one in the ledger"),
        (observations("awaits_judges = FALSE"), "The verdict of"),
        (observations("awaits_judges = TRUE"), "The verdict of"),
        ("UPDATE audits_product SET name = name || '!'", "'product' is not what was frozen"),
        ("UPDATE audits_prompt SET is_open = FALSE", "'prompt' is not what was frozen"),
        ("""UPDATE audits_snapshot SET identical = '{"1": {"answers": 4, "keys": []}}'""", "ident"),
    ],
)
def test_a_change_to_a_question_audit_is_found(lead, statement, fault):
    questions = {"identity": "Who is {entity}?", "choice": "Which should I buy?"}
    audit = make_question_audit(lead, questions=questions, products=["Orion"], languages=["en"])
    answer_all(audit, text=lambda planned: "The same.")
    recompute(audit)
    assert list(faults()) == []
    behind_the_guards(statement)
    assert fault in "\n".join(faults())


def faults_found_in_processes():
    with patch("geo1000.operations.integrity.MANY", 0):
        return list(faults())


def make_an_answer_kinder():
    behind_the_guards("UPDATE fieldwork_observationtext SET answer = 'Kinder'")
    return list(faults())


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_several_processes_find_what_one_finds(site_after, database):
    site, _key = site_after("furnish", database=database)
    module = "tests.geo1000.operations.test_integrity"
    assert site.inside("faults_found_in_processes", module=module) == []
    found = site.inside("make_an_answer_kinder", module=module)
    assert len(found) == 2
    assert site.inside("faults_found_in_processes", module=module) == found
