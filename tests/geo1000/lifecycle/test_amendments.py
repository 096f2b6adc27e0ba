from hashlib import sha256

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from geo1000.lifecycle.amendments.actions import add_reserves
from geo1000.lifecycle.amendments.differences import versions_with_differences
from panels.audits.design.prompts import wordings
from panels.audits.models import Prompt, ReferenceFact
from panels.audits.reasons import LONGEST_REASON
from panels.audits.waves import close_wave, open_wave
from panels.core.models import Job
from panels.method.digests import digest
from tests.factories import make_draft
from tests.pages import hidden_fields
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge


@pytest.fixture
def amend(frozen, lead, api, run_jobs):
    def post(kind, **fields):
        address = f"/api/v1/audits/{frozen.slug}/versions/{kind}/"
        reply = api(lead).post(address, {"reason": "New information"} | fields)
        run_jobs()
        return reply

    return post


def test_a_higher_class_adds_slots_to_unopened_waves_only(frozen, amend):
    first_wave = list(frozen.slots.filter(wave__number=1))
    version = amend("frequency", country="MT", frequency="SF-4").json()
    assert list(frozen.slots.filter(wave__number=1)) == first_wave
    assert frozen.slots.filter(wave__number=2, country="MT", panel="SENTINEL").count() == 3
    assert version["added"]["frequency_raise"] == [
        {"country": "MT", "frequency": "SF-4", "from_wave": 2}
    ]
    assert (version["number"], version["digest"]) == (2, digest(version["design"]))
    assert sum(cell["people"] for cell in version["design"]["slots"]) == frozen.slots.count()


@pytest.mark.parametrize("frequency", ["SF-0", "SF-1"])
def test_a_class_cannot_fall(frozen, amend, frequency):
    assert amend("frequency", country="MT", frequency=frequency).json()["rule"] == "CH07-N08"
    assert frozen.versions.count() == 1


def test_a_mended_prompt_leaves_the_opened_wave_alone(frozen, amend):
    amend("prompt", prompt=Prompt.objects.get().pk, language="tr", text="Ne iş yapar?")
    first, second = (wordings(frozen, wave, "tr")[0].text for wave in (1, 2))
    assert (first, second) == ("What does Example Instruments do? (tr)", "Ne iş yapar?")


def test_no_prompt_is_mended_once_every_wave_has_opened(frozen, lead, amend):
    first, second = frozen.wave_set.all()
    close_wave(first, actor=lead, reason="Full")
    open_wave(second, actor=lead)
    reply = amend("prompt", prompt=Prompt.objects.get().pk, language="tr", text="Geç")
    assert reply.status_code == 409


def test_a_superseded_fact_sends_its_answers_back_to_judging(frozen, amend):
    observation = observe(frozen)
    judge(observation, "ISSUE")
    fact = {"statement": "It also makes microscopes.", "source": "Catalogue", "as_of": "2027-01-01"}
    wrong = ReferenceFact.objects.get().pk
    assert amend("fact", **fact, supersedes=wrong).status_code == 202
    observation.refresh_from_db()
    assert (observation.awaits_judges, observation.outcome) == (True, "")
    assert amend("fact", **fact, supersedes=wrong).status_code == 400


def test_reserves_are_added_to_the_chosen_slots(frozen, amend):
    amend("reserves", wave=1, country="TR", count=2)
    assert frozen.versions.last().design["added_reserves"] == [
        {"wave": 1, "country": "TR", "count": 2}
    ]
    slot = frozen.slots.filter(wave__number=1, country="TR").first()
    assert slot.assignments.count() == 1 + frozen.reserves + 2


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("frequency", {"country": "JP", "frequency": "SF-3"}),
        ("frequency", {"country": "MT", "frequency": "SF-3", "reason": " "}),
        ("prompt", {"prompt": 0, "language": "tr", "text": "Whose?"}),
        ("fact", {"statement": "?", "source": "?", "as_of": "2027-01-01", "language": "ja"}),
        ("reserves", {"wave": 9, "count": 1}),
        ("reserves", {"wave": 1, "count": 1000}),
    ],
)
def test_a_faulty_amendment_leaves_no_version(frozen, amend, kind, fields):
    assert amend(kind, **fields).status_code == 400
    assert frozen.versions.count() == 1


@pytest.mark.parametrize(
    ("kind", "fields", "shown"),
    [
        ("frequency", {"country": "MT", "frequency": "SF-3"}, ["SF-1 Once", "SF-3 Every wave"]),
        ("prompt", {"language": "tr", "text": "<b>Yeni</b>"}, ["do? (tr)", "&lt;b&gt;Yeni"]),
        ("fact", {"statement": "Moved", "source": "Web", "as_of": "2027-01-01"}, ["Moved"]),
        ("reserves", {"language": "tr", "count": 1}, ["Wave 1, Turkish"]),
    ],
)
def test_the_pages_amend_and_show_the_difference(
    frozen, lead, client, run_jobs, kind, fields, shown
):
    client.force_login(lead)
    records = {"prompt": Prompt.objects.get().pk, "wave": frozen.wave_set.first().pk}
    address = reverse(f"lifecycle:amend-{kind}", args=[frozen.slug])
    client.post(address, {"reason": "Asked for"} | records | fields)
    run_jobs()
    page = client.get(reverse("lifecycle:versions", args=[frozen.slug])).text
    assert all(text in page for text in ["Version 2: an amendment", "Asked for", *shown])


def test_a_former_lead_amends_nothing_but_what_was_stored_stays_done(frozen, lead, run_jobs):
    stored = add_reserves(frozen, wave=1, count=1, reason="In time", actor=lead)
    run_jobs()
    late = add_reserves(frozen, wave=1, count=1, reason="Too late", actor=lead)
    frozen.memberships.filter(user=lead).delete()
    Job.objects.update(state=Job.State.QUEUED)
    run_jobs()
    states = dict(Job.objects.values_list("pk", "state"))
    assert (states[stored.pk], states[late.pk]) == (Job.State.DONE, Job.State.FAILED)
    assert frozen.versions.count() == 2


def test_each_version_shows_its_own_difference_even_if_its_job_ran_twice(frozen, amend, run_jobs):
    prompt = {"prompt": Prompt.objects.get().pk, "language": "tr"}
    amend("reserves", wave=1, count=1)
    amend("prompt", **prompt, text="Bir")
    amend("fact", statement="Moved", source="Web", as_of="2027-01-01")
    amend("reserves", wave=2, count=2)
    amend("prompt", **prompt, text="İki")
    Job.objects.update(state=Job.State.QUEUED)
    run_jobs()
    assert sorted(job.result["version"] for job in Job.objects.all()) == [2, 4, 5]
    assert [
        [(one.before, one.after) for one in differences]
        for _, differences in versions_with_differences(frozen)
    ] == [
        [("Bir", "İki")],
        [("", "Reserves for each slot: +2")],
        [("", "Moved")],
        [("What does Example Instruments do? (tr)", "Bir")],
        [("", "Reserves for each slot: +1")],
        [],
    ]


def test_a_link_fills_in_the_form_from_a_record_of_this_audit_only(frozen, lead, client):
    def initial(audit, kind, key):
        address = reverse(f"lifecycle:amend-{kind}", args=[audit.slug])
        return client.get(address, {"from": key}).context["form"].initial

    client.force_login(lead)
    fact, wording = ReferenceFact.objects.get(), frozen.prompttext_set.get(language="tr")
    assert initial(frozen, "fact", fact.pk)["supersedes"] == fact.pk
    assert initial(frozen, "prompt", wording.pk)["text"] == wording.text
    assert initial(make_draft(lead), "prompt", wording.pk) == initial(frozen, "prompt", "²") == {}


def test_a_registration_is_public_only_while_the_lead_says_so(frozen, lead, client, api):
    address = f"/registrations/{frozen.slug}/"
    for public in (False, True, False):
        api(lead).put(f"/api/v1/audits/{frozen.slug}/registration/", {"public": public})
        page, file = client.get(address), client.get(f"{address}1.json")
        assert {page.status_code, file.status_code} == {200 if public else 404}
        if public:
            assert sha256(file.content).hexdigest() in page.text


def test_the_actions_themselves_refuse_an_overlong_reason(frozen, lead):
    signed = {"reason": "x" * (LONGEST_REASON + 1), "actor": lead}
    with pytest.raises(ValidationError, match="at most 500"):
        add_reserves(frozen, wave=1, count=1, **signed)
    with pytest.raises(ValidationError, match="at most 500"):
        close_wave(frozen.wave_set.first(), **signed)


def test_an_amendment_that_changes_nothing_is_refused(frozen, amend):
    wording, fact = frozen.prompttext_set.get(language="tr"), ReferenceFact.objects.get()
    amend("prompt", prompt=wording.prompt_id, language="tr", text=wording.text.replace(" ", "  "))
    amend(
        "fact", statement=fact.statement, source=fact.source, as_of=fact.as_of, supersedes=fact.pk
    )
    assert frozen.versions.count() == 1


def test_an_old_page_does_not_undo_an_amendment_that_it_never_showed(frozen, lead, client, amend):
    client.force_login(lead)
    address = reverse("lifecycle:amend-prompt", args=[frozen.slug])
    wording = {"prompt": Prompt.objects.get().pk, "language": "tr"}
    opened = hidden_fields(client.get(address))
    amend("prompt", **wording, text="Bir")
    refusal = client.post(address, opened | wording | {"text": "İki", "reason": "Clearer"})
    assert wordings(frozen, 2, "tr")[0].text == "Bir"
    assert "you opened the page: Versions of the design" in refusal.text


def test_the_planner_and_the_exports_give_the_values_in_force(frozen, lead, api, amend):
    def get(path):
        return api(lead).get(f"/api/v1/audits/{frozen.slug}/{path}/")

    amend("frequency", country="MT", frequency="SF-4")
    amend("prompt", prompt=Prompt.objects.get().pk, language="tr", text="Ne iş yapar?")
    sentinels = frozen.slots.filter(country="MT", panel="SENTINEL").count()
    assert get("plan").json()["plan"]["countries"]["MT"]["sentinel_slots"] == sentinels
    assert '"Malta","CE-4",1000,"SF-4"' in get("countries/export/csv").getvalue().decode()
    assert '"Turkish","Ne iş yapar?",2' in get("prompts/export/csv").getvalue().decode()
