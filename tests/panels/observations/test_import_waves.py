from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.languages.reviewing import next_wave, text_of
from tests.panels.fieldwork.helpers import close_first_wave
from tests.panels.observations.helpers import as_csv, imported, refusal, row, run_import, send


def waves(audit):
    return dict(audit.observations.values_list("code", "wave"))


@pytest.fixture
def in_first_wave(frozen):
    """A time in wave 1, which has since been followed by wave 2."""
    time = timezone.now().isoformat()
    next_wave(frozen)
    return time


def test_rows_that_name_no_wave_go_into_the_open_one(frozen, in_first_wave):
    rows = [row("a", observed_at="2020-05-17"), row("b", wave=1, observed_at=in_first_wave)]
    imported(frozen, rows[:1])
    imported(frozen, [*rows, row("c")])
    assert waves(frozen) == {"a": 2, "b": 1, "c": 2}


def test_a_time_within_an_earlier_wave_is_refused_until_that_wave_is_chosen(frozen, in_first_wave):
    rows = [row(observed_at=in_first_wave)]
    assert "lies in wave 1" in refusal(frozen, rows)
    assert imported(frozen, rows, wave=1) == (1, 0)
    assert imported(frozen, rows) == (0, 1)
    assert waves(frozen) == {"a": 1}


def test_a_time_before_its_wave_is_named_with_or_without_a_preview(frozen):
    yesterday = (timezone.now() - timedelta(days=1)).isoformat()
    rows = [row("a"), row("b", observed_at=yesterday)]
    named = "Rows for wave 1: 2. Of those, observed before it opened: 1 (row 3)."
    assert named in send(frozen, rows, preview=True).data["summary"]
    assert named in run_import(frozen, rows).result["message"]


def test_with_no_wave_open_the_lead_must_choose(frozen):
    rows = [row(observed_at=timezone.now().isoformat())]
    close_first_wave(frozen)
    assert "Choose the wave" in refusal(frozen, rows)
    assert "has not been opened" in refusal(frozen, rows, wave=2)


def test_a_job_that_waits_does_not_slip_into_the_next_wave(frozen, run_jobs):
    send(frozen, [row(observed_at="2020-05-17")])
    next_wave(frozen)
    run_jobs()
    assert waves(frozen) == {"a": 1}


def test_the_page_offers_the_open_wave_and_takes_another(frozen, lead, client, in_first_wave):
    client.force_login(lead)
    path = f"/audits/{frozen.slug}/observations/import/"
    assert '<option value="2" selected>Wave 2 (open)' in client.get(path).text
    file = SimpleUploadedFile("rows.csv", as_csv([row(observed_at=in_first_wave)]))
    preview = client.post(path, {"file": file, "wave": 1}, follow=True)
    assert "Rows for wave 1: 1." in text_of(preview)
