"""One test for each of the standard's thirty failure modes (§42), tried as a user would."""

import json
import re
from pathlib import Path
from tempfile import mkdtemp

import pytest
from click.testing import CliRunner

from geo1000.cli import main
from panels.method.study_format import write_study
from tests.languages.reviewing import reviewer_of
from tests.reading import words_of


class PrintedCard:
    """What `geo1000 card` makes of a study's files."""

    def __init__(self, folder):
        page = folder / "card.html"
        result = CliRunner().invoke(main, ["card", str(folder), "--json", "--html", str(page)])
        assert result.exit_code == 0, result.output
        self.json, self.page = json.loads(result.stdout), page.read_text("utf-8")
        self.text = words_of(self.page)
        self.countries, self.languages = self.json["countries"], self.json["languages"]

    def lines_about(self, name):
        lines = map(words_of, re.findall(r"<tr>.*?</tr>|<li[ >].*?</li>", self.page, re.DOTALL))
        return " | ".join(line for line in lines if line.startswith(name))


@pytest.fixture
def card_of(tmp_path):
    def print_card(study):
        folder = Path(mkdtemp(dir=tmp_path))
        write_study(study, folder)
        return PrintedCard(folder)

    return print_card


@pytest.fixture
def send(api, frozen):
    """`send(user, "POST gates/", state=...)` calls an endpoint of the frozen audit."""

    def call(user, request, **body):
        method, path = request.lower().split()[0], request.split()[1]
        return getattr(api(user), method)(f"/api/v1/audits/{frozen.slug}/{path}", body)

    return call


@pytest.fixture
def reviewer(frozen):
    return reviewer_of(frozen)
