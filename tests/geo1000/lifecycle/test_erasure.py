import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from geo1000.lifecycle.erasure import actions
from geo1000.lifecycle.erasure.actions import erase, find_participants
from geo1000.operations.tasks import tidy
from geo1000.results.recompute import recompute
from languages.assessments.actions import assess_gates
from languages.findings.actions import trace
from languages.models import GateAssessment
from panels.core import jobs
from panels.core.models import Job
from panels.fieldwork import evidence
from panels.fieldwork.models import Claim, Contact
from panels.fieldwork.people import Person, name_people
from panels.fieldwork.validity import check_validity
from panels.fieldwork.vendors import make_entry_links
from sentinels.alarms.escalating import CHECKLIST, escalate
from tests.factories import lead_of, make_member
from tests.pages import hidden_fields
from tests.panels.fieldwork.arriving import Arrival, entry_link
from tests.panels.fieldwork.helpers import auditor_of, observe, open_slot, picture, screenshot
from tests.panels.judging.helpers import judge, make_judge, rate_as
from tests.panels.observations.helpers import address, imported, rating, refusal, row, send
from tests.reading import files_in

SECRET = "zebrafish"


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def traces(folder):
    """The tables and files that hold the secret or the screenshot."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            if SECRET in repr(cursor.fetchall()).lower():
                found.add(table)
    for file in filter(Path.is_file, folder.rglob("*")):
        if SECRET.encode() in file.read_bytes() or file.read_bytes() == picture("red"):
            found.add(file.relative_to(folder).parts[0])
    return found


def known_person(audit):
    seen = observe(
        audit,
        f"I keep a {SECRET}.",
        links=[f"https://example.org/{SECRET}"],
        screenshots=[screenshot("red")],
    )
    contact = f"{SECRET}@example.org"
    Contact.objects.create(participant=seen.participant, details=contact, folded=contact)
    place = seen.participant.assignments.get()
    make_entry_links(audit, audit.slots.filter(pk=place.slot_id), actor=lead_of(audit))
    Claim.objects.create(
        audit=audit,
        entry=audit.entry_links.last(),
        participant=seen.participant,
        assignment=place,
        place=place,
        link_version=0,
        vendor_id=f"{SECRET}-7",
    )
    return seen


@pytest.mark.django_db(transaction=True)
def test_erasure_leaves_no_trace_but_verdicts_and_digests(frozen, lead, api, tmp_path):
    seen = judge(known_person(frozen), "CRITICAL", claim=SECRET, note=f"A {SECRET}?")
    person, digest = seen.participant, seen.digest
    check_validity(seen, "", note=f"Shows the {SECRET}", actor=lead)
    more = row(participant=person.pseudonym, panel="SENTINEL", answer=SECRET, prompt=SECRET)
    imported(frozen, [more])
    imported(frozen, [rating(judge=name, note=SECRET) for name in "xy"], "import-ratings")
    refusal(frozen, [row("failed", answer=f"{SECRET}\0")])
    send(frozen, [more])
    other = observe(frozen, "Another person’s answer", screenshots=[screenshot("blue")])
    recompute(frozen)
    reviewer, alarms = make_member(frozen, "reviewer"), [frozen.alarms.get().number]
    escalate(frozen, alarms, checked=CHECKLIST, evidence=f"It says {SECRET}.", actor=reviewer)
    card = recompute(frozen).card
    entries = frozen.ledger.entries.count()
    assert len(traces(tmp_path)) == 8

    url = address(frozen, f"participants/{person.pk}/erasure/")
    confirmed = {"confirm": person.pseudonym}
    assert api(auditor_of(frozen)).post(url, confirmed).status_code == 403
    assert api(lead).post(url, {"confirm": "yes"}).status_code == 400
    for _ in range(2):
        jobs.run(api(lead).post(url, confirmed).data["id"])

    assert traces(tmp_path) == set()
    assert frozen.ledger.entries.count() == entries + 1
    kept = api(lead).get(address(frozen, f"observations/{seen.pk}/")).data
    assert (kept["answer"], kept["outcome"], kept["digest"]) == (None, "CRITICAL", digest)
    assert recompute(frozen).card == card
    assert (tmp_path / other.evidence.get().path).exists()


@pytest.mark.parametrize(
    ("module", "step"), [(actions, "discard_full_bundles"), (evidence, "settle")]
)
def test_an_erasure_that_is_killed_finishes_by_itself(
    frozen, lead, tmp_path, monkeypatch, module, step
):
    seen = known_person(frozen)
    job = actions.start_erasing(seen.participant, actor=lead)
    with monkeypatch.context() as patch:
        patch.setattr(module, step, sys.exit)
        with pytest.raises(SystemExit):
            jobs.run(job.pk)
    assert "evidence" in traces(tmp_path)
    Job.objects.update(heard_at=job.heard_at - jobs.SILENCE)
    jobs.run(jobs.unfinished().get(jobs.silent()).pk)
    assert traces(tmp_path) == set()


@pytest.mark.parametrize("healer", ["the clock", "an erasure"])
def test_the_screenshot_of_a_capture_that_never_committed_goes(frozen, lead, tmp_path, healer):
    kept, other = observe(frozen, screenshots=[screenshot("blue")]), observe(frozen)
    with transaction.atomic():
        lost = observe(frozen, screenshots=[screenshot("red"), screenshot("blue")])
        # As when two captures store one file at the same moment.
        default_storage.save(lost.evidence.earliest("pk").path, screenshot("red"))
        transaction.set_rollback(True)
    assert traces(tmp_path) == {"evidence"}
    tidy() if healer == "the clock" else erase(other.participant, actor=lead)
    files = files_in(tmp_path)
    assert files == [tmp_path / kept.evidence.get().path]


def test_a_shared_file_stays_until_its_last_link_goes(frozen, lead, tmp_path):
    first, second = (observe(frozen, screenshots=[screenshot("red")]) for _ in range(2))
    erase(first.participant, actor=lead)
    assert traces(tmp_path) == {"evidence"}
    erase(second.participant, actor=lead)
    assert traces(tmp_path) == set()


def test_an_import_does_not_bring_erased_text_back(frozen, lead, tmp_path):
    rows = [row(participant="p", answer=SECRET)]
    imported(frozen, rows)
    erase(frozen.participants.get(), actor=lead)
    assert imported(frozen, rows) == (0, 1)
    assert "was erased" in refusal(frozen, [row("b", participant="p", answer=SECRET)])
    assert "was erased" in refusal(frozen, [rating(note=SECRET)], "import-ratings")
    assert traces(tmp_path) <= {"uploads"}


def test_an_erased_answer_leaves_the_judges_queue(frozen, lead):
    seen = observe(frozen)
    rate_as(make_judge(frozen), seen, "CRITICAL")
    erase(seen.participant, actor=lead)
    seen.refresh_from_db()
    assert (seen.awaits_judges, seen.outcome) == (False, "CRITICAL")


def test_a_participant_is_found_by_pseudonym_vendor_id_or_contact(frozen, lead, api):
    person = known_person(frozen).participant
    for known_as in (person.pseudonym, f"{SECRET}-7", f" {SECRET.upper()}@example "):
        assert list(find_participants(frozen, known_as)) == [person]
    found = api(lead).post(address(frozen, "participants/find/"), {"known_as": person.pseudonym})
    assert [each["contact"] for each in found.data["results"]] == [f"{SECRET}@example.org"]
    assert not find_participants(frozen, "nobody")


def test_evidence_that_quotes_a_participant_goes_and_its_statement_stays(
    frozen, lead, client, tmp_path
):
    seen = judge(observe(frozen, f"They sell a {SECRET} to each of their customers."), "ISSUE")
    reviewer, tags = make_member(frozen, "reviewer"), [seen.language]
    quote = f"One says “SELL A {SECRET} to  each”."
    fact = seen.ratings.first().fact
    for owner in ("AUDIT", None):
        trace(frozen, fact, tags, owner, quote, actor=reviewer)
    assess_gates(frozen, tags, ["prompt"], "PASSED", quote, actor=reviewer)
    assess_gates(frozen, tags, ["reference"], "PASSED", "They sell telescopes.", actor=reviewer)
    card = recompute(frozen).card

    erase(seen.participant, actor=lead)
    assert traces(tmp_path) == set()
    assert [one.evidence for one in GateAssessment.objects.all()] == [None, "They sell telescopes."]
    assert recompute(frozen).card == card
    client.force_login(lead)
    assert "Erased together with" in client.get(f"/audits/{frozen.slug}/gates/").text
    assert "They sell telescopes." in client.get(f"/audits/{frozen.slug}/history/changes/").text
    assess_gates(frozen, tags, ["prompt"], "FAILED", "Read again.", actor=reviewer)


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("+90 555 010 00 00", "+905550100000"),
        ("+90 555 010 00 00", "05550100000"),
        ("0555-010-0000", "+90 (555) 010 00 00"),
        ("Evenings only: 05550100000", "555 010"),
        ("٠٥٥٥ ٠١٠ ٠٠٠٠", "5550100000"),
    ],
)
def test_a_phone_number_is_found_however_it_is_grouped(frozen, lead, stored, typed):
    line = [Person("P-1", stored), Person("P-2", "+90 555 999 11 22")]
    name_people(open_slot(frozen), line, actor=lead)
    assert [str(person) for person in find_participants(frozen, typed)] == ["P-1"]


@pytest.fixture
def database_file(transactional_db, monkeypatch):
    """With a write-ahead log, which the site switches on where SQLite is recent enough."""
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite has this log")
    options = connection.settings_dict["OPTIONS"]
    with monkeypatch.context() as patch:
        patch.setitem(options, "init_command", options["init_command"].replace("=DELETE", "=WAL"))
        connection.close()
        assert connection.cursor().execute("PRAGMA journal_mode").fetchone() == ("wal",)
        yield Path(connection.settings_dict["NAME"])
    # The next connection switches back, which it can do only while it is alone.
    for thread in threading.enumerate():
        if thread.name == "heartbeat":
            thread.join()
    connection.close()


def holds_secret(database_file):
    """Read by another process: closing the file here would drop this one's locks on it."""
    files = [database_file, f"{database_file}-wal"]
    return subprocess.run(["grep", "-qs", SECRET, *files]).returncode == 0


@pytest.mark.parametrize("checkpointed", [True, False])
def test_erased_text_leaves_the_database_file_and_its_log(
    database_file, frozen, lead, checkpointed
):
    person = observe(frozen, f"I keep a {SECRET}.").participant
    if checkpointed:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    assert holds_secret(database_file)
    jobs.run(actions.start_erasing(person, actor=lead).pk)
    assert not holds_secret(database_file)


@pytest.mark.parametrize("finisher", ["the job", "the clock"])
def test_an_erasure_is_not_done_while_a_reader_needs_the_old_pages(
    database_file, frozen, lead, finisher
):
    job = actions.start_erasing(observe(frozen, SECRET).participant, actor=lead)
    with closing(sqlite3.connect(database_file)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM fieldwork_observationtext").fetchall()
        jobs.run(job.pk)
    assert Job.objects.get(pk=job.pk).state == Job.State.QUEUED
    assert not frozen.observations.exclude(text=None).exists()

    Job.objects.update(heard_at=job.heard_at)
    jobs.run(job.pk) if finisher == "the job" else tidy()
    assert not holds_secret(database_file)


def test_a_label_goes_unless_it_is_common_enough_for_a_card(frozen, lead, tmp_path):
    common = [observe(frozen, model_label="Orion 2", plan="Free") for _ in range(2)]
    own = judge(observe(frozen, model_label="Orion 2", plan=f"Paid by the {SECRET} shop"))
    card = recompute(frozen).card
    erase(own.participant, actor=lead)
    own.refresh_from_db()
    assert (own.model_label, own.plan, traces(tmp_path)) == ("Orion 2", "", set())
    assert recompute(frozen).card == card
    for seen, plan in [(own, "Rewritten"), (common[0], "")]:
        with pytest.raises(IntegrityError), transaction.atomic():
            frozen.observations.filter(pk=seen.pk).update(plan=plan)


def test_an_old_confirmation_erases_no_answer_that_it_did_not_show(frozen, lead, client, run_jobs):
    arrival = Arrival(entry_link(frozen), "V1")
    page = reverse("lifecycle:erase", args=[frozen.slug, Claim.objects.get().participant_id])
    typed = {"confirm": "on"}
    client.force_login(lead)
    old = hidden_fields(client.get(page))
    arrival.answer(screenshots=[screenshot()])
    warned = client.post(page, old | typed)
    run_jobs()
    assert "after you opened the page: Observations; Screenshots." in warned.text
    assert frozen.observations.get().evidence.exists()
    client.post(page, hidden_fields(warned) | typed)
    run_jobs()
    assert not frozen.observations.get().evidence.exists()
