import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
import xlsxwriter
from click.testing import CliRunner

from geo1000.cli import main
from geo1000.lifecycle.starting import loading
from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.actions import ask
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.models import LoadedStudy
from panels.audits.models import Audit, Role
from panels.core.errors import Refused
from panels.method.study_format import write_study
from tests.factories import make_member, make_user
from tests.geo1000.publishing.helpers import publish
from tests.languages.reviewing import text_of
from tests.panels.method.figures.made_up import scoring, study

pytestmark = pytest.mark.django_db


@pytest.fixture
def zipped(tmp_path_factory):
    def made(passed, **header):
        given, folder = (
            study(scoring(passed, 40), {("DE", "de"): 9000}),
            tmp_path_factory.mktemp("s"),
        )
        write_study(replace(given, header=replace(given.header, **header)), folder, public=False)
        return Path(shutil.make_archive(folder, "zip", folder))

    return made


@pytest.fixture
def first(zipped, lead):
    return publish(load_study(zipped(10), actor=lead).audit)


def test_a_corrected_upload_is_the_next_version_of_the_card(first, zipped, client, lead, run_jobs):
    slug = first.audit.slug
    client.force_login(lead)
    assert "out of date" not in client.get(f"/audits/{slug}/").text
    assert f'value="{slug}" selected' in client.get(f"/audits/upload/?corrects={slug}").text
    with zipped(30, name="Renamed").open("rb") as file:
        preview = client.post("/audits/upload/", {"file": file, "corrects": slug}).url
    client.post(preview, {"import": ""})
    run_jobs()
    assert "A corrected study was uploaded" in text_of(client.get(f"/audits/{slug}/"))
    assert client.get(f"/cards/{slug}/card.json").text == first.card_json

    second = publish(Audit.objects.get(name="Renamed"), "Twenty verdicts were mistyped.")
    assert (second.audit.slug, second.version) == (slug, 2)
    assert second.card["population_score"]["value"] == 0.75
    assert client.get(f"/cards/{slug}/v1/card.json")["Card-Status"] == "superseded"
    assert "out of date" not in client.get(f"/audits/{slug}/").text
    assert all(verify(Path(c.bundle.path), c.fingerprint).faults == [] for c in (first, second))


def test_only_its_lead_corrects_a_study_and_only_with_its_subject(first, zipped, api, lead):
    def status(user, **header):
        with zipped(30, **header).open("rb") as file:
            sent = {"file": file, "corrects": first.audit.slug, "preview": True}
            return api(user).post("/api/v1/studies/", sent, format="multipart").status_code

    assert status(lead, entity="A mended name") == 200
    assert status(lead, entity="Other Ltd", product="Vega AI") == 409
    assert status(lead, synthetic=not first.audit.synthetic) == 409
    assert status(make_user("stranger", may_create_audits=True)) == 409


def test_a_correction_ends_the_request_for_the_old_figures(zipped, lead):
    audit = load_study(original := zipped(10), actor=lead).audit
    make_member(audit, Role.REVIEWER)
    request = ask(audit, actor=lead)
    load_study(zipped(30), actor=lead, corrects=audit)
    assert request.decision.result == "outdated"
    with pytest.raises(Refused, match="corrected since"):
        load_study(original, actor=lead)


def test_the_command_line_corrects_a_card_once(zipped):
    def load(*arguments):
        return CliRunner().invoke(main, ["load", "--publish", *map(str, arguments)])

    slug = load(zipped(10)).stdout.split()[-1]
    correction = (zipped(30), "--corrects", slug)
    assert load(*correction).exit_code == load(zipped(30), "--corrects", "none").exit_code == 2
    assert [load(*correction, "--reason", "Mistyped.").exit_code for _ in range(2)] == [0, 0]
    assert (Audit.objects.get().cards.count(), LoadedStudy.objects.count()) == (2, 2)


def test_the_lead_is_told_of_stored_files_that_are_refused_today(zipped, client, lead):
    folder = zipped(10).with_suffix("")
    (folder / "observations.csv").unlink()
    with xlsxwriter.Workbook(folder / "observations.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "country", "language", "panel", "outcome"])
        for row in (1, 2):
            sheet.write_row(row, 0, [f"o{row}", "DE", "de", None, "PASS"])
        sheet.merge_range("D2:D3", "SENTINEL")
    # Stored as it would have been before merged cells were looked for.
    with patch.object(loading, "is_bag", side_effect=[False, True]):
        audit = load_study(folder, actor=lead).audit
    publish(audit)
    client.force_login(lead)
    assert "Its files may have been misread" in text_of(client.get(audit.get_absolute_url()))
