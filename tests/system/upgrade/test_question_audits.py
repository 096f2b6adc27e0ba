"""Both kinds of audit, side by side on a site that release 0.1.0 began."""

from datetime import date
from pathlib import Path

from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.full_bundle.actions import export
from geo1000.results.recompute import recompute
from geo1000.results.studies import study_of
from panels.audits.design.versions import amending
from panels.audits.models import Audit, ReferenceFact
from panels.method.card import compute_card
from panels.method.card_format import differences
from tests.factories import lead_of
from tests.geo1000.publishing.helpers import judged_questions, publish
from tests.question_audits import make_question_audit


def old_and_new():
    old = Audit.objects.get(slug="demo")
    lead, released = lead_of(old), old.cards.first()
    today = compute_card(study_of(old, released.seal["last_wave"]))
    figures = ("method_version", "population_score", "languages", "countries")
    with amending(old, "A new price", actor=lead) as amendment:
        amendment.add(ReferenceFact(statement="So", source="It", valid_from=date(2035, 1, 1)))
    design = old.versions.last().design
    card = publish(judged_questions(make_question_audit(lead, exploratory=2)))
    return {
        "moved": [one for key in figures for one in differences(released.card[key], today[key])],
        "old": [design["format"], design["reference_fact"][-1]["valid_from"]],
        "old_faults": [str(fault) for fault in verify(export(old, actor=lead)).faults],
        "new": [card.audit.versions.get().format, card.card["method_version"], card.card["kind"]],
        "new_faults": [str(fault) for fault in verify(Path(card.bundle.path)).faults],
    }


def gives_its_published_card():
    audit = Audit.objects.get(study_kind="questions")
    return recompute(audit).card == audit.cards.get().card


def test_an_old_audit_keeps_its_figures_and_a_new_one_outlasts_a_restore(upgraded_site, new_site):
    site = upgraded_site()
    assert site.inside("old_and_new", module=__name__) == {
        "moved": [],
        "old": [1, "2035-01-01"],
        "old_faults": [],
        "new": [2, 2, "questions"],
        "new_faults": [],
    }
    site.geo1000("backup", site.folder / "both.tar")
    restored = new_site("sqlite", blank=True)
    restored.geo1000("restore", site.folder / "both.tar")
    assert "No fault was found." in restored.geo1000("check")
    assert restored.inside("gives_its_published_card", module=__name__)
