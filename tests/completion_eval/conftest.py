import json

import pytest
from click.testing import CliRunner

from geo1000.cli import main


@pytest.fixture
def geo1000_eval(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, ["eval", *map(str, arguments)])


@pytest.fixture
def figures(geo1000_eval):
    def run(*arguments):
        result = geo1000_eval(*arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


@pytest.fixture
def refusal(geo1000_eval):
    def run(*arguments):
        result = geo1000_eval(*arguments)
        assert result.exit_code == 2, result.output
        return result.stderr

    return run


@pytest.fixture
def write(tmp_path):
    """Writes a line for each argument; a dict becomes JSON."""

    def write_lines(name, *lines):
        text = "".join(f"{json.dumps(x) if isinstance(x, dict) else x}\n" for x in lines)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_lines


@pytest.fixture
def three_settings(write):
    """Twenty questions. A is 15/3/2, B 10/0/10 and C 14/1/5, correct/wrong/unanswered."""
    return write(
        "settings.csv",
        "setting,question,outcome,confidence",
        *(
            f"{name},Q{number},{outcome},{'' if outcome == 'unanswered' else 1 - number / 40}"
            for name, (c, w, u) in {"A": (15, 3, 2), "B": (10, 0, 10), "C": (14, 1, 5)}.items()
            for number, outcome in enumerate(
                ["correct"] * c + ["wrong"] * w + ["unanswered"] * u, 1
            )
        ),
    )
