"""What can be checked of a page's accessibility without a person."""

from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe

from tests.chromium import DESKTOP

NARROWEST = {"width": 320, "height": 700}  # at which WCAG asks a page to reflow
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
COLOURS = ["color-contrast", "link-in-text-block"]
RULES_OF_LAYOUT = ["target-size", "scrollable-region-focusable"]

VIOLATIONS = """async runOnly => (await axe.run({runOnly, resultTypes: ['violations']}))
    .violations.map(({id, nodes}) => `${id} in ${nodes[0].html.slice(0, 150)}`)"""
LOST_LINKS = """[...document.querySelectorAll('a[href^="#"]')].map(link => link.hash)
    .filter(target => !document.getElementById(target.slice(1)))"""
# From the end upwards, which is how a control slips under something that sticks to the top.
HIDDEN_FOCUS = """[...document.querySelectorAll('a[href], button, input, select, textarea')]
    .filter((_, place, all) => place % Math.ceil(all.length / 60) == 0)
    .reverse().filter(control => {
        control.focus({focusVisible: true});
        if (control != document.activeElement) return false;
        const {left, top, width, height} = control.getClientRects()[0];
        const above = [.1, .9].map(
            part => document.elementFromPoint(left + width * part, top + height * part));
        return getComputedStyle(control).outlineStyle == 'none'
            || above.every(other => other && !control.contains(other) && !other.contains(control));
    }).slice(0, 1).map(control => `its focus is hidden on ${control.outerHTML.slice(0, 150)}`)"""
KINDS_OF_ELEMENT = """[...new Set([...document.querySelectorAll('main *')].map(
    element => element.localName + '.' + element.getAttribute('class')))].sort().join()"""


def faults_of(page, *, also_dark=True):
    """Breaches of WCAG 2.2 AA, hidden focus and scrolling sideways, with every folded part open."""
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    page.evaluate(Axe().axe_script)
    path = urlsplit(page.url).path
    faults = [f"{path}: nothing is at {target}" for target in page.evaluate(LOST_LINKS)]
    for viewport, rules in [(NARROWEST, RULES_OF_LAYOUT), (DESKTOP, WCAG_22_AA)]:
        page.set_viewport_size(viewport)
        found = page.evaluate(VIOLATIONS, rules) + page.evaluate(HIDDEN_FOCUS)
        page.evaluate("document.activeElement.blur()")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append("scrolls sideways")
        faults += [f"{path} at {viewport['width']} px: {fault}" for fault in found]
    if also_dark:  # Only the colours differ.
        page.emulate_media(color_scheme="dark")
        # A colour that fades, as the admin's links do, would be measured on its way.
        page.evaluate("document.getAnimations().forEach(fading => fading.finish())")
        faults += [f"{path} in dark mode: {one}" for one in page.evaluate(VIOLATIONS, COLOURS)]
        page.emulate_media(color_scheme="light")
    return faults


class Inspection:
    """Roles and states share most pages. One is checked again only where it has other parts.

    Cards and results are checked in dark mode too, and any other page that has a new kind of part.
    """

    def __init__(self):
        self.looks, self.seen_dark, self.faults = set(), set(), []

    def check(self, page, route):
        look = (route, page.evaluate(KINDS_OF_ELEMENT))
        if look not in self.looks:
            self.looks.add(look)
            kinds = set(look[1].split(","))
            has_results = any(kind.startswith("article.card") for kind in kinds)
            self.faults += faults_of(page, also_dark=has_results or not kinds <= self.seen_dark)
            self.seen_dark |= kinds

    def assert_clean(self, *, least_routes):
        assert not self.faults, "\n".join(self.faults)
        assert len({route for route, _ in self.looks}) >= least_routes, "It stopped short"
