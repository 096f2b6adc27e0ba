import json
from dataclasses import replace

import polars as pl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from completion_eval.answers.observations import observed_report
from geo1000.lifecycle.starting.loading import load_study
from geo1000.results.recompute import recompute
from panels.audits.models import Membership, Role
from panels.fieldwork.models import Observation
from panels.method.card import compute_card
from panels.method.estimator import beta_interval
from panels.method.study_format import read_study
from tests.factories import make_draft, make_member
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.paths import STUDIES


def only_setting(report):
    (figures,) = report["settings"].values()
    return figures


@pytest.mark.parametrize("name", ["awkward-cases", "five-languages"])
def test_a_languages_counts_are_the_cards_and_carry_no_percentage(name):
    study = read_study(STUDIES / name)
    groups = only_setting(observed_report(study))["by"]
    rows = compute_card(study)["languages"]["rows"]
    assert groups["language"]
    for tag, group in groups["language"].items():
        withheld = {"value": None, "low": None, "high": None}
        assert group["coverage"] == rows[tag]["answer_coverage"] | withheld
        assert group["conditional_accuracy"] == rows[tag]["conditional_accuracy"] | withheld


@pytest.mark.parametrize(("people", "shown"), [(29, False), (30, True)])
def test_many_answers_from_few_people_claim_no_more_than_few(people, shown):
    study = read_study(STUDIES / "five-languages")
    names = [str(row % people) for row in range(study.observations.height)]
    observations = study.observations.with_columns(participant=pl.Series(names))
    figures = only_setting(observed_report(replace(study, observations=observations)))
    share = figures["correct_completion"]
    assert (share["value"] is not None, "%" in figures["sentence"]) == (shown, shown)
    if shown:
        assert (share["low"], share["high"]) == beta_interval(share["value"], people)


def test_a_loaded_study_opens_in_the_view(lead, client):
    audit = load_study(STUDIES / "five-languages", actor=lead).audit
    client.force_login(lead)
    assert "Accuracy when it answers" in client.get(f"/audits/{audit.slug}/answer-coverage/").text
    assert (
        b"correct_completion" in client.get(f"/audits/{audit.slug}/answer-coverage.csv").getvalue()
    )


def test_a_live_audit_shows_current_verdicts_to_those_who_may_see_them(api, client, lead, frozen):
    address = f"/audits/{frozen.slug}/answer-coverage/"
    client.force_login(lead)
    assert client.get(f"/audits/{make_draft(lead).slug}/answer-coverage/").status_code == 200
    assert "No observation has been scored yet" in client.get(address).text
    for outcome in ("PASS", "CRITICAL", "NO_ANSWER", "PASS"):
        last = judge(observe(frozen, panel="POPULATION"), outcome)
    Observation.objects.filter(pk=last.pk).update(invalid="DUPLICATE")
    observe(frozen, panel="POPULATION")
    recompute(frozen)
    with CaptureQueriesContext(connection) as made:
        assert "Figures computed" in client.get(address).text
    assert not any(Observation._meta.db_table in query["sql"] for query in made)
    report = api(lead).get(f"/api/v1{address}").json()
    figures = only_setting(report)
    assert [figures[count] for count in ("correct", "wrong", "critical", "unanswered")] == [1] * 4
    assert (figures["coverage"]["value"], report["cautions"]) == (None, {"not_scored": 2})
    observe(frozen)
    assert (report["stale"], api(lead).get(f"/api/v1{address}").json()["stale"]) == (False, True)
    Membership.objects.create(audit=frozen, user=lead, role=Role.AUDITOR)
    for user in (lead, make_member(frozen, Role.AUDITOR, "second-auditor")):
        client.force_login(user)
        assert client.get(address).status_code == 403
        assert api(user).get(f"/api/v1{address}").status_code == 403


def test_a_download_counts_the_verdicts_that_the_page_has_yet_to_catch_up_with(
    api, client, lead, frozen
):
    judge(observe(frozen, panel="POPULATION"), "PASS")
    recompute(frozen)
    judge(observe(frozen, panel="POPULATION"), "PASS")
    client.force_login(lead)
    address = f"/audits/{frozen.slug}/answer-coverage"
    for download in (
        client.get(f"{address}.json"),
        api(lead).get(f"/api/v1{address}/export/json/"),
    ):
        assert only_setting(json.loads(download.getvalue()))["correct"] == 2
