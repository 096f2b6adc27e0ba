"""A judge who declares, after rating, that they should not have."""

from importlib import import_module

import pytest
from django.apps import apps

from geo1000.lifecycle.erasure.actions import erase
from geo1000.operations.integrity import faults
from geo1000.results.conduct import conduct_record
from panels.audits.team.changing_email import set_email
from panels.audits.team.renaming import rename
from panels.judging.models import EarlyVerdict
from panels.judging.queue import waiting_count
from panels.judging.ratings import agree
from panels.judging.reports import study_ratings
from panels.judging.settling import close_judging
from tests.languages.reviewing import text_of
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import assessment, judge, make_judge, rate_as
from tests.panels.observations.helpers import MATCHED, imported, rating, row

CONFLICT = {"has_conflict": True, "interests": "I own shares."}


@pytest.fixture
def redeclare(frozen, api):
    def put(user, **changes):
        path = f"/api/v1/judging/declarations/{frozen.code_name}/"
        assert api(user).put(path, api(user).get(path).json() | changes, "json").status_code == 200

    return put


def outcomes(audit):
    return list(audit.observations.order_by("pk").values_list("outcome", flat=True))


def test_their_answers_go_back_to_judging_and_the_other_ratings_stand(frozen, judges, redeclare):
    first, second, third = judges
    rated, half_rated = judge(observe(frozen), "ISSUE"), observe(frozen)
    rate_as(first, half_rated)
    untouched = observe(frozen)
    for user in (second, third):
        rate_as(user, untouched)

    for _ in range(2):
        redeclare(first, **CONFLICT)

    assert outcomes(frozen) == ["", "", "PASS"]
    assert [waiting_count(user) for user in judges] == [0, 1, 2]
    assert f"judge-{first.pk}" not in study_ratings(frozen)["judge"]
    assert frozen.ledger.entries.get(kind="ratings.set_aside").details["answers"] == 2
    assert (frozen.ratings.count(), frozen.observations.first().verdict_withdrawn) == (5, True)
    rate_as(third, rated, "ISSUE")
    assert rated.outcome == "ISSUE"


def test_taking_the_conflict_back_revives_no_rating(frozen, answer, judges, redeclare, client):
    judge(answer)
    redeclare(judges[0], **CONFLICT)
    redeclare(judges[0], has_conflict=False)
    assert (outcomes(frozen), waiting_count(judges[0])) == ([""], 1)
    client.force_login(judges[0])
    assert "No longer counts" in text_of(client.get("/judging/ratings/"))


def test_a_consensus_with_them_is_void(frozen, answer, redeclare):
    pair = make_judge(frozen, "ada"), make_judge(frozen, "grace")
    items = [
        rate_as(*each).item_id for each in zip(pair, [answer] * 2, ["PASS", "ISSUE"], strict=True)
    ]
    for user, item in zip(pair, items, strict=True):
        agree(item, assessment(reason="We talked."), actor=user)
    redeclare(pair[0], **CONFLICT)
    assert outcomes(frozen) == [""]
    assert conduct_record(frozen, 1)["conduct"]["settled_by_consensus"] == 0


def test_a_verdict_that_two_others_carry_stays(frozen, answer, judges, redeclare):
    for user, outcome in zip(judges, ["PASS", "ISSUE", "ISSUE"], strict=True):
        rate_as(user, answer, outcome)
    redeclare(judges[0], **CONFLICT)
    assert outcomes(frozen) == ["ISSUE"]


def test_an_erased_answer_gets_the_last_word_of_the_others(frozen, lead, judges, redeclare):
    erase(judge(observe(frozen), "ISSUE").participant, actor=lead)
    redeclare(judges[0], **CONFLICT)
    assert outcomes(frozen) == ["ISSUE"]
    redeclare(judges[1], **CONFLICT)
    assert outcomes(frozen) == ["UNKNOWN"]
    assert conduct_record(frozen, 1)["conduct"]["closed_without_agreement"] == 1


def test_calling_a_language_basic_sends_back_only_its_answers(frozen, judges, redeclare):
    for tag in ("en", "tr", "ar"):
        judge(observe(frozen, language=tag))
    redeclare(judges[0], languages={"en": "basic", "tr": "high"})
    assert outcomes(frozen) == ["", "PASS", "PASS"]


def test_ratings_imported_under_their_name_go_too(frozen, redeclare):
    imported(frozen, [row("a"), row("b", outcome="NO_ANSWER", drift=MATCHED)])
    rows = [rating(code, name) for code in "ab" for name in ("ADA", "someone", "another")]
    imported(frozen, rows[:2] + rows[3:], "import-ratings")
    redeclare(make_judge(frozen, "ada"), **CONFLICT)
    assert outcomes(frozen) == ["", "NO_ANSWER"]


def test_a_new_name_and_address_do_not_shed_ratings_imported_under_the_old(
    frozen, redeclare, administrator
):
    imported(frozen, [row("a"), row("b")])
    rows = [rating("a", "Ada"), rating("b", "ada@example.org")]
    imported(frozen, [*rows, rating("a", "someone"), rating("b", "someone")], "import-ratings")
    assert outcomes(frozen) == ["PASS", "PASS"]
    judge = rename("Augusta", actor=make_judge(frozen, "ada"))
    redeclare(set_email(judge, "augusta@example.org", actor=administrator), **CONFLICT)
    assert outcomes(frozen) == ["", ""]


def test_an_upgrade_acts_on_a_conflict_that_is_stored_already(frozen, answer, judges, run_jobs):
    judge(answer)
    frozen.declarations.filter(judge=judges[0]).update(**CONFLICT)
    import_module("panels.judging.migrations.0003_judging_stored_so_far").queue_recusals(apps, None)
    run_jobs()
    assert outcomes(frozen) == [""]


def test_a_verdict_goes_only_if_it_rested_on_their_rating(frozen, redeclare):
    ada = make_judge(frozen, "ada")
    imported(frozen, [row("rated"), row("came", outcome="PASS", drift=MATCHED, answer="")])
    imported(
        frozen,
        [rating("came", "ada"), rating("rated", "ada"), rating("rated", "bob")],
        "import-ratings",
    )
    imported(frozen, [rating("rated", name, "NO_ANSWER") for name in "xy"], "import-ratings")
    redeclare(ada, **CONFLICT)
    assert outcomes(frozen) == ["NO_ANSWER", "PASS"]
    assert list(faults()) == []


def test_an_upgrade_finds_the_answer_that_was_finished_early(frozen, lead):
    imported(frozen, [row("came", outcome="UNKNOWN", drift="UNKNOWN"), row("finished")])
    rate_as(make_judge(frozen), frozen.observations.get(code="finished"))
    close_judging(frozen, "en", "No second judge.", actor=lead)
    EarlyVerdict.objects.all().delete()
    upgrade = import_module("panels.judging.migrations.0003_judging_stored_so_far")
    upgrade.mark_early_verdicts(apps, None)
    assert EarlyVerdict.objects.get().observation.code == "finished"
