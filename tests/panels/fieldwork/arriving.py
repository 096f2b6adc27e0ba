"""A vendor's participants, each with a browser of their own and no JavaScript."""

import json
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from panels.fieldwork import keys
from tests.factories import lead_of
from tests.panels.fieldwork.helpers import ANSWER
from tests.panels.observations.helpers import address, client_of

CELL = {"wave": 1, "panel": "POPULATION", "country": "TR"}


def entry_link(audit, **returns):
    """For a cell of three slots."""
    made = client_of(lead_of(audit)).post(address(audit, "entry-links/"), CELL | returns)
    assert made.data == {"count": 1}
    return audit.entry_links.latest("pk")


class Arrival:
    def __init__(self, entry, vendor_id):
        self.audit, self.browser = entry.audit, Client()
        self.entrance = keys.entry_url(entry) + vendor_id
        self.browser.get(self.entrance)
        self.page = self.browser.post(self.entrance, {"agree": "on"}, follow=True)
        self.link = self.page.redirect_chain[-1][0] if self.page.redirect_chain else None

    def answer(self, answer=ANSWER, prompt=0, **fields):
        asked = self.audit.prompt_set.order_by("position")[prompt]
        sent = {"prompt": asked.pk, "rank": 0, "answer": answer, **fields}
        return self.browser.post(self.link, sent, follow=True)

    def come_back(self):
        return self.browser.get(self.entrance, follow=True)


def an_hour_passes(audit):
    for slot in audit.slots.exclude(held_until=None):
        until = min(slot.held_until - timedelta(hours=1), timezone.now())
        audit.slots.filter(pk=slot.pk).update(held_until=until)


def counts(audit):
    """The file that people are paid from, by the vendor's id."""
    file = client_of(lead_of(audit)).get(address(audit, "participant-counts/export/json/"))
    return {row["vendor_id"]: row for row in json.loads(file.getvalue())}
