import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from completion_eval import reports
from completion_eval.models import ResultsFile
from panels.audits.models import Membership, Role
from panels.core.models import Job
from tests.factories import make_member, make_user

EVALUATIONS = "/api/v1/evaluations/"


@pytest.fixture
def start(api, lead):
    def started(**fields):
        response = api(lead).post(EVALUATIONS, {"name": "Trial"} | fields)
        assert response.status_code == 201, response.json()
        return f"{EVALUATIONS}{response.json()['id']}/"

    return started


@pytest.fixture
def send(api, lead):
    def sent(evaluation, file, **fields):
        upload = SimpleUploadedFile(file.name, file.read_bytes())
        return api(lead).post(f"{evaluation}files/", {"file": upload} | fields, format="multipart")

    return sent


@pytest.fixture
def add(send, run_jobs):
    def added(*arguments, **fields):
        job = send(*arguments, **fields).json()["id"]
        run_jobs()
        assert Job.objects.get(pk=job).state == Job.State.DONE, Job.objects.get(pk=job).errors

    return added


def page_of(evaluation):
    return evaluation.removeprefix("/api/v1")


def test_the_site_reports_what_the_command_line_does(
    api, lead, start, add, figures, three_settings
):
    evaluation = start(min_coverage=0.7, max_wrong=1)
    assert api(lead).get(f"{evaluation}report/").status_code == 409
    add(evaluation, three_settings)
    report = api(lead).get(f"{evaluation}report/?baseline=B").json()
    assert [s.pop("accepted_by_first_rule") for s in report["settings"].values()] == [
        False,
        False,
        True,
    ]
    offline = figures(
        "answers", three_settings, "--min-coverage", 0.7, "--max-wrong", 1, "--baseline", "B"
    )
    assert {name: report[name] for name in offline} == offline
    assert report["rule_changed"] is False
    assert api(lead).get(f"{evaluation}report/?baseline=Z").status_code == 400


def test_a_rule_changed_after_results_needs_a_reason_and_shows_as_changed(
    api, lead, client, start, add, three_settings
):
    evaluation, own = start(max_wrong=0), api(lead)
    assert own.patch(evaluation, {"max_wrong": 1, "revision": 0}).status_code == 200
    add(evaluation, three_settings)
    change = {"max_wrong": 3, "revision": 1}
    assert own.patch(evaluation, change).json()["errors"][0]["field"] == "reason"
    assert own.patch(evaluation, change | {"reason": "A should pass"}).status_code == 200
    assert own.patch(evaluation, change | {"reason": "From a stale copy"}).status_code == 409
    # Loading the results afresh does not make the new rule an old one.
    own.post(f"{evaluation}files/{ResultsFile.objects.get().pk}/withdraw/", {"reason": "Again"})
    add(evaluation, three_settings)
    report = own.get(f"{evaluation}report/").json()
    a = report["settings"]["A"]
    assert (report["rule_changed"], report["first_rule"]["max_wrong"]) == (True, 1)
    assert (a["accepted"], a["accepted_by_first_rule"], report["withdrawn_files"]) == (
        True,
        False,
        1,
    )
    history = own.get(f"{evaluation}history/").json()["results"]
    assert [(event["kind"], event["reason"]) for event in history[:3]] == [
        ("file_added", ""),
        ("file_withdrawn", "Again"),
        ("changed", "A should pass"),
    ]
    client.force_login(lead)
    assert "The rule was changed after results" in client.get(page_of(evaluation)).text
    assert "At most 3 wrong" in client.get(f"{page_of(evaluation)}history/").text


def test_a_preview_counts_questions_and_a_repeat_adds_nothing(
    api, lead, start, send, add, three_settings
):
    evaluation = start()
    assert send(evaluation, three_settings, preview=True).json() == {
        "summary": "Questions for each setting: 20.",
        "lists": {"Settings": ["A", "B", "C"]},
    }
    add(evaluation, three_settings)
    add(evaluation, three_settings)
    stored = ResultsFile.objects.get()
    assert (
        api(lead).get(f"{evaluation}files/{stored.pk}/").getvalue() == three_settings.read_bytes()
    )
    with pytest.raises(IntegrityError), transaction.atomic():
        ResultsFile.objects.update(rule={"max_wrong": 9})


def test_a_file_must_fit_those_already_loaded(start, send, add, write):
    evaluation = start()
    add(evaluation, write("old.csv", "id,outcome", "1,wrong", "2,wrong"))
    short = write("new.csv", "id,outcome", "1,wrong")
    (fault,) = send(evaluation, short, preview=True).json()["faults"]
    assert (fault["file"], fault["row"], fault["value"]) == ("old.csv", 3, "2")
    assert send(evaluation, short, preview=True, name="old").status_code == 409


def test_trec_runs_are_scored_with_the_judgments_that_came_first(
    api, lead, client, start, send, add, write
):
    evaluation = start(kind="trec")
    run = write("first", "1 Q0 a 1 2 r", "1 Q0 b 2 1 r")
    assert send(evaluation, run, preview=True).status_code == 400
    add(evaluation, write("qrels", "1 0 b 1", "2 0 b 1"))
    add(evaluation, run)
    add(evaluation, write("second", "1 Q0 b 1 1 r", "2 Q0 b 1 1 r"))
    report = api(lead).get(f"{evaluation}report/").json()
    assert {name: run["mrr"] for name, run in report["runs"].items()} == {
        "first": 0.25,
        "second": 1,
    }
    assert report["comparisons"][0]["differences"]["mrr"]["value"] == 0.75
    strict = api(lead).get(f"{evaluation}report/?k=2&k=3&cutoff=1").json()["runs"]["first"]
    assert (strict["top_k"], strict["mrr"]) == ({"2": 0.5, "3": 0.5}, 0)
    assert api(lead).get(f"{evaluation}report/?k=0").status_code == 400
    withdrawal = f"{evaluation}files/{ResultsFile.objects.get(is_judgments=True).pk}/withdraw/"
    assert api(lead).post(withdrawal, {"reason": "Old"}).status_code == 409
    client.force_login(lead)
    assert "each scored 0: 1." in client.get(page_of(evaluation)).text
    page = client.get(page_of(evaluation), {"k": "2, 3", "cutoff": "none"}).text
    assert all(text in page for text in ("Top-2", "Top-3", "Enter a whole number"))


@pytest.mark.parametrize("page", ["/evaluations/", "{}", "{}history/", EVALUATIONS])
def test_queries_do_not_grow_with_evaluations_or_files(
    lead, client, draft, start, add, write, page
):
    def queries():
        address = page.format(page_of(first))
        client.get(address)
        with CaptureQueriesContext(connection) as made:
            assert client.get(address).status_code == 200
        return len(made)

    client.force_login(lead)
    first, file = start(audit=draft.slug), write("a.csv", "id,outcome", "1,wrong")
    add(first, file)
    few = queries()
    for name in "bc":
        add(first, file, name=name)
        start(audit=draft.slug)
    assert queries() == few


def test_a_report_reads_its_files_once_and_follows_each_change(
    api, lead, start, add, write, monkeypatch
):
    def report():
        return api(lead).get(f"{evaluation}report/").json()["settings"]

    evaluation = start(max_wrong=0)
    add(evaluation, write("a.csv", "id,outcome", "1,wrong"))
    first = report()
    with monkeypatch.context() as patch:
        patch.delattr(reports, "rows_of")
        assert report() == first
    api(lead).patch(evaluation, {"max_wrong": 1, "revision": 0, "reason": "Too strict"})
    assert (first["a"]["accepted"], report()["a"]["accepted"]) == (False, True)
    add(evaluation, write("b.csv", "id,outcome", "1,correct"))
    assert list(report()) == ["a", "b"]


def test_only_answers_take_a_rule(api, lead):
    fields = {"name": "Trial", "kind": "completions", "max_wrong": 1}
    assert api(lead).post(EVALUATIONS, fields).status_code == 400


def test_exports_keep_intervals_and_names_stay_text(api, lead, client, start, add, write):
    evaluation, name = start(kind="completions"), "=<b>value</b>"
    lines = [
        {"query": "a", "candidates": ["a"], "country": "<i>"},
        {"query": "b", "candidates": []},
    ]
    add(evaluation, write("run.jsonl", *lines), name=name)
    table = api(lead).get(f"{evaluation}export/csv/").getvalue().decode("utf-8-sig")
    rows = {
        (row["group"], row["breakdown"], row["figure"]): row
        for row in csv.DictReader(io.StringIO(table))
    }
    mrr = rows["", "", "mrr"]
    assert (mrr["of"], mrr["value"], mrr["n"]) == (f"'{name}", "0.5", "2")
    assert float(mrr["low"]) < 0.5 < float(mrr["high"])
    assert rows["<i>", "country", "top_k.1"]["value"] == "1.0"
    client.force_login(lead)
    page = page_of(evaluation)
    assert json.loads(client.get(f"{page}report.json").getvalue())["runs"][name]["mrr"] == 0.5
    assert client.get(f"{page}report.xlsx").getvalue().startswith(b"PK")
    assert not any(tag in client.get(page).text for tag in ("<b>", "<i>"))


def test_an_evaluation_is_private_to_its_owner_or_its_audit(
    api, lead, client, draft, start, add, three_settings
):
    own, shared = start(), start(audit=draft.slug)
    viewer, auditor = make_member(draft, Role.VIEWER), make_member(draft, Role.AUDITOR)
    outsider = make_user("outsider", is_staff=True)

    def statuses(user, evaluation):
        client.force_login(user)
        page, file = page_of(evaluation), f"files/{files[evaluation]}/"
        reads = [client.get(page + end) for end in ("", "history/", "report.csv", file)]
        reads += [
            api(user).get(evaluation + end)
            for end in ("", "history/", "report/", "export/csv/", file)
        ]
        writes = [client.post(page + end) for end in ("change/", "files/add/", f"{file}withdraw/")]
        writes += [api(user).post(evaluation + end) for end in ("files/", f"{file}withdraw/")]
        writes.append(api(user).patch(evaluation))
        return {r.status_code for r in reads}, {r.status_code for r in writes}

    files = {}
    for evaluation in (own, shared):
        add(evaluation, three_settings)
        files[evaluation] = ResultsFile.objects.last().pk
    assert statuses(viewer, shared) == ({200}, {403})
    for user, evaluation in ((viewer, own), (auditor, shared), (outsider, own), (outsider, shared)):
        assert statuses(user, evaluation) == ({404}, {404})
    assert len(api(viewer).get(EVALUATIONS).json()["results"]) == 1
    new = {"name": "Trial", "audit": draft.slug}
    assert [api(user).post(EVALUATIONS, new).status_code for user in (viewer, outsider)] == [
        403,
        400,
    ]
    Membership.objects.filter(user=lead).delete()
    assert statuses(lead, shared) == ({404}, {404})


def test_from_a_rule_to_a_verdict_in_the_browser(visit, lead, write):
    grades = write(
        "tuned.csv", "text,grade,confidence", "x,A,0.9", "x,A,0.8", "y,B,0.3", "z,unanswered,"
    )
    page = visit("/evaluations/", lead)
    page.get_by_role("link", name="Start an evaluation").click()
    page.get_by_label("Name").fill("Support assistant")
    page.get_by_label("Least coverage").fill("0.5")
    page.get_by_label("Most wrong answers").fill("0")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("link", name="Add a file").click()
    page.get_by_label("File", exact=True).set_input_files(grades)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("outcome").select_option("grade")
    page.get_by_role("button", name="Check again").click()
    expect(page.get_by_role("alert")).to_contain_text("number the rows")
    page.get_by_label("“A” in outcome").select_option("correct")
    page.get_by_label("“B” in outcome").select_option("wrong")
    page.get_by_label("Number the rows").check()
    page.get_by_role("button", name="Check again").click()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("tuned answered 3 of 4 (75%)")).to_be_visible()
    expect(page.get_by_text("Not accepted")).to_be_visible()
    expect(page.get_by_text("2 answered (50%), 0 wrong")).to_be_visible()
    expect(page.get_by_role("img", name="tuned: with every answer kept")).to_be_visible()
