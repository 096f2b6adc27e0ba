from dataclasses import replace
from math import hypot

import pytest
from django.urls import reverse
from rest_framework.test import APIClient
from scipy.special import betaincinv

from geo1000.comparisons.comparing import compare_audits, compare_waves
from geo1000.comparisons.designs import Subject
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.starting.loading import load_study
from geo1000.results.recompute import recompute
from panels.audits.design.versions import amending
from panels.audits.models import ApiToken, Membership, PromptText, Role
from panels.method.card import card_and_waves, compute_card
from panels.method.study_format import write_study
from tests.chromium import PHONE
from tests.factories import make_draft, make_user
from tests.geo1000.publishing.helpers import corrected, judged_wave, publish
from tests.languages.reviewing import add_fact, next_wave, text_of, wrong
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.panels.method.figures.made_up import rows, scoring, study

FRAME = {("DE", "de"): 9000, ("ET", "am"): 100}
AMHARIC = {"country": "ET", "language": "am", "panel": "FAIRNESS"}


def interval(score, people):
    """With equal weights, Korn and Graubard's size is one less than the number of people."""
    passed, failed = score * (people - 1), (1 - score) * (people - 1)
    return betaincinv(passed, failed + 1, 0.025), betaincinv(passed + 1, failed, 0.975)


@pytest.fixture
def load(lead, tmp_path_factory):
    def loaded(observations, frame=FRAME, actor=lead, **header):
        given, folder = study(observations, frame), tmp_path_factory.mktemp("study")
        write_study(replace(given, header=replace(given.header, **header)), folder, public=False)
        return load_study(folder, actor=actor).audit

    return loaded


def test_another_kind_is_refused_and_another_method_is_pointed_out(load, question_audit, lead, api):
    first, second = (load(scoring(48, 80), method_version=version) for version in (1, 2))
    address = reverse("api:comparison", args=[first.slug])
    warnings = api(lead).get(address, {"other": second.slug}).data["warnings"]
    assert "different versions of the method" in " ".join(warnings)
    refusal = api(lead).get(address, {"other": question_audit.slug})
    assert (refusal.status_code, "samples no people" in refusal.text) == (409, True)
    assert api(lead).get(reverse("api:comparison", args=[question_audit.slug])).status_code == 404


def test_waves_differ_with_an_interval_and_not_where_a_score_is_withheld(load, lead, api):
    first = scoring(48, 80) + scoring(20, 40, **AMHARIC)
    second = scoring(56, 70, wave=2) + scoring(29, 29, wave=2, **AMHARIC)
    audit = load(first + second)
    found = api(lead).get(reverse("api:comparison", args=[audit.slug])).data
    population, amharic, german = found["rows"]
    (low, high), (later_low, later_high) = interval(0.6, people=80), interval(0.8, people=70)
    assert german["difference"] == pytest.approx(
        {
            "value": 0.2,
            "low": 0.2 - hypot(0.8 - later_low, high - 0.6),
            "high": 0.2 + hypot(later_high - 0.8, 0.6 - low),
            "established": True,
        }
    )
    assert population["difference"] == german["difference"]
    assert german["exploratory"]
    assert (amharic["difference"], amharic["second"]["score"]) == (None, None)
    assert found["shared_people"] == 0


def test_a_wave_scores_as_on_the_card_and_returning_people_are_counted(load, lead, client):
    first = scoring(30, 40)
    again = [row | {"id": f"again-{row['id']}", "wave": 2} for row in first[:7]]
    observations = first + again + scoring(20, 40, wave=2)
    given = study(observations, FRAME)
    latest = compute_card(given)["latest_wave"]["population_score"]
    assert card_and_waves(given)[1]["2"]["population"]["score"] == latest
    client.force_login(lead)
    page = text_of(client.get(reverse("comparisons:compare", args=[load(observations).slug])))
    assert "People who took part in both waves: 7." in page


def test_a_comparison_that_cannot_be_made_says_so(load, lead, client):
    slug = load(rows(1) + rows(1, wave=2)).slug
    endpoint, page = (
        reverse(name, args=[slug]) for name in ("api:comparison", "comparisons:compare")
    )
    client.force_login(lead)
    for query in ["first=1&second=1", "first=1&second=3", "first=x", "other="]:
        assert client.get(f"{endpoint}?{query}").status_code == 400, query
        assert "There is a problem" in client.get(f"{page}?{query}").text, query


def test_a_loaded_studys_waves_are_compared_without_its_file(load):
    audit = load(scoring(30, 40) + scoring(20, 40, wave=2))
    audit.loaded_study.file.delete(save=False)
    assert compare_waves(audit, 1, 2).rows[0]["difference"]["value"] == pytest.approx(-0.25)


def test_live_waves_come_from_stored_figures_and_name_a_changed_prompt(audit, lead):
    with amending(audit, "A typing error.", actor=lead) as amendment:
        prompt = audit.prompt_set.get()
        amendment.add(PromptText(prompt=prompt, language="tr", text="Ne yapar?", from_wave=2))
    for _ in range(2):
        wrong(audit, "en")
    next_wave(audit)
    for _ in range(2):
        judge(observe(audit, language="en"))
    recompute(audit)
    found = compare_waves(audit, 1, 2)
    english = found.rows[2]["difference"]
    assert (english["value"], english["established"]) == (1, False)
    assert found.warnings == [
        "The prompts differ in: Turkish.",
        "Wave 1 was closed early.",
        "Wave 2 was opened early.",
        "Wave 2 is still open, so its scores can change.",
    ]


def test_products_are_compared_with_the_differences_of_their_designs(load):
    one = load(scoring(60, 100))
    other = load(scoring(90, 100), {("DE", "de"): 9000}, product="Vega AI", entity="Other Ltd")
    found = compare_audits(Subject(one), Subject(other))
    assert found.rows[0]["difference"]["value"] == pytest.approx(0.3)
    assert found.rows[1]["second"] is None
    assert found.warnings[:3] == [
        "Entity: “Other Ltd” against “Example Instruments”.",
        "The scope or the population differs for these languages: Amharic.",
        "The eligibility or the population differs for these countries: Ethiopia.",
    ]


def test_live_audits_name_the_prompts_and_chat_conditions_that_differ(frozen, lead):
    other = make_draft(lead, name="Vega audit", product="Vega AI", web_search=True)
    other.prompttext_set.filter(language="tr").update(text="Ne yapar?")
    freeze(other, actor=lead)
    recompute(frozen), recompute(other)
    warnings = compare_audits(Subject(frozen), Subject(other)).warnings
    assert [one for one in warnings if "open wave" not in one] == [
        "The prompts differ in: Turkish.",
        "These settings differ: with web search on.",
    ]


def test_a_published_version_is_compared_as_it_was_published(frozen, lead, api):
    def compared(**query):
        return api(lead).get(reverse("api:comparison", args=[frozen.slug]), query)

    publish(judged_wave(frozen))
    add_fact(frozen)
    corrected(frozen)
    found = compared(version=1, other=f"{frozen.slug}/v2").data
    assert (found["first"], found["second"]) == ("Version 1", "Version 2")
    people = [found["rows"][0][side]["people"] for side in ("first", "second")]
    assert people[0] == people[1] + 1
    assert {"The reference facts differ.", "“Version 1” has been superseded."} < {
        *found["warnings"]
    }
    assert compared(other=f"{frozen.slug}/v2").data["first"] == "Live figures"
    assert compared(other=frozen.slug).status_code == 400
    assert compared(other=f"{frozen.slug}/v3").status_code == 400


def test_two_audits_of_one_name_are_told_apart(load, lead, api, client):
    mine, *others = (load(scoring(passed, 40)) for passed in (20, 30, 35))
    found = api(lead).get(reverse("api:comparison", args=[mine.slug]), {"other": others[0].slug})
    assert (found.data["first"], found.data["second"]) == (mine.slug, others[0].slug)
    client.force_login(lead)
    page = text_of(client.get(reverse("comparisons:compare", args=[mine.slug])))
    assert all(other.slug in page for other in others)


def test_only_audits_whose_results_the_user_may_see_can_be_compared(load, frozen, lead, api):
    def answer(client, slug):
        response = client.get(reverse("api:comparison", args=[mine.slug]), {"other": slug})
        return response.status_code, response.data

    mine = load(rows(1))
    strangers = load(rows(2), actor=make_user("stranger", may_create_audits=True))
    missing = answer(api(lead), "no-such-audit")
    recompute(frozen)
    assert answer(api(lead), frozen.slug)[0] == 200
    assert answer(api(lead), strangers.slug) == missing

    confined = APIClient()
    confined.force_authenticate(lead, ApiToken(user=lead, audit=mine))
    assert answer(confined, frozen.slug) == missing
    Membership.objects.create(audit=frozen, user=lead, role=Role.AUDITOR)
    assert answer(api(lead), frozen.slug) == missing


def test_the_pages_open_for_a_draft_and_for_a_loaded_study(load, draft, lead, client):
    client.force_login(lead)
    routes = ["languages:gates", "languages:findings", "languages:crossings", "comparisons:compare"]
    for audit in (draft, load(scoring(30, 40))):
        statuses = [client.get(reverse(route, args=[audit.slug])).status_code for route in routes]
        assert statuses == [200] * 4


def test_long_names_and_the_difference_fit_a_phone(load, lead, visit):
    mine, other = load(scoring(10, 40), name="W" * 150, product="P" * 90), load(scoring(35, 40))
    publish(mine)
    for path in ("/cards/", f"/audits/{other.slug}/compare/?other={mine.slug}/v1"):
        page = visit(path, lead, PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    difference = page.get_by_text("62.5").first.bounding_box()
    assert difference["x"] + difference["width"] < PHONE["width"]
