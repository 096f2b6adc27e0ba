import json

from geo1000.results.recompute import recompute
from panels.audits.models import Role
from tests.factories import make_member
from tests.panels.judging.helpers import judge, make_judge, rate_as
from tests.queries import queries_in

API = "/api/v1/judging"
PASS = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE"}


def test_a_judge_declares_rates_and_corrects(api, frozen, answer):
    client = api(make_member(frozen, Role.JUDGE))
    assert client.post(f"{API}/items/").status_code == 204
    [blank] = client.get(f"{API}/declarations/").json()["results"]
    assert blank["languages_in_scope"] == ["ar", "en", "tr"]
    address = f"{API}/declarations/{blank['audit']}/"
    declared = blank | {"languages": {"en": "high"}}
    assert [client.put(address, declared).status_code for _ in range(3)] == [200, 200, 409]
    assert client.get(f"{API}/").json() == {"waiting": 1, "disputes": []}

    item = f"{API}/items/{client.post(f'{API}/items/').json()['id']}"
    assert client.post(f"{item}/release/").status_code == 204
    assert client.post(f"{item}/rating/", {"outcome": "PASS"}).status_code == 400
    assert client.post(f"{item}/rating/", PASS).status_code == 201
    mended = PASS | {"outcome": "ISSUE", "error": "TIME", "reason": "Misread"}
    assert client.post(f"{item}/rating/", mended).status_code == 409
    assert client.post(f"{item}/consensus/", mended).status_code == 409
    assert client.post(f"{item}/correction/", mended).status_code == 201
    own = client.get(f"{API}/ratings/").json()["results"]
    assert [(r["outcome"], r["reason"]) for r in own] == [("PASS", ""), ("ISSUE", "Misread")]


def test_a_lead_reads_progress_and_finished_ratings(api, client, frozen, lead, answer):
    judge(answer, "ISSUE", claim="It sells cars")
    recompute(frozen)
    root = f"/api/v1/audits/{frozen.slug}"
    overview = api(lead).get(f"{root}/judging/").json()
    assert overview["languages"][1]["agreement"]["raw"]["value"] == 1
    assert len(overview["declarations"]) == 2
    ratings = api(lead).get(f"{root}/ratings/", {"observation": answer.code}).json()["results"]
    assert [rating["claim"] for rating in ratings] == ["It sells cars"] * 2

    client.force_login(lead)
    counts = client.get(f"/audits/{frozen.slug}/judging/counts.json").getvalue()
    assert json.loads(counts)[0] == {
        "judge": "First judge",
        "email": "first-judge@example.org",
        "language": "en",
        "ratings": 1,
    }


def test_a_lead_finishes_a_language_by_page_or_endpoint(api, client, frozen, lead, answer):
    rate_as(make_judge(frozen, languages=["en"]), answer)
    client.force_login(lead)
    sent = {"language": "en", "reason": "Nobody else reads it"}
    page = client.post(f"/audits/{frozen.slug}/judging/finish/", sent, follow=True)
    assert "1 answer in English, by Lead" in page.text
    again = api(lead).post(f"/api/v1/audits/{frozen.slug}/judging/closures/", sent)
    assert (again.status_code, again.json()["rule"]) == (409, "CH07-N24")


def test_two_judges_in_a_dispute_know_its_answer_by_one_reference(client, frozen, answer):
    def page_of(user, rating):
        client.force_login(user)
        [dispute] = client.get(f"{API}/").json()["disputes"]
        return dispute["reference"], client.get(f"/judging/items/{rating.item_id}/consensus/").text

    first, second = make_judge(frozen, "first-judge"), make_judge(frozen, "second-judge")
    mine, theirs = rate_as(first, answer, "PASS"), rate_as(second, answer, "ISSUE")
    (reference, page), (same, _page) = page_of(first, mine), page_of(second, theirs)
    assert reference == same
    assert f"Second judge</bdi>, who also knows it as answer {reference}." in page

    rate_as(make_judge(frozen, "third-judge"), answer)
    settled = client.get(f"/judging/items/{theirs.item_id}/consensus/").text
    assert ("needs no consensus" in settled, "Record the consensus" in settled) == (True, False)


def test_more_judges_cost_the_overview_no_further_query(client, frozen, lead):
    client.force_login(lead)
    addresses = [f"{root}/audits/{frozen.slug}/judging/" for root in ("", "/api/v1")]
    counts = []
    for names in (["first"], ["second", "third"]):
        for name in names:
            make_judge(frozen, name)
        counts.append([queries_in(client.get, address) for address in addresses])
    assert counts[0] == counts[1]
