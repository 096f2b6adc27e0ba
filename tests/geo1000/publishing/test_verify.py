import json
import os
import random
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_BZIP2, ZipFile

import pytest
from django.db import transaction

from geo1000.publishing.bundle import verifying
from geo1000.publishing.bundle.verifying import verify
from panels.method import card_format
from panels.method.vocabulary import Frequency
from panels.tables.source import Source
from sentinels.cycle.raising import raise_frequency
from tests.factories import make_frozen, make_user
from tests.geo1000.publishing.helpers import judged_wave, publish
from tests.geo1000.publishing.tampering import (
    replace,
    rewrite_card,
    rewrite_checksums,
    rewrite_ledger,
    run_verify,
    unpack,
)

AN_OUTCOME = ("observations.csv", '"ISSUE"', '"CRITICAL"')
A_POPULATION = ("countries.csv", "300000", "300001")

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def original(django_db_setup, django_db_blocker):
    """An amended audit's published card. Its database is gone by the time a test runs."""
    with django_db_blocker.unblock(), transaction.atomic():
        lead = make_user("lead", may_create_audits=True)
        audit = make_frozen(lead)
        raise_frequency(audit, "MT", Frequency("SF-3"), reason="A closer look", actor=lead)
        card = publish(judged_wave(audit))
        transaction.set_rollback(True)
    return card


@pytest.fixture
def bundle(original):
    return Path(original.bundle.path)


@pytest.fixture
def bag(bundle, tmp_path):
    return unpack(bundle, tmp_path / "bag")


def causes(place, *options):
    result = run_verify(place, *options)
    assert result.exit_code == 1
    assert result.output.startswith("FAILED")
    return result.output


def test_a_published_bundle_verifies_with_no_database(original, bundle, tmp_path):
    command = [sys.executable, "-m", "geo1000", "verify", bundle, "--fingerprint"]
    environment = os.environ | {"GEO1000_DATA_DIR": str(tmp_path / "data")}
    said = subprocess.check_output([*command, original.fingerprint.upper()], env=environment)
    assert said.startswith(b"VERIFIED")
    assert b"Not independently approved" in said
    assert list(tmp_path.iterdir()) == []


def test_without_a_fingerprint_it_is_at_most_self_consistent(bundle, bag, tmp_path):
    zipped_again = shutil.make_archive(tmp_path / "again", "zip", tmp_path, "bag")
    for place in (bundle, bag, zipped_again):
        result = run_verify(place)
        assert result.exit_code == 0
        assert "self-consistent" in result.output
        assert "verified" not in result.output.lower()


@pytest.mark.parametrize("checksums_rewritten", [False, True])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (AN_OUTCOME, "counts.by_outcome.ISSUE' is '1', but its study gives '0'"),
        (A_POPULATION, "'countries.TR.population' is '300001', but '300000' was frozen"),
        (("card.json", '"people": 3', '"people": 4'), "'counts.people' is '4'"),
        (("ledger.jsonl", '"wave.opened"', '"wave.closed"'), "Entry 3 of the ledger was changed"),
        (("ledger.jsonl", 'approved": false', 'approved": true'), "do not match its digest"),
        (("design/v1.json", "Compare the", "Contrast the"), "v1.json: This is not the version"),
    ],
)
def test_one_change_fails_and_names_its_cause(bag, change, cause, checksums_rewritten):
    name, old, new = change
    replace(bag / "data" / name, old, new)
    if checksums_rewritten:
        rewrite_checksums(bag)
    said = causes(bag)
    assert cause in said
    assert (f"{name}: This file does not match its checksum" in said) != checksums_rewritten


def test_a_wholly_rewritten_bundle_fails_only_against_the_fingerprint(original, bag):
    replace(bag / "data" / AN_OUTCOME[0], *AN_OUTCOME[1:])
    rewrite_card(bag)
    rewrite_ledger(bag, independently_approved=True)
    assert "self-consistent" in run_verify(bag).output
    assert "fingerprint does not match" in causes(bag, "--fingerprint", original.fingerprint)


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (A_POPULATION, "countries.TR.population"),
        (("countries.csv", '"MT","CE-4"', '"MT","CE-1"'), "countries.MT.status"),
        (("frame.csv", "99000", "98000"), "frame.EG.ar"),
        (("languages.csv", '"ar","LS-4"', '"ar","LS-1"'), "languages.ar.support"),
        (("study.toml", "exploratory = 30", "exploratory = 2"), "thresholds.exploratory"),
        (("record.json", '"cycle_waves": 2', '"cycle_waves": 1'), "cycle_waves"),
        (("record.json", '"version": 2', '"version": 3'), "amendments.0"),
        (("record.json", '"single_rated": []', '"single_rated": ["tr"]'), "single_rated"),
    ],
)
def test_a_sealed_study_must_still_be_the_one_that_was_frozen(bag, change, place):
    replace(bag / "data" / change[0], *change[1:])
    rewrite_card(bag)
    rewrite_ledger(bag)
    assert f"The study's '{place}'" in causes(bag)


@pytest.mark.parametrize(("error", "passes"), [(1e-10, True), (1e-8, False)])
def test_figures_are_compared_to_nine_places(bag, error, passes):
    card = json.loads((bag / "data/card.json").read_text())
    card["countries"]["population_coverage"]["value"] += error
    (bag / "data/card.json").write_text(json.dumps(card))
    rewrite_ledger(bag)
    assert (verify(bag).faults == []) == passes


def test_a_card_cannot_say_two_things_under_one_key(bag):
    replace(bag / "data/card.json", '{"format"', '{"waves": [1, 2], "format"')
    rewrite_ledger(bag)
    assert "card.json" in causes(bag)


def test_a_later_release_forgives_only_the_keys_that_it_added(bag, monkeypatch):
    def later_card(study, compute_card=verifying.compute_card):
        card = compute_card(study) | {"format": 2}
        for row in card["languages"]["rows"].values():
            row["median"] = 1
        return card

    monkeypatch.setattr(verifying, "compute_card", later_card)
    monkeypatch.setitem(card_format.ADDED_KEYS, 2, ["languages.rows.*.median"])
    assert verify(bag).faults == []
    replace(bag / "data/card.json", '"N10": "PASSED", ', "")
    rewrite_ledger(bag)
    assert "'conformance.N10' is 'absent'" in causes(bag)


@pytest.mark.parametrize("name", ["data/note.txt", "data/design/v4.json", "Data/ratings.tsv"])
def test_no_file_rides_along_under_the_fingerprint(original, bag, name):
    (bag / name).parent.mkdir(exist_ok=True)
    (bag / name).write_text("{}")
    rewrite_checksums(bag)
    assert "file" in causes(bag, "--fingerprint", original.fingerprint)


def test_a_file_managers_files_beside_the_payload_are_passed_over(original, bag, tmp_path):
    for name in (".DS_Store", "Thumbs.db", "._data"):
        (bag / name).write_bytes(b"\0")
    zipped = shutil.make_archive(tmp_path / "again", "zip", tmp_path, "bag")
    with ZipFile(zipped, "a") as archive:
        archive.writestr("__MACOSX/bag/data/._study.toml", "\0")
    for place in (bag, zipped):
        said = run_verify(place, "--fingerprint", original.fingerprint).output
        assert said.startswith("VERIFIED")
        assert "passed over (3), such as '.DS_Store'" in said


@pytest.mark.parametrize("name", ["./data/note.txt", "data\\note.txt"])
def test_a_file_of_the_payload_does_not_pass_for_one_beside_it(bundle, tmp_path, name):
    with ZipFile(shutil.copy(bundle, tmp_path / "bundle.zip"), "a") as archive:
        archive.writestr(name, "text")
    assert "not one of the bundle's own" in causes(tmp_path / "bundle.zip")


def test_a_ledger_cut_short_is_noticed(bag):
    ledger = bag / "data/ledger.jsonl"
    ledger.write_text("".join(ledger.read_text().splitlines(keepends=True)[:-1]))
    assert "does not end with this bundle's entry" in causes(bag)


@pytest.mark.parametrize("claims", [{"version": 2}, {"version": "1"}, {"loaded": {}}, {"site": 1}])
def test_the_last_entry_cannot_claim_what_the_rest_denies(bag, claims):
    rewrite_ledger(bag, **claims)
    assert "data/ledger.jsonl" in causes(bag)


@pytest.mark.parametrize("name", ["card.json", "ledger.jsonl", "design/v1.json", "record.json"])
@pytest.mark.parametrize("content", [b"", b"[1]", b"[" * 100_000, b"\xff\x1b[2J"], ids=len)
def test_a_malformed_file_is_named(bag, name, content):
    (bag / "data" / name).write_bytes(content)
    rewrite_checksums(bag)
    said = causes(bag)
    assert name in said
    assert "\x1b" not in said


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("name", "method", "cause"),
    [
        ("../escaped.txt", None, "leads out of the bundle"),
        ("data\\..\\..\\escaped.txt", None, "leads out of the bundle"),
        ("data/card.json", None, "Two files"),
        ("data/Observations.csv", None, "Two files"),
        ("data/packed", ZIP_BZIP2, "ordinary compression"),
    ],
)
def test_a_zip_with_a_bad_entry_writes_nothing(bundle, tmp_path, monkeypatch, name, method, cause):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    with ZipFile(shutil.copy(bundle, "bundle.zip"), "a") as archive:
        archive.writestr(name, "text", method)
    assert cause in causes("bundle.zip")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["bundle.zip", "here"]


def test_a_zip_that_unpacks_past_the_limit_is_refused_unread(bundle):
    report = verify(Source.upload("bundle.zip", bundle.read_bytes(), limit=1000))
    assert "holds more than" in str(report.faults[0])


def test_a_link_in_a_folder_is_not_followed(bag):
    (bag / "data/link").symlink_to(bag / "bagit.txt")
    assert "only ordinary files" in causes(bag)


def test_damage_anywhere_gets_a_verdict(original, bundle):
    content, chance = bundle.read_bytes(), random.Random(1)
    with ZipFile(BytesIO(content)) as archive:
        directory = archive.start_dir
    for _ in range(25):
        damaged = bytearray(content)
        damaged[chance.randrange(chance.choice([0, directory]), len(content))] ^= 0xFF
        report = verify(Source.upload("bundle.zip", bytes(damaged)))
        assert report.faults or report.fingerprint == original.fingerprint
    assert "damaged or cut short" in str(verify(Source.upload("b.zip", content[:-100])).faults[0])


@pytest.mark.parametrize("options", [["--fingerprint", "abc"], ["--fingerprint", ""]])
def test_half_a_fingerprint_is_bad_input(bundle, options):
    assert run_verify(bundle, *options).exit_code == 2
