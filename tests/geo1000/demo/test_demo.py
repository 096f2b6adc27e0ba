import json
import re
from pathlib import Path

import pytest
from django.test import Client

from completion_eval.models import Evaluation
from geo1000.demo import story
from geo1000.demo.script import SMALL
from geo1000.demo.serving import offer_demo
from geo1000.demo.story import build_demo
from geo1000.errors import Unusable
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.home.queues import queues_of
from geo1000.publishing.bundle.verifying import verify
from panels.audits.creation import create_audit
from panels.audits.models import Audit
from panels.core.accounts.links import claim_site, setup_link
from panels.core.models import User
from panels.fieldwork.capture import Capture
from panels.fieldwork.participation import give_consent, submit
from panels.judging.queue import waiting_count
from sentinels.cycle.design import countries_in_force
from tests.factories import PASSWORD, make_user

pytestmark = pytest.mark.django_db


def start(capsys):
    """The printed links, by whom they are for."""
    offer_demo(SMALL)
    return dict(re.findall(r"^  (\w[\w ]*?) +(http\S+)$", capsys.readouterr().out, re.MULTILINE))


def test_the_demo_tells_its_story_and_leaves_work_for_each_role(client):
    team, audit, draft, evaluation = build_demo()

    published = audit.cards.get()
    card = json.loads(published.card_json)
    assert published.seal["independently_approved"]
    assert not {"FAILED", "OPEN"} & set(card["conformance"].values())
    rows = card["languages"]["rows"]
    assert card["population_score"]["value"] > rows["am"]["score"]["value"] + 0.1
    assert [rows[tag]["attribution"]["owners"] for tag in ("am", "sw", "ur")] == [
        ["PROVIDER"],
        ["AUDIT"],
        ["ENTITY"],
    ]
    assert card["escalations"][0]["decision"]["critical_effect"]
    assert countries_in_force(audit)["MT"].frequency == "SF-4"
    assert "Synthetic data" in client.get("/cards/demo/").text

    def waiting(user):
        return {queue.address.removeprefix("/audits/demo/") for queue in queues_of(user, audit)}

    assert len(waiting(team.auditor)) == 1
    assert {"alarms/", "removals/"} <= waiting(team.reviewer)
    assert [waiting_count(judge) for judge in team.judges] == [5, 5]
    assert freeze(draft, actor=team.lead).number == 1
    client.force_login(team.viewer)
    assert "Amharic" in client.get("/audits/demo/figures/").text
    assert "C answered 15 of 20" in client.get(evaluation.get_absolute_url()).text

    league = Audit.objects.get(slug="demo-monitor").cards.get()
    assert list(league.card["waves"]) == ["1", "2", "3"]
    assert verify(Path(league.bundle.path)).faults == []
    assert "Synthetic data" in client.get("/cards/demo-monitor/").text


def test_each_start_prints_working_links_and_the_site_can_still_be_set_up(capsys):
    first = start(capsys)
    key = first["Participant"].partition("key=")[2]
    give_consent(key)
    submit(key, Capture(answer="Telescopes."))
    make_user("invited-by-the-demo-lead")
    claim_site(setup_link().split("/")[-2], email="a@example.org", name="Admin", password=PASSWORD)

    links = start(capsys)
    assert (Audit.objects.count(), Evaluation.objects.count(), setup_link()) == (3, 1, None)
    assert not set(links.values()) & set(first.values())
    assert "Take part in a study" in Client().get(links.pop("Participant")).text
    assert len(links) == 6
    for name, link in links.items():
        client = Client()
        client.post(link)
        user = User.objects.get(pk=client.session["_auth_user_id"])
        assert (user.name, user.is_staff, user.has_usable_password()) == (name, False, False)


@pytest.mark.parametrize("own", ["account", "audit"])
def test_a_site_in_use_gets_no_demo(capsys, own):
    if own == "account":
        make_user("demo-lead")
    else:
        create_audit(Audit(kind="loaded", name="Real", entity="E", product="P"), actor=None)
    with pytest.raises(Unusable, match="of its own"):
        start(capsys)
    assert (User.objects.count() + Audit.objects.count(), capsys.readouterr().out) == (1, "")


def test_an_interrupted_first_run_leaves_no_record(capsys, monkeypatch):
    def interrupt(*_arguments, **_options):
        raise KeyboardInterrupt

    monkeypatch.setattr(story, "close_wave", interrupt)
    with pytest.raises(KeyboardInterrupt):
        start(capsys)
    assert (User.objects.count(), Audit.objects.count()) == (0, 0)
