"""Single answers of a question audit: by API, and by auditors in the browser."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from geo1000.operations.integrity import faults
from panels.audits.waves import close_wave, open_wave
from panels.core.errors import Refused
from panels.fieldwork.capture import Capture
from panels.fieldwork.models import Hold
from panels.fieldwork.questions.holds import take_next
from panels.fieldwork.questions.recording import record_answer
from tests.factories import make_member
from tests.panels.fieldwork.helpers import screenshot
from tests.panels.fieldwork.test_contention import CLIENTS, at_once
from tests.panels.observations.helpers import address, listed
from tests.question_audits import make_question_audit

ANSWER = {"answer": "It makes telescopes."}


@pytest.fixture
def audit(lead):
    return make_question_audit(lead, arrival="auditors")


def auditors(audit):
    return [make_member(audit, "auditor", name) for name in ("first", "second")]


def sitting_down(audit, auditor):
    """A browser, and the address of the question that it is shown."""
    client = Client()
    client.force_login(auditor)
    return client, client.post(f"/audits/{audit.slug}/ask/", {"language": "en"}).url


def test_a_script_sends_what_is_missing_until_nothing_is(question_audit, lead, api):
    audit, client, sent = question_audit, api(lead), []
    following = address(audit, "answers/missing/?page_size=5")
    while following:
        page = client.get(following).json()
        for planned in page["results"]:
            reply = client.post(address(audit, "answers/"), planned | ANSWER, format="json")
            assert reply.status_code == 201, reply.data
        sent, following = sent + page["results"], page["next"]

    assert len(sent) == audit.observations.count() == 16
    products = [planned["product"] for planned in sent]
    assert all(one != other for one, other in zip(products[::2], products[1::2], strict=True))
    assert [p["question"] for p in sent] != sorted(p["question"] for p in sent)
    assert client.get(address(audit, "answers/missing/")).json()["results"] == []
    cells = client.get(address(audit, "answers/progress/")).json()["results"]
    assert [(cell["stored"], cell["missing"]) for cell in cells] == [(4, 0)] * 4

    close_wave(audit.wave_set.get(number=1), reason="Done.", actor=lead)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    again = client.post(address(audit, "answers/"), sent[-1] | ANSWER, format="json")
    assert (again.status_code, again.data) == (200, reply.data)
    other = client.post(address(audit, "answers/"), sent[-1] | {"answer": "No."}, format="json")
    assert other.status_code == 409
    assert audit.observations.count() == 16
    assert list(faults()) == []


def test_a_bad_answer_is_refused_with_its_field(question_audit, lead, api):
    audit = question_audit
    good = {"product": "Orion AI", "question": "prices", "language": "tr", "repeat": 1} | ANSWER
    for field, value, cause in [
        ("product", "Orion", "Did you mean 'Orion AI'?"),
        ("question", "owner", "No question with this key"),
        ("entity", "Lyra", "not asked about this entity"),
        ("prompt", "How much?", "word for word"),
        ("repeat", 3, "last repeat"),
        ("repeat", None, "which repeat"),
        ("language", None, "several languages"),
        ("answer", " ", "Paste the answer"),
        ("links", ["javascript:alert(1)"], "is a script"),
    ]:
        body = {name: one for name, one in (good | {field: value}).items() if one is not None}
        reply = api(lead).post(address(audit, "answers/"), body, format="json")
        assert reply.status_code == 400
        [error] = reply.json()["errors"]
        assert error["field"] == field
        assert cause in error["message"]
    by_an_auditor = api(make_member(audit, "auditor"))
    assert by_an_auditor.post(address(audit, "answers/"), good, format="json").status_code == 403
    assert api(lead).get(address(audit, "answers/missing/?language=de")).status_code == 400
    assert not audit.observations.exists()


def test_an_auditor_is_led_through_their_language_and_counts_once(audit):
    client, page = sitting_down(audit, auditors(audit)[0])
    assert "Example Instruments" in client.get(page).text
    long_answer = {"answer": "It makes telescopes. " * 5, "model_label": "Model 1"}
    second = client.post(page, long_answer | {"screenshots": screenshot()}).url
    assert client.post(page, long_answer | {"screenshots": screenshot()}).url == second
    assert "The first one stands" in client.post(page, ANSWER).text
    assert "has its answer already" in client.get(page).text
    assert "Model 1" not in client.get(second).text  # It is another product's turn.

    page = client.post(second, long_answer).url
    assert "Model 1" in client.get(page).text
    for _left in range(6):
        page = client.post(page, {"access_failure": "on"}).url
    assert "English (0 left)" in client.get(page).text
    answers = listed(audit)
    assert len(answers) == 8
    assert len({answer["participant"] for answer in answers}) == 1
    assert [answer["reused_text"] for answer in answers] == [False] * 6 + [True] * 2
    assert audit.observations.filter(evidence__isnull=False).count() == 1
    assert not Hold.objects.exists()
    assert list(faults()) == []
    assert "has 8 of its 16" in client.get(f"/audits/{audit.slug}/progress/").text


def test_a_question_is_one_auditors_until_they_are_idle_and_no_other_is_left(lead):
    audit = make_question_audit(lead, arrival="auditors", repeats=1, questions={"q": "{entity}?"})
    one, other = auditors(audit)
    (slow, kept), (quick, page) = sitting_down(audit, one), sitting_down(audit, other)
    assert page != kept == sitting_down(audit, one)[1]
    assert "Another auditor has this" in quick.post(kept, ANSWER).text
    quick.post(page, ANSWER)
    with pytest.raises(Refused, match="Other auditors are asking"):
        take_next(audit, "en", actor=other)

    Hold.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert "Send the answer" in slow.get(kept).text
    assert sitting_down(audit, other)[1] == kept
    assert "Another auditor has this" in slow.post(kept, ANSWER).text
    close_wave(audit.wave_set.get(number=1), reason="Enough.", actor=lead)
    late = quick.post(kept, ANSWER).text
    assert "This wave has closed" in late
    assert ANSWER["answer"] in late
    assert audit.observations.count() == 1


@pytest.mark.django_db(transaction=True)
def test_auditors_who_come_at_once_get_different_questions_and_a_place_takes_one_answer(audit):
    team = [make_member(audit, "auditor", f"auditor-{number}") for number in range(CLIENTS)]
    taken = at_once(lambda number: take_next(audit, "en", actor=team[number]))
    assert len({planned.code for planned in taken}) == CLIENTS

    Hold.objects.all().delete()

    def send(number):
        with suppress(Refused):
            wave = audit.wave_set.get(number=1)
            return record_answer(wave, taken[0], Capture(**ANSWER), actor=team[number]).created

    assert at_once(send).count(True) == audit.observations.count() == 1
