from django.urls import reverse

from geo1000.lifecycle.home.queues import removals_count, unchecked_count
from panels.judging.ratings import correct
from tests.factories import make_member
from tests.pages import hidden_fields
from tests.panels.fieldwork.helpers import auditor_of, observe
from tests.panels.judging.helpers import assessment, judge
from tests.panels.observations.helpers import address, ids, sent_by_participant


def test_only_participants_captures_wait_for_a_check(frozen, api):
    first, second = sent_by_participant(frozen), sent_by_participant(frozen)
    observe(frozen)
    auditor = auditor_of(frozen)
    assert unchecked_count(auditor, frozen) == 2
    api(auditor).post(address(frozen, f"observations/{first.pk}/validity/"), {"reason": ""})
    assert unchecked_count(auditor, frozen) == 1
    assert ids(frozen, validity="unchecked") == [second.code]


def test_a_second_checkers_page_does_not_undo_what_the_first_found(frozen, lead, client, api):
    seen = sent_by_participant(frozen)
    client.force_login(auditor_of(frozen))
    url = reverse("observations:detail", args=[frozen.slug, seen.pk])
    old = hidden_fields(client.get(url))
    api(lead).post(address(frozen, f"observations/{seen.pk}/validity/"), {"reason": "DUPLICATE"})
    page = client.post(url, old | {"reason": "valid", "note": "Looks fine"})
    assert ids(frozen, validity="invalid") == [seen.code]
    assert "Someone else changed" in page.text
    assert "Looks fine" in page.text
    assert client.post(url, hidden_fields(page) | {"reason": "valid"}).status_code == 302
    assert ids(frozen, validity="valid") == [seen.code]


def test_a_check_from_an_old_revision_may_agree_but_not_contradict(frozen, lead, api):
    own = address(frozen, f"observations/{sent_by_participant(frozen).pk}/")
    statuses = [
        api(lead).post(f"{own}validity/", {"reason": reason, "revision": 0}).status_code
        for reason in ("DUPLICATE", "", "WRONG_PROMPT", "DUPLICATE")
    ]
    assert statuses == [201, 409, 409, 201]
    assert api(lead).get(own).data["revision"] == 2


def test_a_removal_after_a_verdict_waits_for_a_reviewer_and_stays_in_the_history(frozen, lead, api):
    reviewer = make_member(frozen, "reviewer")
    seen = judge(observe(frozen), "ISSUE")
    first = seen.ratings.earliest("pk")
    correct(first.item_id, assessment("ISSUE", error="TIME", reason="Misread"), actor=first.judge)
    own = address(frozen, f"observations/{seen.pk}/")
    asked = api(auditor_of(frozen)).post(
        f"{own}validity/", {"reason": "DUPLICATE", "note": "Twice"}
    )
    assert asked.data["result"] == "requested"
    assert removals_count(reviewer, frozen) == 1
    [waiting] = api(reviewer).get(address(frozen, "removals/")).data["results"]
    assert waiting["note"] == "Twice"

    decision = address(frozen, f"removals/{waiting['id']}/decision/")
    assert api(lead).post(decision, {"approve": True}).status_code == 403
    assert api(reviewer).post(decision, {"approve": True}).status_code == 201
    assert api(reviewer).post(decision, {"approve": False}).status_code == 409
    assert removals_count(reviewer, frozen) == 0
    whole = api(lead).get(own).data
    assert whole["invalid"] == "DUPLICATE"
    assert [event["title"] for event in whole["history"]] == [
        "Recorded by an auditor",
        "Independent rating",
        "Independent rating",
        "Correction",
        "Removal requested",
        "Marked invalid",
    ]
    assert whole["history"][1]["details"]["Standing"] == "No longer counts."


def test_tags_are_replaced_as_a_whole(frozen, lead, api):
    url = address(frozen, f"observations/{observe(frozen).pk}/tags/")
    api(lead).put(url, {"tags": ["old"]})
    assert api(lead).put(url, {"tags": ["b", " a "]}).data == {"tags": ["a", "b"]}
    assert api(lead).put(url, {"tags": ["x" * 51]}).status_code == 400


def test_an_old_form_does_not_wipe_a_colleagues_tags(frozen, lead, api, client):
    seen = observe(frozen)
    client.force_login(lead)
    url = reverse("observations:tags", args=[frozen.slug, seen.pk])
    old = hidden_fields(client.get(url))
    api(lead).put(address(frozen, f"observations/{seen.pk}/tags/"), {"tags": ["theirs"]})
    assert "changed after you opened" in client.post(url, old | {"tags": "mine"}).text
    assert ids(frozen, tag="theirs") == [seen.code]
