import json
from dataclasses import replace

import pytest

from geo1000.results.recompute import recompute
from panels.audits.models import Role
from panels.audits.waves import close_wave
from panels.fieldwork.validity import check_validity
from panels.method.card import compute_card
from panels.method.figures.rules import RULES
from panels.method.study_format import read_study
from panels.tables.faults import BadInput
from sentinels.cycle.raising import raise_frequency
from tests.factories import make_frozen, make_member
from tests.panels.fieldwork.helpers import auditor_of, observe
from tests.panels.judging.helpers import judge
from tests.paths import ROOT


@pytest.fixture(scope="module")
def study():
    return read_study(ROOT / "tests" / "studies" / "awkward-cases")


def standing(card, wanted):
    return sorted(rule for rule, found in card["conformance"].items() if found == wanted)


def test_the_table_has_every_rule_and_every_failure_mode():
    assert [rule.number for rule in RULES.values()] == list(range(1, 35))
    assert {mode for rule in RULES.values() for mode in rule.failure_modes} == set(range(1, 31))


def test_the_docs_list_the_table():
    manual = (ROOT / "docs" / "rules.md").read_text()
    for rule in RULES.values():
        held = ", ".join(holding.label.lower() for holding in rule.held)
        modes = ", ".join(f"F{mode:02}" for mode in rule.failure_modes)
        assert f"| {rule.id} | {rule.summary} | {held} | {rule.how} | {modes} |" in manual


def test_nothing_is_shown_as_enforced_for_a_study_from_files(study):
    card = compute_card(study)
    assert standing(card, "FAILED") == ["N07", "N10", "N25"]
    assert standing(card, "OPEN") == ["N06", "N08", "N16", "N26", "N27", "N32"]
    assert standing(card, "ENFORCED") == []


@pytest.mark.parametrize(
    "record", [{"conduct": {}}, {"conduct": {"frozen_on": "soon"}}, {"design_version": "<b>"}]
)
def test_a_damaged_record_is_refused(study, record):
    with pytest.raises(BadInput, match=r"record\.json"):
        compute_card(replace(study, record=record))


def test_a_live_audit_breaches_a_rule_while_a_critical_has_no_escalation(frozen, lead, client):
    card = recompute(frozen).card
    assert (standing(card, "FAILED"), standing(card, "OPEN")) == ([], ["N22", "N23", "N24"])
    judge(observe(frozen), "CRITICAL")
    assert standing(recompute(frozen).card, "FAILED") == ["N10"]
    client.force_login(lead)
    assert "It breaches 1 of" in client.get(f"/audits/{frozen.slug}/figures/").text
    rows = client.get(f"/audits/{frozen.slug}/conformance/").context["rows"]
    assert (len(rows), rows[0].rule) == (34, "CH07-N10")
    first = client.get(f"/api/v1/audits/{frozen.slug}/conformance/").json()["results"][0]
    assert (first["rule"], first["standing"]) == ("CH07-N10", "FAILED")


def test_the_card_states_how_the_audit_was_run(lead, client):
    audit = make_frozen(lead)
    answers = [observe(audit, model_label="Orion 5") for _ in range(4)]
    observe(audit, model_label="my phone is 555 0100")
    judge(answers[0], "ISSUE")
    check_validity(answers[0], "WRONG_PROMPT", note="Another question", actor=auditor_of(audit))
    raise_frequency(audit, "MT", "SF-3", reason="A new office", actor=lead)
    close_wave(audit.wave_set.first(), reason="The budget ran out", actor=lead)
    card = recompute(audit).card
    assert card["conformance"]["N32"] == "DISCLOSED"
    assert card["record"]["conduct"]["model_labels"] == [
        {"wave": 1, "label": "Orion 5", "observations": 3}
    ]
    assert "555 0100" not in json.dumps(card)
    client.force_login(make_member(audit, Role.VIEWER))
    page = client.get(f"/audits/{audit.slug}/figures/").text
    for text in ("A new office", "The budget ran out", "1 without independent approval"):
        assert text in page
