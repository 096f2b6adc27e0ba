"""Reading, marking and erasing the answers of a question audit, which may have no participant."""

from django.db import transaction

from geo1000.lifecycle.erasure.actions import erase, erase_again_job
from geo1000.operations.integrity import faults
from panels.core.models import Job
from panels.observations.serializers import ObservationSerializer
from tests.panels.observations.helpers import address, imported, listed, refusal
from tests.question_audits import answer_all

SECRET = "Its founder lives at 12 Observatory Lane, and takes calls there on every working day."
ROW = {"product": "Orion AI", "question": "identity", "language": "en", "answer": SECRET}


def test_an_answer_without_a_participant_is_read_marked_and_erased(
    question_audit, lead, client, api, run_jobs
):
    audit, (answer, *others) = question_audit, answer_all(question_audit, text=lambda _: SECRET)
    client.force_login(lead)
    page = f"/audits/{audit.slug}/observations/{answer.pk}/"
    client.post(f"{page}tags/", {"tags": "odd"})
    client.post(page, {"reason": "WRONG_PRODUCT", "note": "A note", "revision": 0})
    shown = client.get(page).text
    assert all(words in shown for words in ("Through an API", "Orion AI", "odd", "A note"))
    found = client.get(f"/audits/{audit.slug}/observations/?product=Vega+Chat&question=prices")
    assert len(found.context["rows"]) == 4
    assert "bservation" not in found.text.partition("<main")[2].replace("observations", "")
    assert set(listed(audit)[0]) == set(ObservationSerializer().fields) - {"panel", "levels"}
    assert not any(row["reused_text"] for row in listed(audit))

    for _twice in range(2):
        client.post(f"/audits/{audit.slug}/erasure/answers/{answer.pk}/", {"confirm": "on"})
        run_jobs()
    whole = api(lead).get(address(audit, f"observations/{answer.pk}/")).json()
    assert (whole["answer"], whole["tags"], whole["outcome"]) == (None, [], "UNKNOWN")
    assert whole["history"][-1]["title"] == "The answer was erased"
    assert "A note" not in client.get(page).text
    assert "takes no tags" in client.post(f"{page}tags/", {"tags": "odd"}).text
    assert len(listed(audit, search="observatory lane")) == len(others)
    assert audit.ledger.entries.filter(kind="answer.erased").count() == 1
    assert list(faults()) == []


def test_neither_a_restore_nor_an_import_brings_erased_text_back(
    question_audit, lead, api, run_jobs
):
    audit, rows = question_audit, [ROW | {"participant": "P-1"}, ROW | {"language": "tr"}]
    imported(audit, rows)
    alone = audit.observations.get(language="tr")
    with transaction.atomic():
        erasure = address(audit, f"observations/{alone.pk}/erasure/")
        assert api(lead).post(erasure, {"confirm": "another"}).status_code == 400
        api(lead).post(erasure, {"confirm": alone.code})
        run_jobs()
        erase(audit.participants.get(), actor=lead)
        transaction.set_rollback(True)  # as restoring an older backup does
    assert len(listed(audit, search="observatory")) == 2

    assert erase_again_job(Job()) == {"erased": 2}
    assert "Give the row its repeat" in refusal(audit, rows)
    assert imported(audit, [row | {"repeat": 1} for row in rows]) == (0, 2)
    assert listed(audit, search="observatory") == []
    assert list(faults()) == []
