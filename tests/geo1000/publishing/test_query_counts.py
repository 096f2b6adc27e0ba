from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from geo1000.publishing.versions import withdraw
from geo1000.webhooks.actions import add_webhook
from geo1000.webhooks.events import collect
from geo1000.webhooks.models import Event
from panels.audits.models import Role
from tests.factories import make_frozen, make_member
from tests.geo1000.publishing.helpers import corrected, judged_wave, publish


def test_queries_do_not_grow_with_cards_requests_or_webhooks(client, settings, judged, lead):
    def queries(path):
        client.get(path)  # What never changes is read once by each process.
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    def furnish(maker, new_card):
        webhook, _ = add_webhook(judged, "http://127.0.0.1/hook", Event.values, actor=maker)
        card = new_card(judged)
        judged.timestamps.create(card=card, token=b"token", at=timezone.now())
        withdraw(card, "A mistake", actor=lead)
        collect()
        return webhook

    settings.WEBHOOK_TARGETS = ["127.0.0.1"]
    client.force_login(lead)
    log = f"webhooks/{furnish(lead, publish).pk}/"
    pages = ["publish/", "timestamps/", "full-bundle/", "webhooks/", log]
    lists = ["publications/", "cards/", "timestamps/", "webhooks/", f"{log}deliveries/"]
    paths = [
        *(f"/audits/{judged.slug}/{page}" for page in pages),
        *(f"/api/v1/audits/{judged.slug}/{name}" for name in lists),
        *("/cards/", "/api/v1/cards/", f"/api/v1/cards/{judged.slug}/versions/"),
    ]
    few = {path: queries(path) for path in paths}

    furnish(make_member(judged, Role.LEAD, "second-lead"), corrected)
    publish(judged_wave(make_frozen(lead), ["PASS"]))

    assert {path: queries(path) for path in paths} == few
