"""The list of audits tells each role what waits for it."""

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.home.waiting import waiting_work
from geo1000.publishing.actions import approve, ask
from geo1000.publishing.reports.preparing import prepare
from geo1000.publishing.reports.sealing import seal
from panels.audits.waves import open_wave
from panels.judging.labels.drawing import draw
from tests.factories import make_member
from tests.geo1000.publishing.helpers import close, judged_wave
from tests.geo1000.publishing.reporting import wave_with_a_claim
from tests.panels.judging.helpers import judge
from tests.panels.judging.labels.helpers import ASSISTED, label_all, labelled_audit
from tests.question_audits import answer_all, make_question_audit, make_question_draft
from tests.sentinels.alarming import seen


def waiting(audit, *users):
    return [list(waiting_work(user, [audit])[audit.pk]) for user in users]


def test_a_lead_is_led_from_the_draft_to_its_first_wave(lead):
    audit = make_question_draft(lead)
    viewer = make_member(audit, "viewer")
    assert waiting(audit, lead, viewer) == [["Finish the design"], []]
    freeze(audit, actor=lead)
    assert waiting(audit, lead, viewer) == [["Open the wave"], []]
    open_wave(audit.wave_set.first(), actor=lead)
    assert waiting(audit, lead) == [[]]


def test_a_closed_wave_waits_for_the_lead_and_then_for_the_reviewer(frozen, lead):
    reviewer = make_member(frozen, "reviewer")
    judged_wave(frozen)
    assert "Publish the closed waves" in waiting(frozen, lead)[0]
    request = ask(frozen, actor=lead)
    assert waiting(frozen, reviewer) == [["Approve or reject a card"]]
    assert "Publish the closed waves" not in waiting(frozen, lead)[0]
    approve(request, actor=reviewer)
    assert "Publish the closed waves" not in waiting(frozen, lead)[0]
    assert waiting(frozen, reviewer) == [[]]


def test_an_alarm_waits_for_a_reviewer_unless_they_record_answers(frozen):
    reviewer = make_member(frozen, "reviewer")
    seen(frozen)
    assert waiting(frozen, reviewer) == [["Review alarms"]]
    frozen.memberships.create(user=reviewer, role="auditor")
    assert waiting(frozen, reviewer) == [[]]


def test_a_labelled_wave_is_offered_for_publishing_only_after_its_checks(lead, client):
    audit = labelled_audit(lead, waves=1)
    client.force_login(lead)
    assert waiting(audit, lead) == [["Draw the checks"]]
    draw(audit, 1, 8, actor=lead)
    assert waiting(audit, lead) == [[]]
    assert "Publish the closed waves" not in client.get(audit.get_absolute_url()).text
    for answer in audit.observations.filter(awaits_judges=True):
        judge(answer, "PASS")
    assert waiting(audit, lead) == [["Publish the closed waves"]]
    assert "Publish the closed waves" in client.get(audit.get_absolute_url()).text


def test_the_overview_of_a_labelled_wave_gives_its_lead_the_next_step(lead, client):
    steps = ["Close the wave first.", "Choose a budget of checks", "how far the judges have come"]
    audit = make_question_audit(lead, **ASSISTED)
    viewer = make_member(audit, "viewer")

    def offered(user):
        client.force_login(user)
        page = client.get(audit.get_absolute_url()).text
        return [step for step in steps if step in page]

    answer_all(audit)
    label_all(audit)
    assert (offered(lead), offered(viewer)) == (steps[:1], [])
    close(audit)
    assert (offered(lead), offered(viewer)) == (steps[1:2], [])
    draw(audit, 1, 8, actor=lead)
    assert (offered(lead), offered(viewer)) == (steps[2:], [])


def test_a_report_waits_for_a_reviewer_and_then_its_waves_need_no_card(lead, client):
    audit = make_question_audit(lead, waves=1)
    reviewer = make_member(audit, "reviewer")
    wave_with_a_claim(audit)
    report = prepare(audit, actor=lead)
    assert waiting(audit, lead, reviewer) == [
        ["Publish the closed waves"],
        ["Approve or reject a report"],
    ]
    seal(report, approving=True, actor=reviewer)
    assert waiting(audit, lead, reviewer) == [[], []]
    client.force_login(lead)
    page = client.get(audit.get_absolute_url())
    assert (page.context["queues"], page.context["view"].can_publish()) == ([], True)
