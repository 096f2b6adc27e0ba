import sys

from tests.paths import ROOT

SCRIPT = ROOT / "docs" / "examples" / "audit_by_api.py"


def test_the_guides_script_takes_an_audit_from_nothing_to_a_verified_card(new_site):
    site = new_site()
    site.environment |= {
        "GEO1000_TOKEN": site.inside("first_token"),
        "GEO1000_URL": site.url,
        "NO_PROXY": "127.0.0.1",
    }
    site.start_healthy("web")
    page = site.run(sys.executable, SCRIPT, site.url).stdout.splitlines()[0]
    card = site.client().get(f"{page}card.json").json()

    assert (card["header"]["name"], card["counts"]["people"]) == ("Pilot by API", 40)
    assert "Traceback" not in site.log("web")
