import json
from zipfile import ZipFile

from panels.audits.design.registration import show_registration
from sentinels.alarms.escalating import recode, replicate
from sentinels.cycle.raising import raise_frequency
from tests.factories import make_member
from tests.geo1000.publishing.helpers import close, publish
from tests.sentinels.alarming import answer_sample, escalate, seen


def test_the_registration_shows_an_escalation_only_once_a_card_does(frozen, lead, client):
    address = f"/registrations/{frozen.slug}/"
    show_registration(frozen, public=True, actor=lead)
    raise_frequency(frozen, "MT", "SF-3", reason="Before any answer", actor=lead)
    before = client.get(address).context["versions"]
    assert len(before) == 2

    seen(frozen, country="TR")
    reviewer = make_member(frozen, "reviewer")
    escalation = escalate(frozen, reviewer)
    recode(escalation, "PRODUCT", evidence="Read.", actor=reviewer)
    replicate(escalation, evidence="Read.", actor=reviewer)
    raise_frequency(frozen, "TR", "SF-4", reason="Because of what we saw", actor=lead)
    assert client.get(address).context["versions"] == before
    assert [client.get(f"{address}{n}.json").status_code for n in (2, 3, 4)] == [200, 404, 404]

    answer_sample(frozen, "REPLICATION")
    close(frozen)
    reviewer.memberships.all().delete()
    publish(frozen)
    assert "Türkiye, Replication" in client.get(address).text
    assert client.get(f"{address}4.json").status_code == 200


def test_a_card_keeps_an_escalation_of_a_later_wave_sealed(frozen, lead, client):
    show_registration(frozen, public=True, actor=lead)
    seen(frozen, country="TR")
    close(frozen)
    reviewer = make_member(frozen, "reviewer")
    escalation = escalate(frozen, reviewer)
    recode(escalation, "PRODUCT", evidence="Read.", actor=reviewer)
    replicate(escalation, evidence="Read.", actor=reviewer)
    reviewer.memberships.all().delete()
    with ZipFile(publish(frozen).bundle.path) as bundle:
        (sealed,) = json.loads(bundle.read("data/design/v2.json"))["escalation"]
        design = bundle.read("data/design/v2.json") + bundle.read("data/design/texts.json")
    assert sealed.keys() == {"id", "digest"}
    assert b"REPLICATION" not in design
    page = client.get(f"/registrations/{frozen.slug}/").text
    assert ("Sealed" in page, "Replication" in page) == (True, False)
