import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from geo1000.lifecycle.erasure.actions import erase, find_participants
from panels.core import jobs
from panels.core.models import Job
from panels.fieldwork.models import Contact
from panels.fieldwork.people import Person, name_people
from tests.factories import lead_of
from tests.panels.fieldwork.helpers import open_slot
from tests.panels.observations.helpers import address, as_csv, client_of


@pytest.fixture(autouse=True)
def _named(frozen, lead):
    line = [Person("A", "a@example.org"), Person("B", "b@example.org"), Person("C")]
    name_people(open_slot(frozen), line, actor=lead)


def run(audit, rows):
    sent = {"file": SimpleUploadedFile("people.csv", as_csv(rows))}
    job = client_of(lead_of(audit)).post(address(audit, "contacts/import/"), sent, "multipart")
    jobs.run(job.data["id"])
    return Job.objects.get(pk=job.data["id"])


def stored():
    return dict(Contact.objects.values_list("participant__pseudonym", "details"))


def test_the_file_of_links_comes_back_with_contact_details(frozen, lead, api):
    def download():
        text = api(lead).get(address(frozen, "links/export/csv/")).getvalue().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    rows = download()
    swapped = {"A": "b@example.org", "B": "a@example.org", "C": "+90 555 010 00 00"}
    result = run(frozen, [row | {"contact": swapped[row["participant"]]} for row in rows]).result
    assert (result["added"], result["replaced"], stored()) == (1, 2, swapped)
    assert [str(person) for person in find_participants(frozen, "555 010")] == ["C"]

    for same in (download(), [{"participant": "A", "contact": ""}]):
        assert run(frozen, same).state == "done"
    assert stored() == swapped
    entry = frozen.ledger.entries.get(kind="contacts.imported")
    assert entry.details == {"added": 1, "replaced": 2}


def test_phone_numbers_and_accents_are_stored_as_typed(frozen):
    typed = {"A": "05550100000", "B": "555.010.0000", "C": "ays\u0327e@example.org"}
    run(frozen, [{"participant": name, "contact": details} for name, details in typed.items()])
    assert stored() == typed | {"C": "ayşe@example.org"}


def test_one_bad_row_stores_nothing_and_leaves_no_address_in_the_job(frozen, lead):
    frozen.participants.create(pseudonym="D")
    erase(frozen.participants.create(pseudonym="E"), actor=lead)
    before = stored()
    for participant, contact, message in [
        ("Z", "z@example.org", "Nobody has this pseudonym"),
        ("z@example.org", "D", "Nobody has this pseudonym"),
        ("E", "e@example.org", "was erased"),
        ("D", "A@EXAMPLE.org", "CH07-N21"),
        ("D", "C@example.org", "CH07-N21"),
        ("C", "other@example.org", "Another row"),
        ("A", "9.0555E+11", "Format the column as text"),
        ("A", "9,0555E+11", "Format the column as text"),
        ("A", "905550100000.0", "Format the column as text"),
        ("A", "#DEĞER!", "Format the column as text"),
        ("A", "n/a", "leave the cell empty"),
        ("A", "-", "leave the cell empty"),
        ("D", "d" * 201, "at most 200"),
        ("D", "d\0@example.org", "null character"),
    ]:
        rows = [("C", "c@example.org"), (participant, contact)]
        errors = " ".join(run(frozen, [{"participant": p, "contact": c} for p, c in rows]).errors)
        assert message in errors
        assert "@" not in errors
        assert stored() == before
