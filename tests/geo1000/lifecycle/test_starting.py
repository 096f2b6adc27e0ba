import shutil
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from geo1000.lifecycle.amendments.actions import mend_prompt
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.starting.actions import Purpose, start_copy
from panels.audits.models import Audit, Prompt, PromptText, Role
from panels.audits.waves import close_wave
from panels.core.errors import Refused
from panels.core.models import Job
from panels.method.study_format import pack_study
from sentinels.cycle.raising import raise_frequency
from tests.factories import make_member, make_user
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import make_judge
from tests.paths import STUDIES

STUDY = STUDIES / "five-languages"
NEW = {"name": "Vega audit", "entity": "Example Instruments", "product": "Vega Chat"}


def test_a_new_audit_starts_with_every_territory_and_says_what_blocks_it(lead, api):
    slug = api(lead).post("/api/v1/audits/", NEW).json()["slug"]
    assert Audit.objects.get(slug=slug).country_set.count() == 250
    blockers = api(lead).get(f"/api/v1/audits/{slug}/freeze/").json()["blockers"]
    assert {"CH07-N34", "CH07-N16"} <= {f"CH07-{gap['rule']}" for gap in blockers}
    assert api(lead).post(f"/api/v1/audits/{slug}/freeze/").status_code == 409
    assert api(lead).get(f"/api/v1/audits/{slug}/plan/").status_code == 409


def test_starting_an_audit_must_be_granted(db, api):
    assert api(make_user("outsider")).post("/api/v1/audits/", NEW).status_code == 403


def test_someone_who_only_judges_finds_no_audit(draft, api, client):
    judge = make_member(draft, Role.JUDGE)
    client.force_login(judge)
    assert api(judge).get("/api/v1/audits/").json()["results"] == []
    page = client.get("/", follow=True)
    assert page.redirect_chain == [("/judging/", 302)]
    assert "Orion" not in page.text


@pytest.fixture
def copy(frozen, lead, api, run_jobs):
    def post(purpose):
        fields = {"purpose": purpose, "name": "A copy", "product": "Vega Chat"}
        reply = api(lead).post(f"/api/v1/audits/{frozen.slug}/copies/", fields)
        run_jobs()
        return Audit.objects.get(slug=Job.objects.get(pk=reply.json()["id"]).result["slug"])

    return post


def test_the_next_cycle_has_the_team_and_the_amended_design_but_no_answers(frozen, lead, copy):
    viewer = make_member(frozen, Role.VIEWER)
    observe(frozen)
    raise_frequency(frozen, "MT", "SF-4", reason="An incident", actor=lead)
    wording = PromptText(prompt=Prompt.objects.get(), language="tr", text="Ne iş yapar?")
    mend_prompt(frozen, wording, reason="A better word", actor=lead)
    close_wave(frozen.wave_set.first(), reason="Full", actor=lead)
    following = copy("cycle")
    assert (following.previous, following.cycle, following.frozen) == (frozen, 2, False)
    assert following.code_name != frozen.code_name
    assert following.memberships.filter(user=viewer, role=Role.VIEWER).exists()
    assert following.country_set.get(code="MT").frequency == "SF-4"
    assert following.prompttext_set.get(language="tr").text == "Ne iş yapar?"
    assert following.wave_set.first().starts_on > frozen.wave_set.last().ends_on
    assert not following.observations.exists()
    assert freeze(following, actor=lead).design["cell"] == frozen.versions.last().design["cell"]


def test_the_next_cycle_waits_for_the_open_wave_whose_verdicts_it_would_show(frozen, lead):
    with pytest.raises(Refused, match="Close the open wave"):
        start_copy(frozen, Purpose.CYCLE, name="Next", product="Orion AI", actor=lead)
    assert not Job.objects.exists()


def test_a_declaration_carries_over_to_a_copy_about_the_same_entity(frozen, copy, client, lead):
    ties = {"has_conflict": True, "interests": "I own shares."}
    client.force_login(make_judge(frozen, languages=["tr"], **ties))
    second, other_entity = copy("product"), copy("product")
    Audit.objects.filter(pk=other_entity.pk).update(entity="Another Company")

    def offered(audit):
        form = client.get(f"/judging/declarations/{audit.code_name}/").context["form"]
        return [form[name].value() for name in ("language_tr", "language_en", *ties)]

    assert offered(second) == ["native", None, True, "I own shares."]
    assert offered(other_entity) == ["native", None, False, ""]
    assert not second.declarations.exists()
    for audit in (second, other_entity):
        freeze(audit, actor=lead)
    carried = second.declarations.values("languages", *ties).get()
    assert carried == {"languages": {"tr": "native"}, **ties}
    assert not other_entity.declarations.exists()


def test_a_copy_whose_job_runs_again_is_made_once(copy, run_jobs):
    slug = copy("product").slug
    Job.objects.update(state=Job.State.QUEUED, result={})
    run_jobs()
    assert (Audit.objects.count(), Job.objects.get().result["slug"]) == (2, slug)


def test_a_rehearsal_is_marked(copy):
    assert copy("rehearsal").kind == Audit.Kind.REHEARSAL


def test_the_planner_tops_up_a_language_that_falls_short(draft, lead, api):
    address = f"/api/v1/audits/{draft.slug}/plan/"
    before = api(lead).get(address).json()
    assert before["plan"]["languages"]["ar"]["status"] == "INSUFFICIENT"
    assert before["languages_without_judge"] == ["ar", "en", "tr"]
    after = api(lead).post(f"{address}top-up/", {"languages": ["ar"]}).json()
    arabic = after["plan"]["languages"]["ar"]
    assert (arabic["status"], arabic["only_just"]) == ("ESTIMATE", False)
    assert after["ratings_by_language"]["ar"] == 2 * arabic["slots"]


def test_the_preview_of_a_study_of_format_1_says_that_it_ignores_labels(lead, client, tmp_path):
    study = shutil.copytree(STUDY, tmp_path / "study")
    rows = "id,country,language,outcome,model_outcome\n1,US,en,PASS,ISSUE\n"
    (study / "observations.csv").write_text(rows)
    client.force_login(lead)
    pack_study(study, archive := BytesIO())
    file = SimpleUploadedFile("study.zip", archive.getvalue())
    preview = client.post("/audits/upload/", {"file": file}, follow=True)
    assert "format 1, which ignores these columns: model_outcome." in preview.text


def test_an_uploaded_study_is_a_read_only_audit_with_its_card(lead, api, run_jobs):
    archive = BytesIO()
    pack_study(STUDY, archive)
    file = SimpleUploadedFile("study.zip", archive.getvalue())
    api(lead).post("/api/v1/studies/", {"file": file}, format="multipart")
    run_jobs()
    address = f"/api/v1/audits/{Job.objects.get().result['slug']}/"
    card = api(lead).get(f"{address}figures/").json()["card"]
    assert card["population_score"]["value"] == pytest.approx(0.9027)
    assert api(lead).patch(address, {"revision": 0, "name": "Other"}).status_code == 409


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        ({"purpose": "product", "product": "Vega"}, ("", "")),
        ({"purpose": "rehearsal", "product": "Vega"}, ("", "")),
        ({"purpose": "product", "product": "Vega", "plan": "Free"}, ("Free", "")),
        ({"purpose": "rehearsal", "product": "Orion AI"}, ("Orion Plus", "Orion Labs")),
    ],
)
@pytest.mark.parametrize("address", ["/audits/{}/copy/", "/api/v1/audits/{}/copies/"])
def test_a_copy_for_another_product_does_not_take_the_first_ones_plan(
    draft, lead, client, api, run_jobs, address, sent, stored
):
    Audit.objects.update(plan="Orion Plus", masked_names="Orion Labs")
    client.force_login(lead)
    (api(lead) if "api" in address else client).post(
        address.format(draft.slug), sent | {"name": "B"}
    )
    run_jobs()
    assert Audit.objects.values_list("plan", "masked_names").get(name="B") == stored


def test_copy_is_not_offered_to_a_lead_who_may_not_start_audits(draft, client):
    client.force_login(make_member(draft, Role.LEAD, "second-lead"))
    assert "/copy/" not in client.get(draft.get_absolute_url()).text
    assert client.get(f"/audits/{draft.slug}/copy/").status_code == 403


def test_the_form_shows_which_kind_of_audit_it_would_start(lead, client):
    client.force_login(lead)
    kinds = client.get("/audits/new/").context["form"]["study_kind"]
    assert [kind.data["value"] for kind in kinds if kind.data["selected"]] == ["population"]
