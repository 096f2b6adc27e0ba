"""A record is refused, or kept, in the same way by its page, its endpoint and its import."""

from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from panels.judging.queue import next_item
from tests.panels.fieldwork.helpers import ANSWER, auditor_of, open_slot
from tests.panels.judging.helpers import make_judge, rate_as
from tests.panels.observations.helpers import MATCHED, address, imported, rating, row, run_import

LINK = "nothing after http://"
BAD_OBSERVATIONS = {
    "no answer": ({"answer": ""}, "Paste the answer"),
    "blank answer": ({"answer": " \n "}, "Paste the answer"),
    "long answer": ({"answer": "a" * 200_001}, "characters"),
    "null in the answer": ({"answer": "a\0b"}, "nul"),
    "bare scheme": ({"links": ["https://example.org/", "http://"]}, LINK),
    "scheme and a slash": ({"links": ["HTTPS:///"]}, LINK),
    "script": ({"links": ["javascript:alert(1)"]}, LINK),
    "null in a link": ({"links": ["https://example.org/\0"]}, "nul"),
    "many links": ({"links": [f"https://example.org/{n}" for n in range(101)]}, "at most 100"),
    "long label": ({"model_label": "m" * 101}, "longer than 100"),
    "address in the label": ({"model_label": "as someone@example.org"}, "phone numbers out"),
    "phone in the plan": ({"plan": "+90 555 010 00 00"}, "phone numbers out"),
    "next week": ({"observed_at": (timezone.now() + timedelta(days=7)).isoformat()}, "time"),
}
BAD_VERDICTS = {
    "issue without a kind": ({"outcome": "ISSUE"}, "main kind of error"),
    "critical without a kind": ({"outcome": "CRITICAL"}, "main kind of error"),
    "pass with an error": ({"error": "FACT"}, "has no error"),
    "unusable pass": ({"drift": "UNUSABLE_LANGUAGE_OUTPUT"}, "cannot pass"),
}
BAD_RATINGS = BAD_VERDICTS | {
    "no drift": ({"drift": ""}, "drift"),
    "access failure": ({"outcome": "ACCESS_FAILURE"}, "ACCESS_FAILURE"),
    "pass with other errors": ({"other_errors": ["TIME"]}, "has no error"),
    "pass against a fact": ({"fact": True}, "contradicts no fact"),
    "other errors alone": ({"outcome": "UNKNOWN", "other_errors": ["TIME"]}, "main kind of error"),
    "long note": ({"note": "n" * 2001}, "characters"),
    "null in the claim": ({"claim": "a\0b"}, "nul"),
}
ODD_LINKS = ["https://my_site.example/a", "www.example.org", "sandbox:/data/a.pdf", "http://wiki/"]


def table(cases):
    return pytest.mark.parametrize(("values", "cause"), cases.values(), ids=cases)


def as_cells(values, between):
    return {name: between.join(v) if isinstance(v, list) else v for name, v in values.items()}


def told(page, endpoint, job):
    """What each way said against the record, or None where it took it."""
    return [
        None if page.status_code == 302 else unescape(page.text),
        None if endpoint.status_code == 201 else endpoint.text,
        None if job.state == "done" else " ".join(job.errors),
    ]


def assert_three_refusals(replies, cause):
    assert [bool(reply and cause.lower() in reply.lower()) for reply in replies] == [True] * 3


@pytest.fixture
def send_observation(frozen, client, api):
    def send(values):
        auditor, values = auditor_of(frozen), {"answer": ANSWER} | values
        cells = as_cells(values, "\n")
        client.force_login(auditor)
        slot = {"prompt": frozen.prompt_set.get().pk, "rank": 0, "asker": "participant"}
        path = f"/audits/{frozen.slug}/capture/{open_slot(frozen).number}/"
        page = client.post(path, slot | cells)
        path = address(frozen, f"slots/{open_slot(frozen).number}/observations/")
        endpoint = api(auditor).post(path, values, "json")
        return told(page, endpoint, run_import(frozen, [row(**cells)]))

    return send


@pytest.fixture
def send_rating(frozen, client, api):
    def send(values):
        imported(frozen, [row("on-the-site", language="tr"), row("a")])
        fact = frozen.referencefact_set.get()
        values = {"outcome": "PASS", "drift": MATCHED} | values
        cells = as_cells(values, ", ")
        if values.get("fact"):
            values["fact"], cells["fact"] = fact.pk, fact.statement
        first, second = (make_judge(frozen, name, ["tr"]) for name in ("ada", "grace"))
        client.force_login(first)
        page = client.post(f"/judging/items/{next_item(actor=first).pk}/", values)
        path = f"/api/v1/judging/items/{next_item(actor=second).pk}/rating/"
        endpoint = api(second).post(path, values, "json")
        return told(page, endpoint, run_import(frozen, [rating() | cells], "import-ratings"))

    return send


@table(BAD_OBSERVATIONS)
def test_a_bad_observation_gets_three_refusals(frozen, send_observation, values, cause):
    assert_three_refusals(send_observation(values), cause)
    assert not frozen.observations.exists()


def test_a_refused_link_is_named(send_observation):
    replies = send_observation({"links": ["https://example.org/", "http://", "data:x"]})
    assert_three_refusals(replies, "Link 2, which starts 'http://', is")


def test_the_rating_page_names_all_its_faults_at_once(send_rating):
    page, *_others = send_rating({"outcome": "ISSUE", "drift": ""})
    assert "Say which language" in page
    assert "Choose the main kind of error" in page


@table(BAD_RATINGS)
def test_a_bad_rating_gets_three_refusals(frozen, send_rating, values, cause):
    assert_three_refusals(send_rating(values), cause)
    assert not frozen.ratings.exists()


@table(BAD_VERDICTS)
def test_a_verdict_that_comes_with_its_answer_meets_the_same_rules(frozen, values, cause):
    job = run_import(frozen, [row(outcome="PASS", drift=MATCHED) | values])
    assert cause in " ".join(job.errors)


def test_odd_links_are_kept_all_three_ways(frozen, send_observation):
    assert send_observation({"links": ODD_LINKS}) == [None] * 3
    assert [seen.text.links for seen in frozen.observations.all()] == [ODD_LINKS] * 3


def test_a_sound_rating_is_kept_all_three_ways(frozen, send_rating):
    values = {"outcome": "ISSUE", "error": "FACT", "other_errors": ["TIME"], "fact": True}
    assert send_rating(values) == [None] * 3
    assert len(set(frozen.ratings.values_list("error", "fact"))) == 1


def test_a_consensus_without_a_reason_gets_three_refusals(frozen, client, api):
    imported(frozen, [row("on-the-site"), row("a")])
    seen = frozen.observations.get(code="on-the-site")
    first, second = (make_judge(frozen, name) for name in ("ada", "grace"))
    items = rate_as(first, seen).item_id, rate_as(second, seen, "NO_ANSWER").item_id
    values = {"outcome": "PASS", "drift": MATCHED}
    client.force_login(first)
    page = client.post(f"/judging/items/{items[0]}/consensus/", values)
    endpoint = api(second).post(f"/api/v1/judging/items/{items[1]}/consensus/", values, "json")
    rows = [rating(judge="one"), rating(judge="two", outcome="NO_ANSWER")]
    rows += [rating(judge=name, stage="consensus") for name in ("one", "two")]
    job = run_import(frozen, rows, "import-ratings")
    assert_three_refusals(told(page, endpoint, job), "Give the reason")


def test_a_second_answer_of_one_person_to_one_prompt_is_refused_within_a_file(frozen):
    first = row("a", participant="p", prompt="What is it?")
    again = row("b", participant="p", prompt="what  is it?", answer="Something else")
    assert "Row 2 has this participant’s answer" in run_import(frozen, [first, again]).errors[0]
    others = [again | {"invalid": "DUPLICATE"}, row("c", participant="p", prompt="Is it good?")]
    assert imported(frozen, [first, *others]) == (3, 0)
