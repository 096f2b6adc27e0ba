from django.core.files.uploadedfile import SimpleUploadedFile

from panels.audits.facts.forms import MOST_BOXES
from panels.audits.models import Prompt, ReferenceFact
from panels.core.models import Job
from tests.pages import hidden_fields
from tests.queries import queries_in


def test_thousands_of_facts_are_paged_and_searched(question_draft, lead, client):
    client.force_login(lead)
    address = f"/audits/{question_draft.slug}/facts/"
    few = queries_in(client.get, address)
    entity = question_draft.entities.get()
    ReferenceFact.objects.bulk_create(
        ReferenceFact(audit=question_draft, entity=entity, statement=f"Şube {n}.", source="List")
        for n in range(2000)
    )
    assert queries_in(client.get, address) == few
    assert "Page 1 of 21" in client.get(address).text
    found = client.get(address, {"q": "1999 ŞUBE"}).context["facts"]
    assert [fact.statement for fact in found] == ["Şube 1999."]


def test_among_many_questions_a_facts_own_are_typed(question_draft, lead, client, api):
    Prompt.objects.bulk_create(
        Prompt(audit=question_draft, name=f"q{n}") for n in range(MOST_BOXES)
    )
    client.force_login(lead)
    address = f"/audits/{question_draft.slug}/facts/add/"
    typed = hidden_fields(client.get(address)) | {"statement": "It is old.", "source": "Register"}
    assert "no question named “q99”" in client.post(address, typed | {"questions": "q1\nq99"}).text
    assert client.post(address, typed | {"questions": "q7\r\n q1\r\n"}).status_code == 302
    listed = api(lead).get(f"/api/v1/audits/{question_draft.slug}/facts/", {"question": "q7"})
    assert [fact["questions"] for fact in listed.json()["results"]] == [["q1", "q7"]]


def test_a_table_is_one_amendment_and_a_second_upload_none(question_audit, lead, api, run_jobs):
    def upload(**fields):
        file = SimpleUploadedFile("facts.csv", b"fact,source,questions\nA,S,prices\nB,S,\n")
        address = f"/api/v1/audits/{question_audit.slug}/versions/facts/"
        return api(lead).post(address, {"file": file, "reason": "New.", **fields}, "multipart")

    assert upload(preview=True).json()["summary"] == "New facts: 2."
    jobs = [upload().json()["id"] for _ in range(2)]
    run_jobs()
    assert sorted(Job.objects.get(pk=key).state for key in jobs) == ["done", "failed"]
    assert (question_audit.versions.count(), question_audit.referencefact_set.count()) == (2, 3)
