"""What can be checked of a page's accessibility without a person."""

from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe

from tests.browser import DESKTOP, PHONE

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
RULES_OF_LAYOUT = ["target-size", "scrollable-region-focusable"]


def faults_of(page):
    """Breaches of WCAG 2.2 AA, and scrolling sideways, with every folded part open."""
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    faults = []
    for viewport, rules in [(PHONE, RULES_OF_LAYOUT), (DESKTOP, WCAG_22_AA)]:
        page.set_viewport_size(viewport)
        where = f"{urlsplit(page.url).path} at {viewport['width']} px"
        results = Axe().run(page, options={"runOnly": rules, "resultTypes": ["violations"]})
        faults += [
            f"{where}: {violation['id']} in {violation['nodes'][0]['html'][:150]}"
            for violation in results.response["violations"]
        ]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{where}: scrolls sideways")
    return faults
