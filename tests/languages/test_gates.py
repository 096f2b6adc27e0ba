import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.urls import reverse
from django.utils import timezone

from geo1000.lifecycle.amendments.actions import mend_prompt
from geo1000.results.recompute import recompute
from languages.assessments.actions import assess_gates
from languages.models import GateAssessment
from panels.audits.design.versions import amending
from panels.audits.models import Membership, PromptText, Role
from panels.core.errors import Refused
from panels.judging.models import Rating
from tests.factories import make_member
from tests.languages.reviewing import reviewer_of, set_gates, text_of
from tests.panels.fieldwork.helpers import auditor_of, observe
from tests.panels.judging.helpers import judge, make_judge
from tests.queries import queries_in


def pass_adjudication(audit, tag="tr", **more):
    assess_gates(
        audit, [tag], ["adjudication"], "PASSED", "Read.", actor=reviewer_of(audit), **more
    )


def test_one_form_assesses_many_languages_and_the_card_follows(audit, reviewer, client):
    client.force_login(reviewer)
    address = reverse("languages:gates", args=[audit.slug])
    revision = client.get(address).context["form"]["revision"].value()
    sent = {"languages": ["ar", "tr"], "gates": ["prompt", "measurement"], "state": "FAILED"}
    client.post(address, sent | {"evidence": "Back-translated.", "revision": revision})
    card = recompute(audit).card
    rows = card["languages"]["rows"]
    failures = ["MEASUREMENT_PARITY_FAILURE", "PROMPT_EQUIVALENCE_FAILURE"]
    assert [rows[tag]["gate_failures"] for tag in ("ar", "en", "tr")] == [failures, [], failures]
    assert card["gate_changes"] == []
    assert "Back-translated." in text_of(client.get(address))


def test_a_gate_needs_evidence_a_reviewer_and_a_language_in_scope(audit, reviewer, lead):
    with pytest.raises(Refused, match="CH07-N23"):
        assess_gates(audit, ["tr"], ["reference"], "PASSED", " ", actor=reviewer)
    with pytest.raises(PermissionDenied):
        assess_gates(audit, ["tr"], ["reference"], "PASSED", "Read.", actor=lead)
    with pytest.raises(ValidationError):
        assess_gates(audit, ["tr", "sw"], ["reference"], "PASSED", "Read.", actor=reviewer)
    assert not GateAssessment.objects.exists()


def test_gates_wait_for_the_freeze(draft):
    with pytest.raises(Refused, match="Freeze"):
        assess_gates(draft, ["tr"], ["prompt"], "PASSED", "Read.", actor=reviewer_of(draft))


def test_adjudication_cannot_pass_without_a_qualified_judge(audit):
    make_judge(audit, "other-language", ["en"])
    make_judge(audit, "conflicted", ["tr"], has_conflict=True, interests="Shares")
    with pytest.raises(Refused, match=r"Turkish.*Machine translation.*CH07-N24"):
        pass_adjudication(audit, rated_by_speakers=True)
    pass_adjudication(audit, "en")
    assert GateAssessment.objects.get().language == "en"


def test_imported_ratings_pass_adjudication_only_if_speakers_made_them(audit):
    answer = observe(audit, language="tr")
    Rating.objects.create(audit=audit, observation=answer, imported=True, outcome="PASS")
    with pytest.raises(Refused, match=r"Confirm.*CH07-N24"):
        pass_adjudication(audit)
    pass_adjudication(audit, rated_by_speakers=True)
    assert GateAssessment.objects.get().state == "PASSED"


def test_judges_who_rated_and_then_left_still_count(audit):
    judge(observe(audit, language="tr"))
    Membership.objects.filter(role=Role.JUDGE).delete()
    pass_adjudication(audit)
    assert GateAssessment.objects.get().state == "PASSED"


def test_a_change_after_the_first_verdict_shows_on_the_card(audit, reviewer, client):
    set_gates(audit, "tr")
    judge(observe(audit, language="tr"))
    set_gates(audit, "tr", prompt="FAILED")
    today = str(timezone.now().date())
    assert recompute(audit).card["gate_changes"] == [
        {"language": "tr", "gate": "prompt", "before": "PASSED", "after": "FAILED", "on": today}
    ]
    client.force_login(reviewer)
    page = text_of(client.get(reverse("results:figures", args=[audit.slug])))
    assert "Turkish Prompt equivalence went from “Passed” to “Failed”" in page


def test_judges_agreement_and_a_mended_prompt_stand_beside_the_gates(audit, lead, client):
    set_gates(audit, "tr")
    judge(observe(audit, language="tr"))
    with amending(audit, "A typing error.", actor=lead) as amendment:
        prompt = audit.prompt_set.get()
        amendment.add(PromptText(prompt=prompt, language="tr", text="Ne yapar?", from_wave=2))
    observe(audit, language="tr")
    recompute(audit)
    client.force_login(make_member(audit, Role.VIEWER))
    page = text_of(client.get(reverse("languages:gates", args=[audit.slug])))
    assert "2 native, 0 highly proficient Agreed on 1 of 1" in page
    assert page.count("Prompt amended since") == 1
    assert "Save the assessment" not in page


def test_the_api_refuses_to_overwrite_an_assessment_that_was_not_read(audit, reviewer, api):
    address = reverse("api:gate-list", args=[audit.slug])
    sent = {"languages": ["tr"], "gates": ["prompt"], "state": "PASSED", "evidence": "Read."}
    sent["revision"] = api(reviewer).get(address).data["revision"]
    saved = api(reviewer).post(address, sent, format="json")
    assert saved.data["languages"][2]["gates"][0]["state"] == "PASSED"
    assert api(reviewer).post(address, sent | {"state": "FAILED"}, format="json").status_code == 409


@pytest.mark.parametrize(
    "route",
    [
        *("languages:gates", "languages:findings", "languages:crossings", "comparisons:compare"),
        *("api:gate-list", "api:finding-list", "api:crossing-list", "api:comparison"),
    ],
)
def test_a_reviewer_who_also_captures_sees_no_results_in_an_open_wave(audit, client, route):
    auditor = auditor_of(audit)
    Membership.objects.create(audit=audit, user=auditor, role=Role.REVIEWER)
    client.force_login(auditor)
    assert client.get(reverse(route, args=[audit.slug])).status_code == 403


@pytest.mark.parametrize(("before", "after"), [("PASSED", "NOT_ASSESSED"), ("FAILED", "FAILED")])
def test_a_mended_prompt_does_not_inherit_a_pass(audit, lead, before, after):
    set_gates(audit, "tr", "ar", prompt=before)
    judge(observe(audit, language="tr"))
    wording = PromptText(prompt=audit.prompt_set.get(), language="tr", text="Ne yapar?")
    mend_prompt(audit, wording, reason="A typing error.", actor=lead)
    rows = recompute(audit).card["languages"]["rows"]
    assert [rows[tag]["gates"]["prompt"] for tag in ("tr", "ar")] == [after, before]
    assert not rows["tr"]["attribution"]["to_product"]


def test_assessing_more_gates_costs_no_further_query(audit, reviewer):
    def queries(tags, gates):
        return [
            queries_in(assess_gates, audit, tags, gates, state, "Checked.", actor=reviewer)
            for state in ("FAILED", "PASSED")
        ]

    assert queries(["en"], ["prompt"]) == queries(["ar", "tr"], ["prompt", "reference"])
