import pytest
from django.utils import timezone


@pytest.fixture
def wave(frozen, lead, api):
    def post(number, verb, **fields):
        return api(lead).post(f"/api/v1/audits/{frozen.slug}/waves/{number}/{verb}/", fields)

    return post


def test_a_draft_has_no_wave_to_open(draft, lead, api):
    reply = api(lead).post(f"/api/v1/audits/{draft.slug}/waves/1/open/")
    assert reply.json()["rule"] == "CH07-N07"


def test_waves_open_one_at_a_time_and_once(wave):
    assert wave(2, "open").json()["detail"] == "Close wave 1 first."
    assert wave(2, "close").status_code == 409
    assert wave(1, "close", reason="Full").json()["closed_at"]
    assert wave(1, "open").status_code == 409
    assert wave(2, "open").json()["opened_at"]


def test_only_an_early_close_needs_and_keeps_a_reason(frozen, wave, monkeypatch):
    assert wave(1, "close").json()["errors"][0]["field"] == "reason"
    last_day = frozen.wave_set.first().ends_on
    monkeypatch.setattr(timezone, "localdate", lambda: last_day)
    assert wave(1, "close", reason="On time").json()["early_close_reason"] == ""
