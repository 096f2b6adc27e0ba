import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from geo1000.cli import main
from tests.paths import SECOND_STUDIES, STUDIES

STUDY = STUDIES / "five-languages"


def card(*arguments):
    return CliRunner().invoke(main, ["card", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def fresh_install(tmp_path):
    """Runs the command in a process of its own, with an empty data folder."""
    unset = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment["GEO1000_DATA_DIR"] = str(tmp_path / "data")

    def run(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "geo1000", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    return run


def test_the_summary_gives_the_headline_and_each_language():
    output = card(STUDY).stdout
    assert "90 out of 100 overall, but 58 in Amharic." in output
    assert "90.3 (88.3 to 92.0)" in output
    assert "Synthetic data" in output


def test_a_study_of_format_1_is_told_that_its_labels_count_for_nothing(tmp_path):
    study = shutil.copytree(STUDY, tmp_path / "study")
    rows = "id,country,language,outcome,Model outcome,checked\n1,US,en,PASS,ISSUE,yes\n"
    (study / "observations.csv").write_text(rows)
    result = card(study, "--json")
    assert json.loads(result.stdout)["counts"]["by_outcome"]["PASS"] == 1
    assert "format 1, which ignores these columns: model_outcome, checked." in result.stderr
    for other in (STUDY, SECOND_STUDIES / "two-waves-assisted"):
        assert card(other, "--json").stderr == ""


def test_a_studys_text_cannot_drive_the_terminal(tmp_path):
    study = shutil.copytree(STUDY, tmp_path / "study")
    (study / "study.toml").write_text(
        'format = 1\nname = "\\u001b[2J[/bold]"\nentity = "e"\nproduct = "p"\nowner = "o"'
    )
    assert card(study).stdout.startswith(" [2J[/bold]")


def test_help_loads_no_tables_or_statistics(fresh_install):
    result = fresh_install("--help")
    assert "verify" in result.stdout
    assert not re.search("numpy|polars", result.stderr)


def test_json_needs_no_django(fresh_install):
    result = fresh_install("card", STUDY, "--json")
    assert json.loads(result.stdout)["population_score"]["value"] == pytest.approx(0.9027)
    assert "django" not in result.stderr


def test_a_page_needs_no_database_or_celery(fresh_install, tmp_path):
    result = fresh_install("card", STUDY, "--html", tmp_path / "card.html")
    assert "58 in Amharic" in (tmp_path / "card.html").read_text("utf-8")
    assert "celery" not in result.stderr
    assert not (tmp_path / "data").exists()


def test_a_missing_study_is_bad_input(tmp_path):
    result = card(tmp_path / "absent")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "absent" in result.stderr


def test_a_page_that_cannot_be_written_is_bad_input(tmp_path):
    result = card(STUDY, "--html", tmp_path / "absent" / "card.html")
    assert result.exit_code == 2
    assert "cannot be written" in result.stderr
