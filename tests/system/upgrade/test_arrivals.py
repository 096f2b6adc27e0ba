"""Arrivals who shared a participant in stored data. The functions above the tests run in a site."""

import pytest
from django.conf import settings
from django.test import Client

from geo1000.lifecycle.erasure.actions import erase, find_participants
from panels.audits.models import Audit
from panels.fieldwork.models import Replacement
from tests.factories import lead_of

HERE = "tests.system.upgrade.test_arrivals"
DATABASES = ["sqlite", "postgresql"]


def browser():
    settings.ALLOWED_HOSTS = ["testserver"]
    return Client()


def erase_the_idle_one(vendor):
    audit = Audit.objects.get(slug=vendor["slug"])
    [idle], [answering] = (find_participants(audit, name) for name in ("ALICE", "BOB"))
    erase(idle, actor=lead_of(audit))
    return {
        "erased": idle.pseudonym,
        "answers": list(answering.observations.values_list("text__answer", flat=True)),
        "screenshots": answering.observations.get().evidence.count(),
        "page": browser().get("/take-part/", {"key": vendor["answering_key"]}).text,
    }


def answer_late(vendor):
    sent, key = {"answer": "Late"}, {"Link-Key": vendor["idle_key"]}
    reply = browser().post("/api/v1/participation/answers/", sent, headers=key)
    [idle] = find_participants(Audit.objects.get(slug=vendor["slug"]), "ALICE")
    return {
        "status": reply.status_code,
        "answers": list(idle.observations.values_list("text__answer", flat=True)),
        "finished": list(Replacement.objects.filter(reason="WRONG_PROMPT").values_list("finished")),
    }


@pytest.mark.parametrize("database", DATABASES)
def test_erasing_a_stored_idle_arrival_leaves_the_one_who_answered(
    upgraded_site, new_site, released, facts, database
):
    restored, erased = new_site(database, blank=True), set()
    restored.geo1000("restore", released / "backup.tar")
    for site in (upgraded_site(database), restored):
        left = site.inside("erase_the_idle_one", facts["vendor"], module=HERE)
        assert (left["answers"], left["screenshots"]) == (["The second arrival's answer."], 1)
        assert facts["vendor"]["completion_code"] in left["page"]
        assert "No fault was found." in site.geo1000("check")
        erased.add(left["erased"])
    assert len(erased) == 1


def test_a_stored_idle_arrival_can_still_answer(upgraded_site, facts):
    late = upgraded_site().inside("answer_late", facts["vendor"], module=HERE)
    assert (late["status"], late["answers"]) == (201, ["Late"])
    assert late["finished"] == [[True]]
