"""What the crawl of every route does not grow: screenshots, tags, removals and links."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from geo1000.results.recompute import recompute
from panels.fieldwork import vendors
from panels.fieldwork.models import Observation
from panels.fieldwork.private_links import invite
from panels.fieldwork.validity import check_validity
from tests.factories import make_frozen, make_member
from tests.panels.fieldwork.helpers import auditor_of, consenting, observe, screenshot
from tests.panels.observations.helpers import MATCHED, imported, row

LISTS = [
    *("observations/", "observations/?search=telescopes&outcome=PASS", "observations/{key}/"),
    *("observations/?flag=reused_screenshot", "observations/?tag=t", "funnel/", "removals/"),
    *("slots/", "slots/?country=TR&state=open", "slots/1/", "entry-links/"),
]
ADDRESSES = {
    "lead": [
        *(f"{root}/audits/{{slug}}/{rest}" for root in ("", "/api/v1") for rest in LISTS),
        *("/audits/{slug}/links/", "/audits/{slug}/slots/1/people/"),
    ],
    "auditor": ["/audits/{slug}/capture/", "/take-part/?key={link}"],
}


def counts(client, lead, size):
    audit = make_frozen(lead, name=f"Audit {size}", people_per_wave=20 * size)
    make_member(audit, "reviewer", f"reviewer-{size}")
    seen = [observe(audit, screenshots=[screenshot()]) for _ in range(2 * size)]
    Observation.objects.filter(audit=audit).update(outcome="PASS", awaits_judges=False)
    for observation in seen:
        check_validity(observation, "DUPLICATE", note="Twice", actor=lead)
    imported(audit, [row(str(n), outcome="PASS", drift=MATCHED, tags="t") for n in range(9 * size)])
    vendors.make_entry_links(audit, audit.slots.filter(wave__number__lte=size), actor=lead)
    invite(audit, audit.slots.filter(country="TR"), actor=lead)
    values = {"slug": audit.slug, "key": seen[0].pk, "link": consenting(audit)}
    recompute(audit)
    client.get(f"/take-part/?key={values['link']}")  # A wave's wordings are read once.
    found = {}
    for user, addresses in zip((lead, auditor_of(audit)), ADDRESSES.values(), strict=True):
        client.force_login(user)
        for address in addresses:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address.format(**values)).status_code == 200, address
            assert not any("OFFSET" in query["sql"] for query in queries), address
            found[address] = len(queries)
    return found


def test_no_page_or_list_takes_more_queries_in_a_larger_audit(client, lead):
    small = counts(client, lead, 1)
    assert counts(client, lead, 4) == small
    assert max(small.values()) <= 20
