import json

import pytest
from django.urls import reverse

from geo1000.lifecycle.home.queues import unchecked_count
from panels.audits.models import Membership, Role
from panels.audits.waves import close_wave
from tests.factories import make_frozen, make_member
from tests.panels.fieldwork.helpers import auditor_of, observe, picture, screenshot
from tests.panels.judging.helpers import judge, make_judge, rate_as
from tests.panels.observations.helpers import (
    MATCHED,
    address,
    exported,
    ids,
    imported,
    listed,
    rating,
    refusal,
    row,
    sent_by_participant,
)


def test_an_auditor_learns_no_verdict_until_the_wave_closes(frozen, lead, api, client):
    seen = judge(observe(frozen), "CRITICAL", note="A grave mistake")
    observe(frozen, "Blocked", access_failure=True)
    auditor = auditor_of(frozen)
    client.force_login(auditor)
    everything = [
        client.get(reverse("observations:list", args=[frozen.slug])).text,
        client.get(reverse("observations:detail", args=[frozen.slug, seen.pk])).text,
        api(auditor).get(address(frozen)).text,
        api(auditor).get(address(frozen, f"observations/{seen.pk}/")).text,
        exported(frozen, "csv", user=auditor).decode(),
    ]
    for text in everything:
        assert seen.code in text
        assert not any(word in text for word in ("CRITICAL", "Critical", "grave", "FACT", MATCHED))
    assert [found["outcome"] for found in listed(frozen, auditor)] == ["ACCESS_FAILURE", ""]
    for rest in ("", "export/csv/"):
        for outcome in ("CRITICAL", "PASS", "NOT_JUDGED"):
            url = address(frozen, f"observations/{rest}?outcome={outcome}")
            assert api(auditor).get(url).status_code == 403
    assert api(auditor).get(address(frozen, "observations/export-ratings/csv/")).status_code == 403

    close_wave(frozen.wave_set.get(number=1), actor=lead, reason="Enough")
    assert ids(frozen, auditor, outcome="CRITICAL") == [seen.code]


def test_a_lead_who_judges_finds_no_trace_of_what_they_have_to_rate(frozen, lead, api, client):
    make_judge(frozen, "lead", ["en"])
    seen = sent_by_participant(frozen, screenshots=[screenshot()])
    file = seen.evidence.get().digest
    client.force_login(lead)
    assert ids(frozen) == ids(frozen, search="telescopes") == ids(frozen, id=seen.code) == []
    assert json.loads(exported(frozen)) == []
    assert unchecked_count(lead, frozen) == 0
    for page in (["detail"], ["tags"], ["evidence", file]):
        url = reverse(f"observations:{page[0]}", args=[frozen.slug, seen.pk, *page[1:]])
        assert client.get(url).status_code == 404
    for method, rest in [("get", ""), ("get", f"evidence/{file}/"), ("post", "validity/")]:
        url = address(frozen, f"observations/{seen.pk}/{rest}")
        assert getattr(api(lead), method)(url).status_code == 404
    assert "may not see" in refusal(frozen, [row(seen.code)])
    assert "that you may see" in refusal(frozen, [rating(seen.code)], "import-ratings")

    rate_as(lead, seen)
    assert ids(frozen) == [seen.code]


def test_ratings_stay_hidden_until_the_verdict(frozen, lead, api):
    seen = observe(frozen)
    first = rate_as(make_judge(frozen), seen, "ISSUE", note="First thought")
    assert "First thought" not in api(lead).get(address(frozen, f"observations/{seen.pk}/")).text
    assert json.loads(exported(frozen, what="export-ratings")) == []
    guesses = [rating(seen.code, first.judge_label, outcome) for outcome in ("ISSUE", "PASS")]
    assert len({refusal(frozen, [guess], "import-ratings") for guess in guesses}) == 1


def test_repeating_an_import_tells_an_auditor_no_verdict(frozen, lead):
    imported(frozen, [row(outcome="PASS", drift=MATCHED)])
    Membership.objects.create(audit=frozen, user=lead, role=Role.AUDITOR)
    assert len({refusal(frozen, [row(outcome=guess)]) for guess in ("PASS", "ISSUE")}) == 1
    assert "no verdicts" in refusal(frozen, [rating()], "import-ratings")
    assert imported(frozen, [row()]) == (0, 1)


@pytest.mark.parametrize(("role", "status"), [("auditor", 200), ("viewer", 403), ("judge", 404)])
def test_evidence_has_its_observations_permissions(frozen, client, role, status):
    member = make_member(frozen, role, "member")
    seen = observe(frozen, screenshots=[screenshot()])
    url = reverse("observations:evidence", args=[frozen.slug, seen.pk, seen.evidence.get().digest])
    assert client.get(url).status_code == 302
    client.force_login(member)
    assert client.get(url).status_code == status


def test_evidence_is_private_inert_and_reached_only_by_its_observation(frozen, lead, client):
    seen, other = observe(frozen, screenshots=[screenshot()]), observe(frozen)
    digest = seen.evidence.get().digest
    client.force_login(lead)
    response = client.get(reverse("observations:evidence", args=[frozen.slug, seen.pk, digest]))
    assert b"".join(response.streaming_content) == picture()
    assert response["Content-Type"] == "image/png"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in response["Content-Security-Policy"]
    assert "no-store" in response["Cache-Control"]
    for args in ([frozen.slug, other.pk], [make_frozen(lead, name="Other").slug, seen.pk]):
        assert client.get(reverse("observations:evidence", args=[*args, digest])).status_code == 404
