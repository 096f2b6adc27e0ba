from collections import Counter

import pytest

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.freezing.population_checklist import PopulationChecklist
from panels.audits.models import Audit, Language, PromptText, ReferenceFact, Wave
from panels.core.errors import Refused
from panels.core.models import Job
from panels.countries.models import Country
from panels.method.digests import digest
from tests.factories import make_draft
from tests.pages import hidden_fields


def slots_by(audit, *fields):
    return Counter(audit.slots.values_list(*fields))


def test_the_standards_five_languages_get_their_slots(lead):
    shares = {
        ("US", "en"): 55,
        ("MX", "es"): 25,
        ("TR", "tr"): 10,
        ("TZ", "sw"): 6,
        ("ET", "am"): 4,
    }
    cells = {cell: share * 10**6 for cell, share in shares.items()}
    audit = make_draft(lead, cells=cells, waves=1, people_per_wave=1000, fairness_target=200)
    freeze(audit, actor=lead)
    assert slots_by(audit, "panel", "language") == {
        ("POPULATION", "en"): 550,
        ("POPULATION", "es"): 250,
        ("POPULATION", "tr"): 100,
        ("POPULATION", "sw"): 60,
        ("POPULATION", "am"): 40,
        ("FAIRNESS", "sw"): 140,
        ("FAIRNESS", "am"): 160,
    }


def test_the_same_seed_draws_the_same_slots(lead):
    audits = [make_draft(lead, seed=7) for _ in range(2)]
    for audit in audits:
        freeze(audit, actor=lead)
    first, second = (slots_by(a, "wave__number", "panel", "country", "language") for a in audits)
    assert first == second
    assert {country for _, _, country, _ in first} == {"US", "TR", "EG", "MT"}


def test_the_stored_design_holds_every_part_and_matches_its_digest(frozen):
    version = frozen.versions.get()
    design = version.design
    assert digest(design) == version.digest
    assert frozen.ledger.entries.get(kind="design.frozen").details["design"] == version.digest
    assert design["audit"]["seed"] == frozen.seed
    assert [country["code"] for country in design["country"]] == ["EG", "MT", "TR", "US"]
    assert design["prompt_text"][0]["prompt"] == design["prompt"][0]["id"]
    assert design["wave"][0].keys() == {"number", "starts_on", "ends_on"}
    assert sum(cell["people"] for cell in design["slots"]) == frozen.slots.count()
    assert frozen.code_name not in str(design)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: Audit.objects.update(owner=" "), r"accountable owner.*N34"),
        (lambda: Language.objects.filter(tag="tr").update(reason=""), r"Turkish.*N16"),
        (lambda: Language.objects.update(support="LS-1"), "language that the product supports"),
        (lambda: Country.objects.filter(code="MT").update(frequency="SF-0"), r"Malta.*N06"),
        (lambda: Country.objects.update(status="CE-1"), "in which countries"),
        (lambda: Country.objects.filter(code="TR").update(population=5), "more than its eligible"),
        (lambda: PromptText.objects.filter(language="ar").delete(), r"Word each prompt.*Arabic"),
        (lambda: ReferenceFact.objects.all().delete(), "reference fact"),
        (lambda: ReferenceFact.objects.update(as_of="2262-01-01"), "Correct the date"),
        (lambda: Wave.objects.filter(number=1).update(starts_on="0027-01-01"), "the year 27"),
    ],
)
def test_the_checklist_names_what_blocks_the_freeze(draft, lead, spoil, message):
    spoil()
    with pytest.raises(Refused, match=message):
        freeze(draft, actor=lead)
    assert not draft.slots.exists()


def test_a_country_with_no_language_needs_a_fallback(draft):
    Country.objects.create(audit=draft, code="JP", status="CE-3", population=1000)
    (gap,) = PopulationChecklist(draft).blockers
    assert (gap.route, gap.rule) == ("sentinels:cycle", "N06")
    assert "Japan" in gap.message


def test_a_design_is_frozen_once(frozen, lead):
    with pytest.raises(Refused, match="is frozen"):
        freeze(frozen, actor=lead)


def is_frozen(audit):
    return Audit.objects.get(pk=audit.pk).frozen


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda: Audit.objects.update(people_per_wave=58), "People in each wave"),
        (lambda: PromptText.objects.filter(language="tr").update(text="Kim?"), "Prompt wordings"),
    ],
)
def test_the_button_freezes_only_the_design_that_its_page_showed(
    draft, lead, client, run_jobs, change, named
):
    client.force_login(lead)
    address = f"/audits/{draft.slug}/freeze/"
    opened = hidden_fields(client.get(address))
    change()
    refusal = client.post(address, opened)
    run_jobs()
    assert not is_frozen(draft)
    assert f"you opened the page: {named}" in refusal.text
    client.post(address, hidden_fields(refusal))
    run_jobs()
    assert is_frozen(draft)


def test_an_old_page_is_told_that_the_design_is_frozen(draft, lead, client):
    client.force_login(lead)
    address = f"/audits/{draft.slug}/freeze/"
    opened = hidden_fields(client.get(address))
    freeze(draft, actor=lead)
    refusal = client.post(address, opened).text
    assert "The design is frozen. Amend it" in refusal
    assert "send the form again" not in refusal


def test_a_design_changed_while_its_freeze_waited_stays_a_draft(draft, lead, api, run_jobs):
    api(lead).post(f"/api/v1/audits/{draft.slug}/freeze/")
    Audit.objects.update(people_per_wave=58)
    run_jobs()
    assert not is_frozen(draft)
    assert "has changed" in Job.objects.get().errors[0]


def test_the_api_freezes_the_revision_that_was_read(draft, lead, api):
    address = f"/api/v1/audits/{draft.slug}/freeze/"
    read = api(lead).get(address).json()["revision"]
    Audit.objects.update(people_per_wave=58)
    assert api(lead).post(address, {"revision": read}).status_code == 409
    read = api(lead).get(address).json()["revision"]
    assert api(lead).post(address, {"revision": read}).status_code == 202
