import re

import pytest
from django.urls import reverse

from panels.audits.models import Role
from panels.core import ledger
from panels.core.database.guards import drop_guards
from panels.core.models import Ledger
from panels.history.kinds import KINDS
from scripts.messages import sources
from tests.geo1000.publishing.helpers import close


@pytest.fixture
def stored(draft, lead, monkeypatch):
    monkeypatch.setattr(ledger, "BATCH", 7)
    for number in range(59):
        draft.log("wave.opened", actor=lead, wave=number, share=1e21)
    draft.ledger.refresh_from_db()
    return draft.ledger


def test_an_untouched_ledger_passes_even_if_it_has_grown(draft, stored):
    draft.log("wave.closed", actor=None)
    assert ledger.first_altered(stored) is None


@pytest.mark.parametrize(
    "change", [{"details": {"wave": 0}}, {"actor": None}, {"kind": "x"}, {"salt": ""}, {"hash": ""}]
)
def test_an_altered_entry_is_named(stored, change):
    drop_guards()
    stored.entries.filter(sequence=22).update(**change)
    assert ledger.first_altered(stored) == 22


@pytest.mark.parametrize("place", [1, 8, 60])
def test_a_missing_entry_is_named(stored, place):
    drop_guards()
    stored.entries.filter(sequence=place).delete()
    assert ledger.first_altered(stored) == place


def test_a_head_that_was_moved_back_is_noticed(stored):
    drop_guards()
    Ledger.objects.update(length=30)
    assert ledger.first_altered(Ledger.objects.get()) == 30
    Ledger.objects.update(head=stored.entries.get(sequence=30).hash)
    assert ledger.first_altered(Ledger.objects.get()) == 31


def test_the_check_runs_as_a_job(api, draft, lead, stored, run_jobs):
    def check():
        job = api(lead).post(f"/api/v1/audits/{draft.slug}/ledger/check/").json()
        run_jobs()
        return api(lead).get(f"/api/v1/jobs/{job['id']}/").json()

    head = api(lead).get(f"/api/v1/audits/{draft.slug}/ledger/head/").json()
    assert head == {"length": 60, "head": stored.head}
    assert check()["result"].items() > head.items()
    drop_guards()
    stored.entries.filter(sequence=5).update(details={})
    assert "altered at entry 5" in check()["errors"][0]


@pytest.mark.parametrize(
    ("entry", "first", "last"), [("", 60, 11), ("10", 10, 1), ("x", 60, 11), ("9" * 30, 60, 11)]
)
def test_the_page_starts_at_the_entry_asked_for(client, draft, lead, stored, entry, first, last):
    client.force_login(lead)
    page = client.get(reverse("history:ledger", args=[draft.slug]), {"entry": entry})
    assert [e.sequence for e, *_ in page.context["entries"]] == list(range(first, last - 1, -1))


def test_each_kind_of_entry_has_a_name():
    logged = re.findall(r'(?:\.log\(\s*|kind = )"(\w+\.\w+)"', b"".join(sources()).decode())
    assert set(logged) - KINDS.keys() == set()
    assert len(logged) > 30


def test_a_lead_who_captures_reads_ledger_and_history_only_between_waves(frozen, lead, client):
    """An entry for an alarm, or a finding's tracing, gives a verdict away."""
    frozen.memberships.create(user=lead, role=Role.AUDITOR)
    client.force_login(lead)
    addresses = [
        f"{root}/audits/{frozen.slug}/{part}/"
        for root in ("", "/api/v1")
        for part in ("ledger", "history")
    ]
    assert {client.get(address).status_code for address in addresses} == {403}
    close(frozen)
    assert {client.get(address).status_code for address in addresses} == {200}
