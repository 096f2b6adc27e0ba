"""A new lead goes from an empty site to a frozen design."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.db.models import Sum
from playwright.sync_api import expect

from panels.audits.models import Audit
from panels.core.accounts.links import setup_link
from tests.sidebar import go_to

PASSWORD = "seven green telescopes"


@dataclass
class Files:
    vendor: Path
    world_bank: Path
    listed: int
    world_population: int


@pytest.fixture
def files(tmp_path):
    if "GEO1000_SHARED" in os.environ:
        real = Path(os.environ["GEO1000_SHARED"], "data", "population")
        vendor = real / "vendor-country-names.txt"
        return Files(vendor, next(real.glob("API_SP.POP*")), 188, 8_118_643_547)
    small = {
        "vendor.txt": "Turkey\nGermany\nCongo (DRC)\nIceland\n",
        "bank.csv": "Country Name,Country Code,2024\nTurkiye,TUR,85000000\nWorld,WLD,8000000000\n",
    }
    for name, text in small.items():
        (tmp_path / name).write_text(text)
    return Files(*(tmp_path / name for name in small), 4, 85_000_000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def import_populations(page, file, source):
    follow(page, "Import populations or shares")
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_label("Year").fill("2024")
    page.get_by_label("Name of the source").fill(source)
    press(page, "Preview")
    page.get_by_text("Skipped").first.click()
    expect(page.get_by_role("listitem").filter(has_text="World").first).to_be_visible()
    press(page, "Import")
    expect(page.get_by_role("link", name="Import populations or shares")).to_be_visible()
    return Audit.objects.get().country_set.filter(source__contains=source)


def test_from_an_empty_site_to_a_frozen_design(visit, files):
    page = visit(setup_link())
    page.get_by_label("E-mail address").fill("lead@example.org")
    page.get_by_label("Your name").fill("Lead")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create the account")

    follow(page, "Start an audit")
    page.get_by_label("Entity").fill("Example Instruments")
    page.get_by_label("AI product").fill("Orion AI")
    page.get_by_label("Name of the audit").fill("Orion in 2027")
    page.get_by_label("Accountable owner").fill("Example Audit Office")
    press(page, "Start")

    follow(page, "Say in which countries")
    follow(page, "Paste the supported countries")
    page.get_by_role("textbox").fill(files.vendor.read_text())
    press(page, "Preview")
    press(page, "Import")
    from_bank = import_populations(page, files.world_bank, "Bank")
    assert from_bank.aggregate(total=Sum("population"))["total"] == files.world_population

    follow(page, "Tasks")
    follow(page, "Add at least one language")
    follow(page, "Add languages")
    press(page, "Tick the 20 most spoken")
    press(page, "Add languages")
    expect(page.get_by_role("status")).to_have_text("Languages added: 20.")
    page.get_by_label("Tick every row shown").check()
    page.get_by_label("New reason").fill("Widely spoken")
    press(page, "Change the ticked rows")
    expect(page.get_by_text("Widely spoken")).to_have_count(20)

    follow(page, "Tasks")
    follow(page, "Word each prompt")
    follow(page, "Change")
    for wording in page.get_by_label("Wording in").all():
        wording.fill("Example Instruments?")
    press(page, "Save")

    follow(page, "Tasks")
    follow(page, "Add a reference fact")
    follow(page, "Add a fact")
    page.get_by_label("Statement").fill("It makes telescopes.")
    page.get_by_label("Source").fill("Company register")
    page.get_by_label("True as of").fill("2026-12-01")
    press(page, "Save")

    go_to(page, "Sentinel cycle")
    page.get_by_label("Fallback language").select_option("en")
    press(page, "Save and continue")
    follow(page, "Go on to the freeze")
    press(page, "Freeze the design")
    expect(page.get_by_text("The design is frozen.")).to_be_visible()
    follow(page, "Open the wave")
    press(page, "Open the wave")
    expect(page.get_by_text("Wave 1 of 4 is open.")).to_be_visible()

    audit = Audit.objects.get()
    eligible = set(audit.country_set.filter(status="CE-4").values_list("code", flat=True))
    assert len(eligible) == files.listed
    assert set(audit.slots.values_list("country", flat=True)) == eligible
    assert audit.language_set.count() == 20
