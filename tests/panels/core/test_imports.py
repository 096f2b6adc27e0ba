import json
import os
from unittest.mock import patch

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import path
from django.utils import translation
from django.utils.module_loading import import_string

from geo1000 import urls
from panels.core.api.endpoints import Endpoint
from panels.core.imports import api as import_api
from panels.core.imports.base import Import, Report, carry_out, discard_abandoned
from panels.core.imports.forms import NAMES, column_label
from panels.core.imports.views import ImportView
from panels.core.models import Job, Upload
from panels.method.vocabulary import Outcome
from panels.tables.columns import Column
from panels.tables.parsers import code
from panels.tables.reading import read_table
from tests.factories import make_user
from tests.pages import untouched_form
from tests.panels.tables.test_tables import workbook

pytestmark = pytest.mark.urls(__name__)


class Verdicts(Import):
    columns = (Column("outcome", code(Outcome), required=True), Column("judge"))

    def check(self):
        self.rows = read_table(self.source, self.columns, **self.layout)
        return Report(f"{self.rows.height} verdicts")

    def apply(self, job):
        if self.rows["judge"].count():
            return {"judges": self.rows["judge"].to_list()}
        return {"outcomes": self.rows["outcome"].to_list()}


class VerdictsPage(ImportView):
    kind = Verdicts
    title = "Verdicts"


class VerdictsEndpoint(Endpoint):
    def post(self, request):
        return import_api.respond(self, Verdicts)


urlpatterns = [
    path("verdicts/", VerdictsPage.as_view()),
    path("api/verdicts/", VerdictsEndpoint.as_view()),
    *urls.urlpatterns,
]


def grades():
    return SimpleUploadedFile("grades.csv", b"question,grade\none,A\ntwo,pass\n")


def test_a_person_maps_a_column_then_a_value_then_imports(lead, client, run_jobs):
    client.force_login(lead)
    address = client.post("/verdicts/", {"file": grades()}).url
    assert "This column is missing" in client.get(address).text
    (question,) = client.post(address, {"outcome": "grade"}).context["form"].unread
    answers = {"outcome": "grade", question: "ISSUE"}
    assert "2 verdicts" in client.post(address, answers).text
    assert not Job.objects.exists()
    client.post(address, answers | {"import": ""})
    run_jobs()
    assert Job.objects.get().result == {"outcomes": ["ISSUE", "PASS"]}


def test_the_preview_names_the_columns_that_it_passes_over(lead, client):
    client.force_login(lead)
    file = SimpleUploadedFile("t.csv", b"outcome,judg,<b>\nPASS,Ada,\n")
    page = client.post("/verdicts/", {"file": file}, follow=True).text
    assert "not imported: <bdi>judg, &lt;b&gt;</bdi>" in page


def test_a_file_that_is_no_table_is_not_kept(lead, client):
    client.force_login(lead)
    page = client.post("/verdicts/", {"file": SimpleUploadedFile("t.xlsx", b"PK\x03\x04")}).text
    assert "damaged" in page
    assert not Upload.objects.exists()


def test_an_upload_is_private_to_its_sender(lead, client):
    client.force_login(lead)
    address = client.post("/verdicts/", {"file": grades()}).url
    client.force_login(make_user("outsider"))
    assert client.get(address).status_code == 404


def send(client, **fields):
    layout = {"mapping": {"outcome": "grade"}, "values": {"outcome": {"A": "PASS"}}} | fields
    data = {name: json.dumps(value) for name, value in layout.items()}
    return client.post("/api/verdicts/", {"file": grades(), **data}, format="multipart")


def test_the_api_previews_without_keeping_anything(lead, api):
    assert send(api(lead), preview=True).json() == {"summary": "2 verdicts", "lists": {}}
    assert send(api(lead), preview=True, values={}).json()["faults"][0]["row"] == 2
    assert send(api(lead), mapping=["grade"]).status_code == 400
    assert not Upload.objects.exists()


def test_an_import_that_runs_again_adds_nothing_and_leaves_no_file(
    lead, api, run_jobs, django_capture_on_commit_callbacks
):
    assert send(api(lead)).status_code == 202
    kept = Upload.objects.get().path
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    job = Job.objects.get()
    assert carry_out(job, **job.arguments) == {"outcomes": ["PASS", "PASS"]}
    assert not default_storage.exists(kept)


def turkish():
    return SimpleUploadedFile("t.csv", "outcome,judge\nPASS,Sudan’ın\n".encode("cp1254"))


def test_a_person_sees_the_guessed_letters_and_chooses_the_right_ones(lead, client, run_jobs):
    client.force_login(lead)
    address = client.post("/verdicts/", {"file": turkish()}).url
    page = client.get(address).text
    assert all(words in page for words in ("Sudan’ın", "Sudan’ýn"))
    assert "not text in one encoding" in client.get(f"{address}&encoding=utf-8").text
    client.post(
        f"{address}&encoding=cp1252", {"outcome": "outcome", "judge": "judge", "import": ""}
    )
    run_jobs()
    assert Job.objects.get().result == {"judges": ["Sudan’ýn"]}
    unicode = client.post("/verdicts/", {"file": grades()}, follow=True)
    assert unicode.context["code_page"] is None


@pytest.mark.parametrize(("encoding", "word"), [("cp1254", "Sudan’ın"), ("cp1252", "Sudan’ýn")])
def test_the_api_takes_an_encoding_and_shows_its_words(lead, api, encoding, word):
    fields = {"file": turkish(), "encoding": encoding, "preview": True}
    report = api(lead).post("/api/verdicts/", fields, format="multipart").json()
    assert list(report["lists"].values()) == [[word]]


@pytest.mark.django_db
def test_a_file_that_has_lost_its_upload_expires_too():
    old, new = (default_storage.save(f"uploads/{name}", grades()) for name in ("old", "new"))
    os.utime(default_storage.path(old), (0, 0))
    discard_abandoned()
    assert (default_storage.exists(old), default_storage.exists(new)) == (False, True)


def test_many_faults_do_not_push_the_form_out_of_sight(lead, client):
    client.force_login(lead)
    rows = "".join(f"q{n},grade {n}\n" for n in range(20))
    file = SimpleUploadedFile("grades.csv", f"question,outcome\n{rows}".encode())
    page = client.post("/verdicts/", {"file": file}, follow=True).text
    shown, folded = page.partition('class="error-summary"')[2].split("<details>")
    assert (shown.count("<li>"), folded.count("<li>")) == (5, 15)


def two_sheets():
    sheets = {
        name: {"A1": ["outcome"], "A2": [outcome]}
        for name, outcome in (("Draft", "PASS"), ("Final ", "ISSUE"))
    }
    return SimpleUploadedFile("t.xlsx", workbook(**sheets))


def test_a_person_chooses_among_sheets_that_fit(lead, client, run_jobs):
    client.force_login(lead)
    address = client.post("/verdicts/", {"file": two_sheets()}).url
    page = client.get(address).text
    assert all(words in page for words in ("Several sheets", "sheet=Final+"))
    assert "sheet=Draft" in client.get(f"{address}&sheet=Gone").text
    client.post(f"{address}&sheet=Final+", {"outcome": "outcome", "import": ""})
    run_jobs()
    assert Job.objects.get().result == {"outcomes": ["ISSUE"]}


def test_the_api_takes_a_sheet(lead, api, run_jobs):
    api(lead).post("/api/verdicts/", {"file": two_sheets(), "sheet": "Final "}, format="multipart")
    run_jobs()
    assert Job.objects.get().result == {"outcomes": ["ISSUE"]}


def test_the_api_refuses_a_mapping_that_it_would_ignore(lead, api):
    refusal = send(api(lead), mapping={"outcome": "grade", "jugde": "question"})
    assert (refusal.status_code, "no column 'jugde'" in refusal.text) == (400, True)


def test_going_back_after_an_import_says_that_it_is_done(lead, client, run_jobs):
    client.force_login(lead)
    address = client.post("/verdicts/", {"file": SimpleUploadedFile("t", b"outcome\nPASS")}).url
    confirmation = {"outcome": "outcome", "import": ""}
    client.post(address, confirmation)
    run_jobs()
    for page in client.get(address, follow=True), client.post(address, confirmation, follow=True):
        assert "imported already" in page.text
    assert Job.objects.count() == 1


@pytest.mark.parametrize(("deaths", "state"), [(1, Job.State.DONE), (2, Job.State.FAILED)])
def test_a_file_whose_reading_keeps_stopping_the_server_is_given_up(
    lead, api, run_jobs, deaths, state
):
    def die(self):
        left.append(Upload.objects.get().options)  # as a killed process leaves them
        raise SystemExit

    left = []
    send(api(lead))
    job = Job.objects.get()
    for _ in range(deaths):
        with patch.object(Verdicts, "check", die), pytest.raises(SystemExit):
            carry_out(job, **job.arguments)
        Upload.objects.update(options=left[-1])
    run_jobs()
    assert (Job.objects.get().state, Upload.objects.count()) == (state, 0)


@pytest.mark.parametrize("change", [{"judge": ""}, {"outcome": "second"}])
def test_a_changed_choice_is_previewed_before_it_is_imported(lead, client, change):
    client.force_login(lead)
    file = SimpleUploadedFile("t.csv", b"outcome,second,judge\nPASS,ISSUE,Ada\n")
    address = client.post("/verdicts/", {"file": file}).url
    page = client.post(
        address, untouched_form(client.get(address), address) | change | {"import": ""}
    )
    assert ("you changed a choice" in page.text, Job.objects.exists()) == (True, False)
    client.post(address, untouched_form(page, address) | {"import": ""})
    assert Job.objects.get().arguments["layout"]["mapping"].items() >= {
        (name, header or None) for name, header in change.items()
    }


def test_a_failed_import_links_back_to_its_preview(lead, client, run_jobs):
    client.force_login(lead)
    address = client.post("/verdicts/", {"file": grades()}).url
    watching = client.post(address, {"outcome": "grade", "import": ""}).url
    run_jobs()
    assert f'<a href="{address}">Go back' in client.get(watching).text
    for elsewhere in ("//example.org/", "javascript:alert(1)", ""):
        page = client.get(watching.partition("?")[0], {"back": elsewhere})
        assert '<a href="/">Go back' in page.text


def test_every_column_is_labelled_in_the_language_of_the_page(settings):
    kinds = map(import_string, settings.IMPORTS.values())
    names = {column.name for kind in kinds for column in kind.columns}
    assert names == set(NAMES)
    assert all(column_label(name) == name for name in names)
    with translation.override("tr"):
        assert column_label("country") == "Ülke (country)"
