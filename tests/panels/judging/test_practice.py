import pytest
from django.utils import timezone

from panels.audits.models import Membership
from panels.core.errors import Refused
from panels.judging import queue
from panels.judging.judges import declaration_of, languages_without_judge
from panels.judging.known_answers.drafts import Written
from panels.judging.known_answers.making import make_from, withdraw, write
from panels.judging.known_answers.practice import answer_practice, next_practice, result_of
from panels.judging.quality.pausing import pause
from panels.judging.quality.report import Quality
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import assessment, judge, make_judge
from tests.reading import words_of

PRACTICE = "/api/v1/judging/practice/"
PASSING = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE"}


def write_practice(audit, lead, count):
    outcomes = (["ISSUE", "PASS"] * count)[:count]
    return [
        write(audit, Written("practice", "en", f"{one} {n}", one, "Orion AI erred."), actor=lead)
        for n, one in enumerate(outcomes)
    ]


def test_practice_qualifies_and_the_lead_sees_what_was_repeated(frozen, lead, answer, api, client):
    user = make_judge(frozen, languages=["en"])
    client.force_login(user)

    def standing():
        page = words_of(client.get("/judging/").text)
        return [tag for tag in ("Declared", "Practice to do", "Qualified") if tag in page]

    def take_round(choose):
        seen = set()
        while True:
            asked = {"audit": frozen.code_name, "language": "en"}
            sheet = api(user).post(PRACTICE, asked).json()
            assert api(user).get(f"/api/v1/judging/items/{sheet['id']}/").status_code == 404
            seen.add(sheet["answer"])
            for outcome in (choose(sheet["answer"]), "UNKNOWN"):  # the first one stands
                error = "FACT" if outcome == "ISSUE" else ""
                body = {"outcome": outcome, "error": error, "drift": "MATCHED_LANGUAGE"}
                told = api(user).post(f"{PRACTICE}{sheet['id']}/rating/", body).json()
            assert (told["right"], told["explanation"]) == (
                sheet["answer"].split()[0],
                "[AI] erred.",
            )
            if told["round"]["passed"] is not None:
                return seen, told["round"]

    assert (standing(), queue.waiting_count(user)) == (["Declared"], 1)
    write_practice(frozen, lead, 14)
    assert (standing(), queue.next_item(actor=user)) == (["Practice to do"], None)
    assert "en" in languages_without_judge(frozen)

    first, failed = take_round(lambda text: "PASS")
    second, passed = take_round(lambda text: text.split()[0])
    assert (failed["passed"], failed["right"], failed["seen_before"]) == (False, 5, 0)
    assert (passed["passed"], passed["number"], passed["seen_before"]) == (True, 2, 6)
    assert len(first | second) == 14
    assert (standing(), queue.waiting_count(user)) == (["Qualified"], 1)
    with pytest.raises(Refused, match="no practice to do"):
        next_practice(frozen, "en", actor=user)
    client.force_login(lead)
    page = words_of(client.get(f"/audits/{frozen.slug}/judging/quality/").text)
    assert "round 2: 10 of 10 right 6 seen before" in page
    assert not frozen.ratings.exists()


def test_a_round_leaves_out_what_is_withdrawn_meanwhile(frozen, lead, client):
    user, items = make_judge(frozen), write_practice(frozen, lead, 2)
    trial = next_practice(frozen, "en", actor=user)
    client.force_login(user)
    assert "erred" not in client.get(f"/judging/practice/{trial.pk}/").text
    answer_practice(trial.pk, assessment(trial.known.outcome), actor=user)
    withdraw(next(one for one in items if one != trial.known), actor=lead)
    address = f"/judging/declarations/{frozen.code_name}/practice/"
    page = client.post(address, {"language": "en"}, follow=True).text
    assert "[AI] erred." in page
    assert "You are qualified" in page


def test_practice_tells_an_auditor_no_verdict_of_the_open_wave(frozen, lead, judges, api):
    settled = judge(observe(frozen, language="en"), "ISSUE")
    both = Membership.objects.create(audit=frozen, user=judges[2], role="auditor")
    with pytest.raises(Refused, match="until the wave closes"):
        make_from(frozen, settled.code, "practice", "It is wrong.", actor=lead)
    both.delete()
    make_from(frozen, settled.code, "practice", "It is wrong.", actor=lead)
    seen = [next_practice(frozen, "en", actor=user).seen_before for user in judges]
    assert seen == [True, True, False]

    trial = next_practice(frozen, "en", actor=judges[2])
    no_outcome = api(judges[2]).post(f"{PRACTICE}{trial.pk}/rating/", {"drift": "UNKNOWN"})
    assert no_outcome.status_code == 400
    answer_practice(trial.pk, assessment(), actor=judges[2])
    both.save()
    assert api(judges[2]).post(f"{PRACTICE}{trial.pk}/rating/", PASSING).status_code == 404
    with pytest.raises(Refused, match="no practice to do"):
        next_practice(frozen, "en", actor=judges[2])
    with pytest.raises(Refused, match="already"):
        make_from(frozen, settled.code, "gold", actor=lead)
    [entry] = (
        api(lead).get(f"/api/v1/audits/{frozen.slug}/judging/known-answers/").json()["results"]
    )
    assert not entry["in_use"]
    frozen.wave_set.filter(number=1).update(closed_at=timezone.now())
    assert next_practice(frozen, "en", actor=judges[2]).known == trial.known


def test_one_right_answer_does_not_qualify_when_the_other_items_are_replaced(frozen, lead):
    user, items = make_judge(frozen), write_practice(frozen, lead, 10)
    trial = next_practice(frozen, "en", actor=user)
    answer_practice(trial.pk, assessment(trial.known.outcome), actor=user)
    for item in items:
        withdraw(item, actor=lead)
    write_practice(frozen, lead, 12)
    result = result_of(next_practice(frozen, "en", actor=user))
    assert (result.number, result.passed, result.done, result.size) == (1, None, 1, 10)


def test_a_judge_who_is_paused_is_not_counted_as_qualified(frozen, lead):
    user, _items = make_judge(frozen), write_practice(frozen, lead, 1)
    answer_practice(next_practice(frozen, "en", actor=user).pk, assessment("ISSUE"), actor=user)
    assert Quality(frozen, lead).evidence("en").qualified == 1
    pause(declaration_of(user, frozen), "Careless.", actor=lead)
    assert Quality(frozen, lead).evidence("en").qualified == 0
