import sys

from playwright.sync_api import expect

from tests.manual import commands_in, serve
from tests.paths import ROOT


def test_its_commands_serve_the_demo_and_a_study_of_ones_own(site, window):
    demo, *study, plain = commands_in("README.md")
    card, *_links = serve(site, *demo)
    expect(window(card).get_by_text("overall, but 58 in Amharic").first).to_be_visible()
    site.kill("web")

    *_, slug = [site.run("geo1000", *command).stdout.split()[-1] for command in study]
    serve(site, *plain)
    headline = window(f"{site.url}/cards/{slug}/").locator("h1").inner_text()
    assert window((site.folder / "card.html").as_uri()).locator("h1").inner_text() == headline


def test_a_wheel_in_a_clean_environment_publishes_a_styled_card(site, window, shared, tmp_path):
    programs = tmp_path / "clean" / "bin"
    del site.environment["PYTHONPATH"]
    site.run(sys.executable, "-m", "venv", programs.parent)
    site.run(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    site.run(programs / "pip", "install", "--no-compile", *tmp_path.glob("*.whl"))
    site.environment["PATH"] = str(programs)

    loaded = site.run("geo1000", "load", shared.resolve() / "studies/truthfulqa", "--publish")
    serve(site, "serve")
    page = window(f"{site.url}/cards/{loaded.stdout.split()[-1]}/")
    expect(page.get_by_text("Basque").first).to_be_visible()
    rules = page.evaluate("[...document.styleSheets].map(sheet => sheet.cssRules.length)")
    assert len(rules) == page.locator("link[rel=stylesheet]").count() > 0
    assert all(rules)
