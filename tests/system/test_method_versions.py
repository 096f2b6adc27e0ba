"""A second method is one more row, and changes nothing that the first has made."""

import json
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from geo1000.cli import main
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.freezing.forecast import forecast
from geo1000.lifecycle.freezing.population_checklist import PopulationChecklist
from geo1000.lifecycle.starting.actions import Purpose, copy_audit
from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.full_bundle.actions import export
from geo1000.results.recompute import recompute
from panels.audits.design.versions import altered_sections
from panels.audits.models import Audit
from panels.audits.waves import open_wave
from panels.method.versions import METHODS
from panels.tables.faults import BadInput
from tests.factories import make_draft, make_frozen
from tests.geo1000.publishing.helpers import judged_wave, publish
from tests.geo1000.publishing.tampering import rewrite_card, rewrite_ledger, run_verify, unpack
from tests.paths import ROOT

RELEASED = ROOT / "tests/geo1000/publishing/released/format-1.zip"


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def of_second(lead):
    return judged_wave(make_frozen(lead))


def test_a_released_bundle_verifies_and_loads_by_its_own_method(lead):
    assert verify(RELEASED).faults == []
    loaded = load_study(RELEASED, actor=lead)
    assert loaded.card["method_version"] == loaded.audit.method_version == 1
    assert "kind" not in loaded.card


def test_a_frozen_audit_keeps_its_method(frozen_in_format_1, lead):
    frozen = frozen_in_format_1
    open_wave(judged_wave(frozen).wave_set.get(number=2), actor=lead)
    published = publish(judged_wave(frozen))
    snapshot = recompute(frozen)
    assert list(snapshot.waves) == ["1", "2"]
    for card in (snapshot.card, published.card):
        assert (card["method_version"], "kind" in card) == (1, False)
    assert verify(export(frozen, actor=lead)).faults == []
    assert forecast(PopulationChecklist(frozen)).plan.countries
    assert altered_sections(frozen) == []


def test_a_draft_and_a_copy_are_planned_and_frozen_with_the_newest(frozen_in_format_1, lead):
    copy = copy_audit(
        frozen_in_format_1, Purpose.PRODUCT, name="Copy", product="Another", actor=lead
    )
    for audit in (make_draft(lead), copy):
        assert forecast(PopulationChecklist(audit)).plan.countries
        assert freeze(audit, actor=lead).design["audit"]["method_version"] == 2
        assert Audit.objects.get(pk=audit.pk).method_version == 2


def test_a_new_audit_is_computed_exported_and_loaded_by_the_newest(of_second, lead):
    snapshot, bundle = recompute(of_second), export(of_second, actor=lead)
    assert altered_sections(of_second) == []
    assert verify(bundle).faults == []
    with ZipFile(bundle) as archive:
        assert archive.read("data/study.toml").startswith(b"format = 2\n")
    loaded = load_study(bundle, actor=lead)
    assert loaded.audit.method_version == 2
    offline = json.loads(CliRunner().invoke(main, ["card", str(bundle), "--json"]).stdout)
    for card in (snapshot.card, publish(of_second).card, loaded.card, offline):
        assert (card["method_version"], card["kind"]) == (2, "population")


def test_a_bundle_cannot_change_to_a_method_that_was_not_frozen(tmp_path):
    bag = unpack(RELEASED, tmp_path / "bag")
    header = bag / "data/study.toml"
    header.write_text(header.read_text().replace("format = 1", "format = 2"))
    rewrite_ledger(bag)
    assert "method_version" in str(BadInput(verify(bag).faults))
    rewrite_card(bag)
    rewrite_ledger(bag)
    (fault,) = verify(bag).faults
    assert "'format' is '2', but '1' was frozen" in str(fault)


def test_a_release_without_the_method_says_so(of_second, lead, monkeypatch):
    bundle = export(of_second, actor=lead)
    monkeypatch.delitem(METHODS, 2)
    assert "Another version of the method" in " ".join(run_verify(bundle).output.split())
    for use in (lambda: recompute(of_second), lambda: forecast(PopulationChecklist(of_second))):
        with pytest.raises(BadInput, match=r"reads format = 1\. A later format needs an upgrade"):
            use()
