import sys

from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.manual import commands_in, serve
from tests.paths import ROOT

DEMO, INIT, RUN, SERVE, *STUDY = commands_in("README.md")


def test_its_commands_serve_the_demo_and_a_study_of_ones_own(site, window):
    *study, plain = STUDY
    card, *_links = serve(site, *DEMO)
    expect(window(card).get_by_text("overall, but 58 in Amharic").first).to_be_visible()
    site.kill("web")

    *_, slug = [site.run("geo1000", *command).stdout.split()[-1] for command in study]
    serve(site, *plain)
    headline = window(f"{site.url}/cards/{slug}/").locator("h1").inner_text()
    assert window((site.folder / "card.html").as_uri()).locator("h1").inner_text() == headline


def test_its_commands_audit_ones_own_company(site, window, provider_server):
    site.geo1000(*INIT)
    file = site.folder / INIT[-1] / "audit.toml"
    file.write_text(file.read_text().replace("http://127.0.0.1:8080/v1", provider_server.url))
    assert "Wave 1 is closed" in site.geo1000(*RUN, "--yes")

    page = window(serve(site, *SERVE)[-1])
    page.get_by_label("E-mail address").fill("lead@example.org")
    page.get_by_label("Your name").fill("Lead")
    for password in page.locator("[type=password]").all():
        password.fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    expect(page.get_by_role("link", name="Example Instruments, monthly").first).to_be_visible()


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
