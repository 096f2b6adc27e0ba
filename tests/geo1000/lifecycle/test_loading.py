import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.actions import ask, publish_loaded
from geo1000.publishing.models import LoadedStudy, PublishedCard
from panels.audits.design.drafts import save_audit
from panels.audits.models import Audit, Role
from panels.core.errors import Refused
from panels.fieldwork.models import Observation
from panels.method.card import compute_card
from panels.method.study_format import read_study
from panels.tables.faults import BadInput
from panels.tables.source import Source
from tests.factories import make_draft, make_member, make_user
from tests.paths import STUDIES

STUDY = STUDIES / "five-languages"

pytestmark = pytest.mark.django_db


@pytest.fixture
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT


def test_the_stored_file_gives_the_stored_card():
    loaded = load_study(STUDY, actor=None)
    file = Path(loaded.file.path)
    assert sha256(file.read_bytes()).hexdigest() == loaded.digest
    assert compute_card(read_study(file)) == LoadedStudy.objects.get().card
    assert Audit.objects.get().header == read_study(STUDY).header
    assert not Observation.objects.exists()


def test_loading_the_same_files_again_adds_nothing(storage, tmp_path):
    first = load_study(STUDY, actor=None)
    archive = Path(shutil.make_archive(tmp_path / "study", "zip", STUDY))
    assert load_study(Source.upload("study.zip", archive.read_bytes()), actor=None) == first
    assert len(list(storage.rglob("*.zip"))) == Audit.objects.count() == 1


def test_nobody_is_handed_anothers_audit_of_the_same_study(lead):
    other = make_user("other-lead", may_create_audits=True)
    audits = {load_study(STUDY, actor=actor).audit for actor in (None, lead, other)}
    assert len(audits) == 3


def test_a_loaded_audit_is_read_only(lead):
    with pytest.raises(Refused, match="read-only"):
        save_audit(load_study(STUDY, actor=lead).audit, actor=lead)


def test_a_faulty_study_names_its_fault_and_stores_nothing(storage, tmp_path):
    study = shutil.copytree(STUDY, tmp_path / "study")
    (study / "observations.csv").write_text("id,country,language,outcome\n1,US,en,MAYBE\n")
    with pytest.raises(BadInput, match=r"study/observations\.csv, row 2, column outcome"):
        load_study(study, actor=None)
    assert not Audit.objects.exists()
    assert not storage.exists()


def test_a_load_that_is_denied_leaves_no_file(storage):
    with pytest.raises(PermissionDenied):
        load_study(STUDY, actor=make_user("viewer"))
    assert list(storage.rglob("*.zip")) == []


def test_publishing_the_same_card_again_makes_no_version():
    loaded = load_study(STUDY, actor=None)
    publish_loaded(loaded.audit)
    publish_loaded(loaded.audit)
    assert PublishedCard.objects.get().card == loaded.card


def test_only_a_lead_publishes(lead):
    loaded = load_study(STUDY, actor=lead)
    with pytest.raises(PermissionDenied):
        ask(loaded.audit, actor=make_member(loaded.audit, Role.VIEWER))


def test_a_rehearsal_is_never_published(lead):
    rehearsal = make_draft(lead, kind=Audit.Kind.REHEARSAL)
    with pytest.raises(Refused, match="rehearsal"):
        ask(rehearsal, actor=lead)


@pytest.mark.parametrize("model", [LoadedStudy, PublishedCard])
def test_the_database_refuses_to_change_or_delete_a_card(model):
    loaded = load_study(STUDY, actor=None)
    publish_loaded(loaded.audit)
    with pytest.raises(IntegrityError, match="never changed"), transaction.atomic():
        model.objects.update(card_json="{}")
    with pytest.raises(IntegrityError, match="never deleted"), transaction.atomic():
        model.objects.all().delete()
