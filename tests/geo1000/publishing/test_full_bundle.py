from zipfile import ZipFile

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.storage import InMemoryStorage, default_storage

from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.full_bundle import actions as full_bundle
from geo1000.publishing.full_bundle.evidence_index import GATES, items_of
from geo1000.results.studies import study_of
from languages.assessments.actions import assess_gates
from panels.audits.models import Membership, Role
from panels.core.errors import Refused
from panels.fieldwork.models import Contact
from panels.method.card import compute_card
from panels.method.study_format import read_study
from panels.method.vocabulary import Gate, GateState
from tests.factories import make_frozen, make_member
from tests.panels.fieldwork.helpers import observe, picture, screenshot
from tests.panels.judging.helpers import judge, make_judge, rate_as
from tests.paths import STUDIES
from tests.reading import files_in

TEXT = "Example Instruments is a licensed law firm."
STUDY = STUDIES / "awkward-cases"


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT


@pytest.fixture
def answer(frozen):
    return judge(observe(frozen, TEXT, screenshots=[screenshot()]), "CRITICAL", note="Not a firm")


def contents(path):
    with ZipFile(path) as archive:
        return {name.removeprefix("data/"): archive.read(name) for name in archive.namelist()}


def test_it_holds_every_item_of_evidence_and_gives_the_card(frozen, lead, answer):
    Contact.objects.create(participant=answer.participant, details="participant@example.org")
    judge(observe(make_frozen(lead), "An answer in another audit"), "CRITICAL")
    reviewer = make_member(frozen, Role.REVIEWER)
    for state in (GateState.FAILED, GateState.PASSED):
        assess_gates(frozen, ["tr"], [Gate.PROMPT], state, f"Found {state}", actor=reviewer)
    path = full_bundle.export(frozen, actor=lead)
    files = contents(path)
    assert b'"FAILED"' in files[GATES]
    assert b"Found FAILED" in files[GATES.replace("historical_gate_assessment", "statement_note")]
    assert len(items_of(frozen)) == 40
    assert {item.file for item in items_of(frozen)} <= files.keys()
    assert TEXT.encode() in files["evidence/observation_text.csv"]
    assert b"Not a firm" in files["evidence/rating_text.csv"]
    assert len(files["evidence/sighting.csv"].splitlines()) == 2
    assert picture() in files.values()
    everything = b"".join(files.values())
    assert b"participant@example.org" not in everything
    assert b"another audit" not in everything
    assert compute_card(read_study(path)) == compute_card(study_of(frozen))
    assert verify(path).faults == []


def test_a_loaded_study_has_one_too(lead):
    loaded = load_study(STUDY, actor=lead)
    path = full_bundle.export(loaded.audit, actor=lead)
    assert verify(path).faults == []
    assert contents(path)["evidence/loaded-study.zip"] == loaded.file.read()


def test_screenshots_come_from_a_storage_that_has_no_paths(monkeypatch, frozen, lead):
    """As a bucket has none."""
    monkeypatch.setattr(default_storage, "_wrapped", InMemoryStorage())
    observe(frozen, screenshots=[screenshot()])
    assert picture() in contents(full_bundle.export(frozen, actor=lead)).values()


def test_an_erasure_leaves_no_copy_on_disk(api, run_jobs, storage, frozen, lead, answer):
    address = f"/api/v1/audits/{frozen.slug}/full-bundle/"
    assert api(lead).post(address).status_code == 202
    run_jobs()
    assert api(lead).get(address).getvalue().startswith(b"PK")
    assert api(make_member(frozen, Role.REVIEWER)).get(address).status_code == 404
    erase(answer.participant, actor=lead)
    assert api(lead).get(address).status_code == 404
    assert files_in(storage) == []
    assert TEXT.encode() not in b"".join(contents(full_bundle.export(frozen, actor=lead)).values())


def test_an_erasure_during_the_build_ends_it(monkeypatch, storage, frozen, lead, answer):
    def gather_then_erase(*arguments, gather=full_bundle.add_evidence):
        gather(*arguments)
        erase(answer.participant, actor=lead)

    monkeypatch.setattr(full_bundle, "add_evidence", gather_then_erase)
    with pytest.raises(Refused, match="erased meanwhile"):
        full_bundle.export(frozen, actor=lead)
    assert files_in(storage) == []


def test_a_rating_that_awaits_a_second_judge_is_left_out(frozen, lead):
    rate_as(make_judge(frozen), observe(frozen), "CRITICAL", note="My own view")
    files = contents(full_bundle.export(frozen, actor=lead))
    assert len(files["evidence/rating.csv"].splitlines()) == 1
    assert b"My own view" not in b"".join(files.values())


def test_a_judge_gets_none_while_their_own_rating_is_in_dispute(frozen, lead):
    answer, other = observe(frozen), make_judge(frozen)
    rate_as(make_judge(frozen, "lead"), answer, "PASS")
    rate_as(other, answer, "CRITICAL")
    with pytest.raises(PermissionDenied):
        full_bundle.export(frozen, actor=lead)
    rate_as(make_judge(frozen, "third"), answer, "CRITICAL")
    assert full_bundle.export(frozen, actor=lead).exists()


@pytest.mark.parametrize("role", [Role.JUDGE, Role.AUDITOR, Role.VIEWER])
def test_whoever_may_not_see_all_of_it_gets_none(frozen, lead, role):
    observe(frozen)
    if role == Role.JUDGE:
        make_judge(frozen, "lead")
    elif role == Role.AUDITOR:
        Membership.objects.create(audit=frozen, user=lead, role=role)
    user = make_member(frozen, role) if role == Role.VIEWER else lead
    for action in (full_bundle.start_export, full_bundle.download):
        with pytest.raises(PermissionDenied):
            action(frozen, actor=user)
