"""The manual's links, labels and commands, held against the product."""

import gzip
import re

import click
import pytest
from click.testing import CliRunner

from geo1000.cli import main
from scripts.messages import catalog_paths, read_catalog
from tests.manual import commands_in
from tests.paths import ROOT

PAGES = {path: path.read_text() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
GRADES = "problem,grade\none,A\ntwo,B\ntwo,C\n"
COMPLETION = '{"query": "real estate", "candidates": ["real", "real estate"]}\n'
EVALUATED_FILES = {
    "results.csv": "setting,question,outcome\nC,one,correct\nC,two,wrong\n",
    "gpt-4o.csv.gz": GRADES,
    "claude.csv.gz": GRADES,
    "new.jsonl": COMPLETION,
    "old.jsonl": COMPLETION,
    "run.txt": "q1 Q0 d1 1 0.9 mine\n",
    "qrels.txt": "q1 0 d1 1\n",
    "queries.csv": "query\nreal estate\n",
    "log.tsv": "query\tPopularityScore\nreal estate\t3\n",
    "my_module.py": "def complete(prefix, k):\n    return [prefix]\n",
}


def links_in(path):
    prose = re.sub(r"```.*?```|`[^`]*`", "", PAGES[path], flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose):
        name, _, section = link.partition("#")
        yield (path.parent / name).resolve() if name else path, section


def sections_of(path):
    headings = re.findall(r"^#+ (.+)", PAGES[path], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_its_file_and_section():
    lost = [
        f"{path.name}: {target.name}#{section}"
        for path in PAGES
        for target, section in links_in(path)
        if not target.exists() or (section and section not in sections_of(target))
    ]
    assert lost == []


def test_the_readme_lists_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links_in(ROOT / "README.md")}


def test_what_the_guides_name_in_bold_is_on_the_site():
    named = set(re.findall(r"\*\*(.+?)\*\*", PAGES[ROOT / "docs/roles.md"]))
    assert named - {message.id for message in read_catalog(catalog_paths()[0])} == set()
    assert len(named) > 20


@pytest.mark.parametrize("path", [p for p in PAGES if "geo1000 " in PAGES[p]], ids=lambda p: p.name)
def test_each_command_and_option_that_it_names_exists(path):
    inline = [text.split() for text in re.findall(r"`geo1000 ([^`]+)`", PAGES[path])]
    for words in [*commands_in(path), *inline]:
        command, context = main, click.Context(main)
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(context, words.pop(0))
            assert command, words
        options = {name for option in command.get_params(context) for name in option.opts}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= options


def test_the_study_that_the_formats_begin_with_gives_a_card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = [CliRunner().invoke(main, words) for words in commands_in("docs/formats.md")]
    assert [result.exit_code for result in results] == [0, 0]


def test_the_evaluations_examples_run(tmp_path, monkeypatch):
    """But for the two that need a server and a language model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name, text in EVALUATED_FILES.items():
        with (gzip.open if name.endswith(".gz") else open)(name, "wt") as file:
            file.write(text)
    commands = commands_in("docs/evaluation.md")
    for words in commands:
        if not {"--url", "causal_lm:complete"} & set(words):
            (tmp_path / "out.jsonl").unlink(missing_ok=True)
            result = CliRunner().invoke(main, words)
            assert result.exit_code == 0, (words, result.output)
    assert len(commands) > 5
    exec(re.search(r"```python\n(.*?)```", PAGES[ROOT / "docs/evaluation.md"], re.DOTALL)[1], {})
