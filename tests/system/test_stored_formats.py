"""No renamed class and no new field changes a stored format unnoticed.

The card and the bundle are held by the released bundles, and the design by its schema.
"""

import csv
import json
import tomllib
from pathlib import Path
from zipfile import ZipFile

from msgspec import inspect

from geo1000.publishing.full_bundle.actions import export
from panels.audits.design.versions import design_models
from panels.method.figures.alarms import AlarmRecord
from panels.method.figures.conduct import ConductRecord
from panels.method.figures.language_review import ReviewRecord
from panels.method.replies import ReplyRecord
from panels.method.study_format import read_study, study_files, write_study
from tests.paths import ROOT

RELEASED = ROOT / "tests/geo1000/publishing/released/format-1.zip"
PINNED = tomllib.loads(Path(__file__).with_name("stored_formats.toml").read_text())


def pinned(part):
    return {name: words.split() for name, words in PINNED[part].items()}


def test_a_released_study_is_written_again_to_the_byte(tmp_path):
    write_study(read_study(RELEASED, admitted=True), tmp_path)
    with ZipFile(RELEASED) as archive:
        released = {name: archive.read(f"data/{name}") for name in study_files(RELEASED)}
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == released


def keys(part):
    return set(part[0] if isinstance(part, list) else part)


def test_a_design_of_format_1_has_the_keys_of_a_released_one(frozen_in_format_1):
    with ZipFile(RELEASED) as archive:
        released = json.loads(archive.read("data/design/v1.json"))
    design = frozen_in_format_1.versions.get().design
    assert design.keys() == released.keys()
    for name in design.keys() - {"format", "version"}:
        if design[name] and released[name]:
            assert keys(design[name]) == keys(released[name]), name


def test_the_keys_of_a_record():
    found = {}

    def walk(kind, place):
        for field in getattr(kind, "fields", ()):
            found.setdefault(place, []).append(field.encode_name)
            walk(field.type, field.encode_name)
        for inner in getattr(kind, "types", ()):
            walk(inner, place)
        if isinstance(kind, inspect.ListType):
            walk(kind.item_type, place)

    for part in (ConductRecord, AlarmRecord, ReviewRecord, ReplyRecord):
        walk(inspect.type_info(part), "")
    assert found == pinned("record")


def test_the_tables_of_a_full_bundle(settings, tmp_path, frozen, lead):
    settings.MEDIA_ROOT = tmp_path
    with ZipFile(export(frozen, actor=lead)) as archive:
        found = {
            Path(name).stem: next(csv.reader(archive.read(name).decode("utf-8-sig").splitlines()))
            for name in archive.namelist()
            if name.startswith("data/evidence/")
        }
    assert found == pinned("evidence")


def test_the_ledgers_names_for_the_parts_of_a_design():
    names = sorted(model._meta.model_name for model in design_models())
    assert names == PINNED["design_parts"].split()
