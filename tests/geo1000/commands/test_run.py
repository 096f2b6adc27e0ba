"""`geo1000 run`, in the test's own process."""

import csv
from contextlib import nullcontext

import pytest
from click.testing import CliRunner

from geo1000.cli import main
from geo1000.commands import run as run_command
from geo1000.operations import schema
from panels.audits.models import Audit
from panels.collecting.runs import collector
from panels.core.accounts import links
from tests.factories import lead_of, make_user
from tests.panels.collecting.runs.helpers import hasty  # noqa: F401

pytestmark = pytest.mark.usefixtures("db", "hasty")
A_WAVE = 24
VEGA = 'provider = "compatible"\nmodel = "v"\nbase_url = '
RIVAL = '\n[[entities]]\nname = "Draco Optics"\n'


def geo1000(*words, status=0, typed=None):
    result = CliRunner().invoke(main, list(map(str, words)), typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture
def folder(tmp_path, provider_server, monkeypatch):
    monkeypatch.setattr(run_command, "_open_quickly", lambda: None)
    monkeypatch.setattr(schema, "lock", nullcontext)
    geo1000("init", "--questions", tmp_path / "audit")
    edit(tmp_path / "audit/audit.toml", "http://127.0.0.1:8080/v1", provider_server.url)
    return tmp_path / "audit"


def edit(file, old, new):
    """With no `old`, it adds."""
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new) if old else text + new)


def test_the_example_runs_once_and_its_first_account_leads_it(folder, provider_server, tmp_path):
    said = geo1000("run", folder, "--yes", "--study", tmp_path / "study")
    audit = Audit.objects.get()
    assert said.splitlines()[-1] == audit.slug
    assert "needs 24 requests" in said
    assert "Wave 1 is closed: 24 of 24" in said
    assert audit.observations.filter(awaits_judges=True).count() == 16  # One question is open.
    assert audit.referencefact_set.count() == 2
    with (tmp_path / "study/observations.csv").open(encoding="utf-8-sig") as file:
        assert [row["answer"] for row in csv.DictReader(file)] == ["It makes telescopes."] * 16
    geo1000("card", tmp_path / "study")

    length = Audit.objects.get().ledger.length
    assert geo1000("run", folder, "--study", tmp_path / "study").splitlines()[-1] == audit.slug
    assert (len(provider_server.received), Audit.objects.get().ledger.length) == (A_WAVE, length)
    assert "another study" in geo1000("run", folder, "--study", folder, status=2)
    assert "already here" in geo1000("init", "--questions", folder, status=2)

    key = links.setup_link().split("/")[-2]
    first = links.claim_site(key, email="Ada@example.org", name="Ada", password="a long phrase")
    assert (lead_of(audit), first.is_staff, first.email) == (first, True, "ada@example.org")
    assert links.setup_link() is None


def test_nothing_is_sent_or_frozen_until_the_cost_is_accepted(folder, provider_server):
    for typed in ("n\n", ""):
        assert "add --yes" in geo1000("run", folder, typed=typed, status=2)
    assert (provider_server.received, Audit.objects.count()) == ([], 0)
    (folder / "facts.csv").unlink()
    assert geo1000("run", folder, typed="y\n").count("needs 24 requests") == 1
    assert len(provider_server.received) == A_WAVE


def test_it_says_before_the_freeze_that_a_wave_is_too_small_for_a_score(folder):
    said = geo1000("run", folder, typed="n\n", status=2)
    assert "gets no score: that takes 30 answers a product, and it has 16." in said
    edit(folder / "audit.toml", "repeats = 4", "repeats = 8")
    assert "no score" not in geo1000("run", folder, typed="n\n", status=2)


def test_it_gives_a_link_only_where_the_sites_address_is_known(folder, monkeypatch, settings):
    monkeypatch.delenv("GEO1000_URL", raising=False)
    way = geo1000("run", folder, "--yes").splitlines()[-2]
    assert way.endswith("with the link that it prints, and choose it under Audits.")
    settings.SITE_URL = "https://audits.example.org"
    monkeypatch.setenv("GEO1000_URL", settings.SITE_URL)
    *_, way, slug = geo1000("run", folder).splitlines()
    assert way.endswith(f"go to https://audits.example.org/audits/{slug}/")


def test_a_name_whose_accent_is_encoded_otherwise_is_the_same_audit(folder):
    for old, new in [("monthly", "café"), ("é", "e\u0301")]:
        edit(folder / "audit.toml", old, new)
        geo1000("run", folder, "--yes")
    assert Audit.objects.count() == 1


def test_a_sites_only_account_leads(folder):
    lead = make_user("lead", may_create_audits=True)
    geo1000("run", folder, "--yes")
    assert lead_of(Audit.objects.get()) == lead


def test_a_site_with_accounts_needs_a_lead(folder):
    make_user("viewer")
    lead = make_user("lead", may_create_audits=True)
    assert "--lead EMAIL" in geo1000("run", folder, "--yes", status=2)
    assert "No active account" in geo1000("run", folder, "--lead", "a@example.org", status=2)
    assert "may not start" in geo1000("run", folder, "--lead", "viewer@example.org", status=2)
    geo1000("run", folder, "--yes", "--lead", "Lead@example.org")
    assert lead_of(Audit.objects.get()) == lead
    assert "Wave 2 is closed" in geo1000("run", folder, "--yes", "--next-wave")


def test_a_pause_ends_with_1_and_the_next_run_finishes(folder, provider_server, monkeypatch):
    edit(folder / "audit.toml", "# key_variable", "key_variable")
    said = geo1000("run", folder, "--yes", status=1)
    assert f"key in ORION_KEY to {provider_server.url}. That variable is not set." in said
    assert "Paused. The site’s environment has no key" in said
    assert said.splitlines()[-1] == Audit.objects.get().slug
    monkeypatch.setenv("ORION_KEY", "sk-from-the-environment")
    edit(
        folder / "audit.toml",
        "# price = { input = 2.5, output = 10,",
        "price = { input = 0, output = 1000,",
    )
    edit(folder / "audit.toml", "max_cost = 20", "max_cost = 9.9")
    said = geo1000("run", folder, "--yes", status=1)
    assert ("could cost up to $8.19" in said, "spending cap" in said) == (True, True)
    assert len(provider_server.received) == 12

    edit(folder / "audit.toml", "max_cost = 9.9", "max_cost = 50")
    said = geo1000("run", folder, "--yes", "--next-wave")
    assert "Wave 1 is not finished" in said
    assert len(provider_server.received) == Audit.objects.get().observations.count() == A_WAVE


def test_requests_that_were_set_aside_end_with_1_too(folder, provider_server):
    edit(folder / "audit.toml", "concurrency = 8", "concurrency = 1")
    provider_server.play(None, "rejected")
    assert "Missing for now: 1." in geo1000("run", folder, "--yes", status=1)
    assert "Wave 1 is closed: 24 of 24" in geo1000("run", folder, "--yes")


def test_the_site_leaves_a_stopped_command_alone(folder, provider_server, monkeypatch):
    monkeypatch.setattr(run_command, "_collect", lambda run: None)
    geo1000("run", folder, "--yes", status=1)
    collector.collect()
    assert provider_server.received == []


def test_additions_hold_from_the_next_wave(folder, provider_server):
    geo1000("run", folder, "--yes")
    edit(folder / "audit.toml", "", RIVAL)
    edit(folder / "audit.toml", '"orion-1"', '"orion-2"')
    edit(folder / "audit.toml", "# labels_only", "labels_only")
    edit(folder / "audit.toml", "", f'[[products]]\nname = "Vega"\n{VEGA}"{provider_server.url}"')
    edit(folder / "questions.csv", "", "owner,sw,Nani anamiliki {entity}?,,,\n")
    edit(folder / "facts.csv", "", "It is owned by its staff.,Register,Draco Optics,owner,,\n")
    assert "holds from the next wave" in geo1000("run", folder, "--yes")
    audit = Audit.objects.get()
    assert (audit.versions.count(), len(provider_server.received)) == (1, A_WAVE)

    geo1000("run", folder, "--yes", "--next-wave")
    second = audit.observations.filter(wave=2)
    assert second.count() == 2 * 4 * (2 * 2 * 2 + 2 + 2)
    assert set(second.values_list("model_label", flat=True)) == {"orion-2", "v"}
    assert (audit.versions.count(), audit.referencefact_set.count()) == (2, 3)
    assert "next wave" not in geo1000("run", folder, "--yes")


CHANGES = [
    ("audit.toml", "", f'[judge]\n{VEGA}"http://127.0.0.1:9/v1"', "[judge] was added"),
    ("audit.toml", "repeats = 4", "repeats = 5", "repeats has changed"),
    ("audit.toml", "Example Audit Office", "Another", "owner has changed"),
    ("audit.toml", ', "de-CH"]', "]", "language “de-CH” is missing"),
    ("audit.toml", "# aliases", "aliases", "“Example Instruments” has changed in: aliases"),
    ("audit.toml", "Orion AI", "Lyra", "product “Orion AI” is missing"),
    ("audit.toml", "web_search = false", "web_search = true", "has changed in: web_search"),
    ("questions.csv", "What does {entity} do?", "Who is {entity}?", "identity (English)"),
    ("questions.csv", "choice,", "pick,", "question “choice” is missing"),
    ("questions.csv", "identity,de-CH,Was macht {entity}?,Identity,,\n", "", "lacks its wording"),
    ("facts.csv", "three years", "two years", "“The warranty lasts three years.” is missing"),
]
MISTAKES = [
    ("audit.toml", "repeats =", "repeat =", "'repeat' is unknown"),
    ("audit.toml", "concurrency", "concurency", "Did you mean concurrency?"),
    ("audit.toml", "concurrency = 8", "concurrency = 0", "“Orion AI”: concurrency"),
    ("audit.toml", "repeats = 4", "repeats = 0", "repeats: Ensure"),
    ("audit.toml", "repeats = 4", 'repeats = "4"', "repeats: Write a whole number"),
    ("audit.toml", "max_cost = 20", "max_cost = nan", "max_cost"),
    ("audit.toml", '= "compatible" ', '= "orion"', "products 1, provider: Use one of"),
    ("audit.toml", 'owner = "Example Audit Office"', "", "'owner' is missing"),
    ("audit.toml", "[[products]]", "[[products]", "not valid TOML"),
    ("audit.toml", '"de-CH"]', '"Klingonese"]', "languages: “Klingonese”"),
    ("audit.toml", "", RIVAL + RIVAL, "“Draco Optics” is listed already"),
    ("questions.csv", "identity,en", "identity,fr", "row 2"),
    ("facts.csv", "warranty,2026", "guarantee,2026", "row 3"),
]


def refusals(folder, cases):
    """Those cases whose message is another."""
    wrong = []
    for name, old, new, expected in cases:
        before = (folder / name).read_text()
        edit(folder / name, old, new)
        said = geo1000("run", folder, "--yes", "--next-wave", status=2)
        (folder / name).write_text(before)
        if expected not in said or name not in said:
            wrong.append((expected, said))
    return wrong


def test_the_folders_criteria_are_frozen_with_it(folder, provider_server):
    own = '\n[[criteria]]\nkey = "tone"\nname = "Tone"\npassing = ["Calm"]\nfailing = ["Rude"]\n'
    assert refusals(folder, [("audit.toml", "", own.replace('"Rude"', ""), "one that fails")]) == []
    edit(folder / "audit.toml", "", own)
    for _again in range(2):
        geo1000("run", folder, "--yes")
    assert Audit.objects.get().rubric[0].scale == ["Calm", "Rude"]
    assert refusals(folder, [("audit.toml", "Rude", "Harsh", "criteria has changed")]) == []


def test_mistakes_and_changes_are_refused_by_name(folder, provider_server):
    assert refusals(folder, MISTAKES) == []
    assert not Audit.objects.exists()
    geo1000("run", folder, "--yes")
    assert refusals(folder, CHANGES) == []
    assert (Audit.objects.get().versions.count(), len(provider_server.received)) == (1, A_WAVE)


def test_a_judge_model_labels_the_wave_and_its_checks_are_drawn_once(folder, provider_server):
    judge = (
        f'[judge]\nprovider = "compatible"\nmodel = "vega-2"\nbase_url = "{provider_server.url}"\n'
    )
    edit(folder / "audit.toml", "", judge)
    provider_server.text = lambda asked: '{"outcome": "PASS"}' if asked.model == "vega-2" else "Hm."

    said = geo1000("run", folder, "--yes")
    assert ("needs 40 requests" in said, "0 of 16 answers as wrong" in said) == (True, True)
    audit = Audit.objects.get()
    assert audit.observations.filter(label__outcome="PASS", awaits_judges=False).count() == 16

    edit(folder / "audit.toml", "", "checks = 16\n")
    for _ in range(2):
        assert "16 answers are drawn" in geo1000("run", folder)
    assert (audit.draws.count(), len(provider_server.received)) == (1, 40)
    assert audit.observations.filter(awaits_judges=True).count() == 16
