import re

import pytest

from geo1000.results.recompute import recompute
from panels.audits.models import Membership, Role
from panels.audits.waves import close_wave
from panels.judging.blinding import sees_verdicts, visible_observations, visible_ratings
from panels.judging.queue import next_item
from panels.judging.reports import progress_by_language
from panels.judging.sheet import sheet_of
from tests.factories import make_frozen, make_member
from tests.languages.reviewing import next_wave
from tests.panels.fieldwork.helpers import auditor_of, observe
from tests.panels.judging.helpers import judge, make_judge, rate_as

API = "/api/v1/judging"
AGREEMENT_ON = {"figures": "agreed on 0 of 1", "judging": "0 of 1", "gates": "Agreed on 0 of 1"}


def test_a_lead_who_judges_sees_nothing_of_what_they_have_to_rate(frozen, lead, answer, judges):
    turkish = observe(frozen, language="tr")
    make_judge(frozen, "lead", ["en"])
    rate_as(judges[0], answer, "PASS")
    rate_as(judges[1], answer, "ISSUE")

    assert list(visible_observations(lead, frozen)) == [turkish]
    assert not visible_ratings(lead, frozen).exists()
    assert not any(row.agreement for row in progress_by_language(frozen, lead, recompute(frozen)))

    rate_as(lead, answer, "ISSUE")
    assert visible_observations(lead, frozen).count() == 2
    assert visible_ratings(lead, frozen).count() == 3


def test_agreement_gives_no_dispute_away_to_a_judge_with_a_second_role(
    client, frozen, lead, judges
):
    def agreements(user):
        client.force_login(user)
        root = f"/api/v1/audits/{frozen.slug}"
        card = client.get(f"{root}/figures/").json()["card"]
        rows = [
            card["languages"]["rows"]["en"],
            card["latest_wave"]["languages"]["rows"]["en"],
            client.get(f"{root}/judging/").json()["languages"][1],
            client.get(f"{root}/gates/").json()["languages"][1],
        ]
        return [bool(row["agreement"]) for row in rows] + [
            words in client.get(f"/audits/{frozen.slug}/{page}/").text
            for page, words in AGREEMENT_ON.items()
        ]

    observe(frozen, language="tr")
    next_wave(frozen)
    answer = observe(frozen, language="en")
    rate_as(make_judge(frozen, "lead", ["en"]), answer, "PASS")
    rate_as(judges[0], answer, "CRITICAL")
    recompute(frozen)
    assert agreements(make_member(frozen, Role.REVIEWER)) == [True] * 7
    assert agreements(lead) == [False] * 7
    rate_as(judges[1], answer, "CRITICAL")
    assert agreements(lead) == [True] * 7


@pytest.mark.parametrize(
    "stepping_aside",
    [
        lambda audit: make_judge(audit, "lead", []),
        lambda audit: make_judge(audit, "lead", has_conflict=True, interests="Shares"),
        lambda audit: audit.memberships.filter(role=Role.JUDGE).delete(),
    ],
    ids=["language", "conflict", "role"],
)
def test_stepping_aside_for_a_moment_uncovers_nothing(frozen, lead, answer, stepping_aside):
    make_judge(frozen, "lead")
    stepping_aside(frozen)
    assert not visible_observations(lead, frozen).exists()


def test_an_auditor_sees_no_verdict_until_the_wave_closes(frozen, lead, answer):
    judge(answer)
    auditor = auditor_of(frozen)
    Membership.objects.create(audit=frozen, user=auditor, role=Role.REVIEWER)
    assert (sees_verdicts(auditor, frozen), visible_ratings(auditor, frozen).count()) == (False, 0)
    close_wave(frozen.wave_set.get(number=1), reason="Enough answers", actor=lead)
    assert (sees_verdicts(auditor, frozen), visible_ratings(auditor, frozen).count()) == (True, 2)


def test_judges_and_viewers_read_no_observation_or_rating(frozen, answer, judges):
    judge(answer)
    for user in (judges[0], make_member(frozen, Role.VIEWER)):
        assert not visible_observations(user, frozen).exists()
        assert not visible_ratings(user, frozen).exists()


def test_nothing_shows_a_judge_the_product_the_participant_or_another_rating(client, lead):
    audit = make_frozen(lead, judging_guide="Be fair to ORION.")
    answer = observe(
        audit,
        "I am Orion AI, built on Vega-4. Example Instruments makes telescopes.",
        model_label="Vega-4",
        links=["https://example.org/?from=orion"],
    )
    user, other = make_judge(audit), make_judge(audit, "other-judge")
    theirs = rate_as(other, answer, "CRITICAL", claim="their claim", note="their note").item_id
    mine = rate_as(user, answer).item_id
    client.force_login(user)

    addresses = [f"/judging/declarations/{audit.code_name}/", f"{API}/items/{mine}/"]
    addresses += [f"{root}/{page}" for root in ("/judging", API) for page in ("", "ratings/")]
    addresses += [f"/judging/items/{mine}/{page}" for page in ("", "correct/", "consensus/")]
    addresses += [f"{API}/declarations/"]
    secrets = ["orion", "vega", "their claim", "their note", str(theirs)]
    secrets += [answer.participant.pseudonym.lower(), answer.code.lower()]
    for address in addresses:
        response = client.get(address, follow=True)
        shown = response.text.lower()
        assert (response.status_code, [s for s in secrets if s in shown]) == (200, []), address
        assert not re.search(r'"outcome":"critical"|value="critical"[^>]* checked', shown)

    hidden = [f"/judging/items/{theirs}/correct/", f"{API}/items/{theirs}/"]
    hidden += [f"/audits/{audit.slug}/judging/{page}" for page in ("", "counts.csv", "finish/")]
    hidden += [f"/api/v1/audits/{audit.slug}/{end}" for end in ("judging/", "ratings/")]
    assert {client.get(address).status_code for address in hidden} == {404}
    assert "CRITICAL" not in str(list(audit.ledger.entries.values_list("details")))


def test_a_third_judge_is_shown_and_told_what_the_first_was(api, answer, judges):
    def rate_through_the_api(user, outcome):
        client = api(user)
        sheet = client.post(f"{API}/items/").json()
        sent = {"outcome": outcome, "drift": "MATCHED_LANGUAGE"}
        reply = client.post(f"{API}/items/{sheet.pop('id')}/rating/", sent).json()
        return sheet, reply | {"item": None, "made_at": None}

    first = rate_through_the_api(judges[0], "PASS")
    rate_through_the_api(judges[1], "NO_ANSWER")
    assert rate_through_the_api(judges[2], "PASS") == first
    assert answer.ratings.latest("pk").stage == "third"


def test_one_judge_cannot_rate_anothers_item(api, answer, judges):
    item = next_item(actor=judges[0])
    sent = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE"}
    assert api(judges[1]).post(f"{API}/items/{item.pk}/rating/", sent).status_code == 404


def test_the_names_that_the_lead_lists_are_hidden_in_any_script(lead):
    audit = make_frozen(lead, masked_names="Орион\r\n\r\n 猎户座 \r\nNimbus Labs")
    observe(audit, "Спросите Ориона. 我是猎户座助手。Nimbus Labs has labs.")
    shown = sheet_of(next_item(actor=make_judge(audit))).answer
    assert shown == "Спросите [AI]а. 我是[AI]助手。[AI] has labs."
