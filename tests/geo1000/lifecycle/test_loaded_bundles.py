import json
import shutil
from pathlib import Path

import pytest

from geo1000.cards.standalone import standalone_page
from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.actions import ask
from geo1000.publishing.bundle.verifying import verify
from panels.audits.models import Audit
from panels.method.card import compute_card
from panels.method.study_format import read_study
from panels.tables.faults import BadInput
from tests.geo1000.publishing.tampering import replace, rewrite_checksums, unpack


@pytest.fixture
def bag(published, tmp_path):
    return unpack(published.bundle.path, tmp_path / "bag")


def republished(files):
    card = ask(load_study(files, actor=None).audit, actor=None).published
    assert verify(Path(card.bundle.path)).faults == []
    return card


def figures(card):
    return {key: value for key, value in card.card.items() if key != "record"}


def test_a_loaded_bundle_gives_the_same_figures_as_reported(client, settings, published):
    settings.SITE_URL = "https://second.example.org"
    card = republished(Path(published.bundle.path))
    assert figures(card) == figures(published)
    page = client.get(card.get_absolute_url()).text
    assert "as reported by <bdi>http://127.0.0.1:8000</bdi>" in page
    assert published.fingerprint in page
    assert "Not independently approved" in page
    assert "as reported" not in client.get(published.get_absolute_url()).text


def test_a_changed_bundle_is_not_loaded(bag):
    replace(bag / "data/observations.csv", '"ISSUE"', '"CRITICAL"')
    rewrite_checksums(bag)
    with pytest.raises(BadInput, match=r"(?s)fails verification.*observations\.csv"):
        load_study(bag, actor=None)
    assert not Audit.objects.filter(kind=Audit.Kind.LOADED).exists()


def test_a_forged_record_does_not_pass_for_a_registered_audit(client, bag, tmp_path):
    study = shutil.copytree(bag / "data", tmp_path / "study")
    record = json.loads((study / "record.json").read_text())
    record["reported_by"] = {"source": "bundle", "site": "a famous site", "registered": True}
    (study / "record.json").write_text(json.dumps(record | {"independently_approved": True}))
    first = republished(study)
    assert first.card["record"]["reported_by"] == {"source": "author"}
    # Nor does it gain anything by going through a bundle.
    for card in (first, republished(Path(first.bundle.path))):
        assert card.card["conformance"]["N07"] == "FAILED"
        assert "ENFORCED" not in (card.card["conformance"][rule] for rule in ("N08", "N16"))
        page = client.get(card.get_absolute_url()).text
        assert "only its author’s word" in page
        assert "No record of a registered design" in page
        assert "Not independently approved" in page
        assert "a famous site" not in page
    assert "only its author’s word" in standalone_page(compute_card(read_study(study)))


def test_a_record_that_names_no_language_is_refused_before_its_page_is_drawn(bag, tmp_path):
    study = shutil.copytree(bag / "data", tmp_path / "study")
    replace(study / "record.json", '"single_rated": []', '"single_rated": ["not a tag"]')
    with pytest.raises(BadInput, match="a language is not in scope"):
        load_study(study, actor=None)
