from geo1000.operations import integrity
from panels.judging import hand_backs
from panels.judging.disputes import disputes_of
from panels.judging.models import HandBack, HandBackNote
from panels.judging.queue import next_item, waiting_count
from panels.judging.settling import close_judging, erase_ratings
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import make_judge, rate_as
from tests.reading import words_of


def test_an_answer_that_is_handed_back_goes_to_others_and_never_drops_out(
    api, client, frozen, lead, answer, judges
):
    first, second, third = judges
    address = f"/judging/items/{next_item(actor=third).pk}/hand-back/"
    client.force_login(third)
    assert "Give the reason" in client.post(address, {"reason": "other"}).text
    for _again in range(2):
        assert client.post(address, {"reason": "tie", "note": "I wrote it."}).status_code == 302
    assert (HandBack.objects.count(), waiting_count(third), next_item(actor=third)) == (1, 0, None)

    client.force_login(lead)
    page = f"/audits/{frozen.slug}/judging/handed-back/"
    assert "I have a tie to this story or its subject I wrote it." in words_of(
        client.get(page).text
    )
    listing = f"/api/v1/audits/{frozen.slug}/judging/hand-backs/"
    assert [one["note"] for one in api(lead).get(listing).json()["results"]] == ["I wrote it."]
    make_judge(frozen, "lead")
    assert api(lead).get(listing).json()["results"] == []
    hand_backs.hand_back(next_item(actor=lead).pk, "language", actor=lead)
    assert api(lead).get(listing).json()["results"] == []

    rated = rate_as(first, answer, "PASS")
    rate_as(second, answer, "ISSUE")
    too_late = api(first).post(
        f"/api/v1/judging/items/{rated.item_id}/hand-back/", {"reason": "tie"}
    )
    assert too_late.status_code == 409
    assert [dispute.partner for dispute in disputes_of(first)] == [second.name]
    assert list(integrity.faults()) == []
    erase_ratings(frozen, frozen.observations.all(), actor=lead)
    assert not HandBackNote.objects.exists()


def test_a_judge_cannot_hand_back_every_answer_of_a_kind(api, frozen, lead, monkeypatch):
    monkeypatch.setattr(hand_backs, "ALLOWED_AT_FIRST", 1)
    monkeypatch.setattr(hand_backs, "RATINGS_FOR_ANOTHER", 1)
    judge = make_judge(frozen)
    for _answer in range(3):
        observe(frozen, language="en")

    def hand_back():
        address = f"/api/v1/judging/items/{next_item(actor=judge).pk}/hand-back/"
        return api(judge).post(address, {"reason": "distress"}).status_code

    assert [hand_back(), hand_back()] == [204, 409]
    rate_as(judge, next_item(actor=judge).observation)
    assert hand_back() == 204
    close_judging(frozen, "en", "Nobody is left.", actor=lead)
    outcomes = frozen.observations.values_list("outcome", flat=True)
    assert sorted(outcomes) == ["PASS", "UNKNOWN", "UNKNOWN"]
