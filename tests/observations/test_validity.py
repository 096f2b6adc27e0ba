from geo1000.workflow.observations.sight import removals_count, unchecked_count
from panels.judging.ratings import correct
from tests.factories import make_member
from tests.fieldwork.helpers import auditor_of, observe
from tests.judging.helpers import assessment, judge
from tests.observations.helpers import address, ids, sent_by_participant


def test_only_participants_captures_wait_for_a_check(frozen, api):
    first, second = sent_by_participant(frozen), sent_by_participant(frozen)
    observe(frozen)
    auditor = auditor_of(frozen)
    assert unchecked_count(auditor, frozen) == 2
    api(auditor).post(address(frozen, f"observations/{first.pk}/validity/"), {"reason": ""})
    assert unchecked_count(auditor, frozen) == 1
    assert ids(frozen, validity="unchecked") == [second.code]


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
