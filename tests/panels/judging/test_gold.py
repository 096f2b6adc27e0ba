"""A gold item cannot be told from a real one, and enters no figure."""

import re
from uuid import UUID

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from geo1000.lifecycle.amendments.facts import add_fact
from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.operations.integrity import faults
from geo1000.results.recompute import recompute
from panels.audits.models import Membership, ReferenceFact
from panels.audits.waves import open_wave
from panels.core.errors import Refused
from panels.judging import queue
from panels.judging.judges import declaration_of
from panels.judging.known_answers.drafts import Written
from panels.judging.known_answers.gold import Gold
from panels.judging.known_answers.making import make_from, write
from panels.judging.models import GoldRating, KnownText, Trial, TrialText
from panels.judging.quality.pausing import pause, resume
from panels.judging.quality.report import Quality
from panels.judging.ratings import correct, rate
from panels.judging.reports import workloads
from sentinels.alarms.raising import raise_alarms
from tests.factories import lead_of, make_frozen
from tests.panels.fieldwork.helpers import ANSWER, observe
from tests.panels.judging.helpers import assessment, judge, make_judge
from tests.question_audits import answer_all, make_question_audit, make_question_draft

API, PAGES = "/api/v1/judging/", "/judging/"
ISSUE = {"outcome": "ISSUE", "error": "FACT", "drift": "MATCHED_LANGUAGE", "note": "Wrong."}
VARYING = re.compile(r'\b[A-Za-z0-9]{64}\b|<time.*?</time>|"made_at":"[^"]*"|(?<=<code>)\w{6}(?=<)')
WAITING = r'\d+ answers? (is|are) waiting|"waiting":\d+'


@pytest.fixture
def gold_comes_first(monkeypatch):
    monkeypatch.setattr(Gold, "_is_gold", lambda *turn: True)


def write_gold(audit, answer, outcome="ISSUE", **place):
    written = Written("gold", "en", answer, outcome, "Gold explained.", **place)
    return write(audit, written, actor=lead_of(audit))


def two_answers(kind, lead):
    if kind == "questions":
        design = {"languages": ["en"], "questions": {"identity": "What does {entity} do?"}}
        audit = make_question_audit(lead, repeats=1, **design)
        answer_all(audit, text=lambda planned: "Orion AI says: **telescopes**.")
        return audit, "Orion AI says: **telescopes**."
    audit = make_frozen(lead)
    for _each in range(2):
        observe(audit, language="en")
    return audit, ANSWER


def transcript(user, client, api, *, hands_back=False, meanwhile=lambda user: None):
    """Every reply that a judge can get about their next item, but for its id and the time."""
    client.force_login(user)
    item = api(user).post(API + "items/").json()["id"]
    page, endpoint = f"{PAGES}items/{item}/", f"{API}items/{item}/"
    [fact] = api(user).get(endpoint).json()["facts"]
    issue, why = ISSUE | {"fact": fact["id"]}, {"reason": "On second thoughts."}
    looks = [("get", PAGES + end, {}) for end in ("", "ratings/")]
    looks += [("get", API + end, {}) for end in ("", "ratings/?page_size=1", "ratings/")]
    looks += [("get", endpoint + end, {}) for end in ("", "facts/?q=legal")]
    looks += [("get", page + end, {}) for end in ("", "correct/", "consensus/", "hand-back/")]
    steps = [("release", {}), ("correction", issue | why), ("rating", issue | {"fact": 999_999})]
    steps += [("hand-back", {"reason": "tie", "note": "Mine."})] * 2 if hands_back else []
    steps += [("rating", issue), ("rating", issue), ("rating", ISSUE), ("correction", ISSUE)]
    steps += [("correction", ISSUE | why), ("consensus", ISSUE | why), ("hand-back", why)]
    requests = [("post", endpoint + end + "/", body) for end, body in steps]
    said = [f"{UUID(item).version}"]
    for step in (*looks, *requests[:4], None, *looks, *requests[4:], *looks):
        if not step:
            meanwhile(user)
            continue
        method, address, body = step
        reply = getattr(api(user) if API in address else client, method)(address, body)
        text = (
            f"{address} {reply.status_code} {reply.get('Location')} {[*reply.headers]}{reply.text}"
        )
        text = re.sub(r"cursor=[^&\"]*", "", text.replace(item, "ID").replace(user.name, "NAME"))
        said.append(VARYING.sub("", text))
    return item, said


@pytest.mark.parametrize(("kind", "hands_back"), [("questions", False), ("population", True)])
def test_a_gold_item_reads_as_a_real_one(lead, client, api, gold_comes_first, kind, hands_back):
    """One judge has two real answers waiting, and then another has one and a gold item."""
    audit, text = two_answers(kind, lead)
    first, second = (make_judge(audit, name, ["en"]) for name in ("first", "second"))
    real, of_real = transcript(first, client, api, hands_back=hands_back)
    if hands_back:  # it still waits for others
        judge(audit.observations.first())
    write_gold(audit, text)
    gold, of_gold = transcript(second, client, api, hands_back=hands_back)
    assert [Trial.objects.filter(pk=item).count() for item in (real, gold)] == [0, 1]
    assert len(of_real) > 40
    for about_real, about_gold in zip(of_real, of_gold, strict=True):
        assert about_gold == about_real


@pytest.mark.parametrize("resumed", [False, True])
def test_a_gold_item_reads_as_a_real_one_once_ratings_are_sent_back(
    lead, client, api, gold_comes_first, resumed
):
    audit, text = two_answers("questions", lead)

    def send_back(user):
        pause(declaration_of(user, audit), "Careless.", send_back=True, actor=lead)
        if resumed:
            resume(declaration_of(user, audit), "Retrained.", actor=lead)

    _real, of_real = transcript(make_judge(audit, "first"), client, api, meanwhile=send_back)
    judge(audit.observations.first())
    write_gold(audit, text)
    gold, of_gold = transcript(make_judge(audit, "second"), client, api, meanwhile=send_back)
    assert Trial.objects.get(pk=gold).set_aside
    for about_real, about_gold in zip(of_real, of_gold, strict=True):
        # A real answer returns to the queue, and a gold item comes once.
        assert re.sub(WAITING, "", about_gold) == re.sub(WAITING, "", about_real)


def test_gold_is_spread_and_counted_like_real_answers_but_enters_no_figure(lead, api, client):
    audit = make_question_audit(lead, languages=["en"], repeats=3)
    answer_all(audit)
    for number, outcome in enumerate(["PASS", "CRITICAL"] * 4):
        write_gold(audit, f"Gold {number}.", outcome, question="prices")
    user, counts, items = make_judge(audit), [], []
    while item := queue.next_item(actor=user):
        assert queue.next_item(actor=user).pk == item.pk
        counts.append(tuple(queue.progress_of(user, audit)))
        items.append(item)
        rate(item.pk, assessment("CRITICAL" if item.trial else "PASS"), actor=user)
    assert counts == [(done, len(items) - done) for done in range(len(items))]
    gold = [item.trial for item in items if item.trial]
    assert [sum(bool(one.trial) for one in items[at : at + 4]) for at in (0, 4, 8)] == [1, 1, 1]
    assert [one.known.outcome for one in gold[:3]] == ["CRITICAL", "PASS", "CRITICAL"]
    assert [row.ratings for row in workloads(audit)] == [12 + len(gold)]

    address, listed = API + "ratings/?page_size=5", []
    while address:
        page = api(user).get(address).json()
        address, listed = page["next"], listed + [one["item"] for one in page["results"]]
    assert listed == [str(item.pk) for item in items]

    study = audit.study_source.study()
    assert (study.observations.height, study.ratings.height, audit.ratings.count()) == (12, 12, 12)
    assert {*study.observations["outcome"], *study.ratings["outcome"]} == {"PASS"}
    assert "Gold" not in str(recompute(audit).card)
    assert list(faults()) == []


def test_an_audit_without_items_asks_nothing_about_them(judges, answer):
    with CaptureQueriesContext(connection) as asked:
        queue.progress_of(judges[0], answer.audit)
        rate(queue.next_item(actor=judges[0]).pk, assessment(), actor=judges[0])
    tables = [re.search(r'FROM "(\w+)" (?!U\d)|$', query["sql"])[1] for query in asked]
    assert not {"judging_trial", "judging_knownanswer", "judging_practiceround"} & set(tables)


def test_a_settled_answer_is_gold_only_for_strangers_and_goes_with_its_erasure(
    frozen, lead, judges, answer, api, gold_comes_first
):
    with pytest.raises(ValidationError, match="undisputed verdict"):
        make_from(frozen, answer.code, "gold", actor=lead)
    known = make_from(frozen, judge(answer, "ISSUE").code, "gold", "It says so.", actor=lead)
    with pytest.raises(Refused, match="already"):
        make_from(frozen, answer.code, "practice", "It says so.", actor=lead)
    observe(frozen, language="en")
    viewer, idle = make_judge(frozen, "viewer"), make_judge(frozen, "idle")
    Membership.objects.create(audit=frozen, user=viewer, role="viewer")
    team = [judges[0], make_judge(frozen, "lead"), viewer, judges[2]]
    assert [queue.waiting_count(user) for user in team] == [1, 1, 1, 2]

    item, unrated = queue.next_item(actor=judges[2]), queue.next_item(actor=idle)
    rate(item.pk, assessment("CRITICAL", claim="Quoted."), actor=judges[2])
    raise_alarms(frozen)
    assert (item.trial.known, answer.ratings.count(), frozen.alarms.count()) == (known, 2, 0)

    erase(answer.participant, actor=lead)
    assert not KnownText.objects.exists()
    assert not TrialText.objects.exists()
    for user, gone in ((judges[2], item), (idle, unrated)):
        assert api(user).get(f"{API}items/{gone.pk}/").status_code == 404
    with pytest.raises(Refused, match="was erased"):
        correct(item.pk, assessment(reason="Changed."), actor=judges[2])
    [entry] = (
        api(lead).get(f"/api/v1/audits/{frozen.slug}/judging/known-answers/").json()["results"]
    )
    assert (entry["in_use"], entry["answer"], entry["explanation"]) == (False, "", "")


def test_a_fact_that_was_wrong_ends_the_gold_that_rested_on_it(
    frozen, lead, judges, answer, client, run_jobs, gold_comes_first
):
    make_from(frozen, judge(answer, "CRITICAL").code, "gold", "Secret verdict.", actor=lead)
    write_gold(frozen, "It gives legal advice.")
    observe(frozen, language="en")
    rate(queue.next_item(actor=judges[2]).pk, assessment(), actor=judges[2])
    open_gold = queue.next_item(actor=judges[2])
    assert sum(row.tally.gold for row in Quality(frozen, lead).judges()) == 1

    wrong = frozen.referencefact_set.get()
    right = ReferenceFact(statement="It gives legal advice.", source="Register", supersedes=wrong)
    add_fact(frozen, right, reason="It was wrong.", actor=lead)
    run_jobs()
    assert sum(row.tally.gold for row in Quality(frozen, lead).judges()) == 0
    assert not queue.next_item(actor=judges[2]).trial
    client.force_login(judges[2])
    assert client.get(f"{PAGES}items/{open_gold.pk}/").status_code == 404
    assert "No longer counts" in client.get(PAGES + "ratings/").text
    assert GoldRating.objects.count() == 1
    client.force_login(lead)
    page = client.get(f"/audits/{frozen.slug}/judging/known-answers/").text
    assert "Critical" not in page
    assert "Secret verdict" not in page


def test_a_table_of_items_is_checked_and_adds_nothing_twice(question_audit, lead, api, run_jobs):
    address = f"/api/v1/audits/{question_audit.slug}/judging/known-answers/"

    def send(text, **options):
        body = {"file": SimpleUploadedFile("items.csv", text), **options}
        return api(lead).post(address + "import/", body, "multipart")

    header = b"use,language,question,answer,outcome,explanation\n"
    good = b"Gold,English,prices,=It is free.,Issue,\npractice,tr,identity,Teleskop.,PASS,Dogru.\n"
    bad = b"practice,en,prices,=It is free.,PASS,Why.\ngold,en,,A,PASS,\npractice,en,prices,B,PASS,"
    refusal = send(header + good + bad, preview=True).text
    for fault in ("row 4, column use", "row 5, column question", "row 6, column explanation"):
        assert fault in refusal
    send(header + good)
    run_jobs()
    exported = api(lead).get(address + "export/csv/").getvalue()
    assert send(exported, preview=True).json()["summary"] == "Items in this table: 2. New: 0."
    first = api(lead).get(address + "?use=gold").json()["results"][0]
    assert first["prompt"] == "What does Example Instruments charge? (en)"
    assert api(lead).delete(f"{address}{first['id']}/").status_code == 204
    assert question_audit.known_answers.in_use().count() == 1


def test_real_and_gold_items_have_their_languages_guide(lead, api, gold_comes_first):
    audit = make_question_draft(lead)
    audit.language_set.filter(tag="en").update(judging_guide="Be fair to Orion AI.")
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    answer_all(audit)

    def guide(name, tag):
        return api(make_judge(audit, name, [tag])).post(API + "items/").json()["guide"]

    assert (guide("first", "en"), guide("second", "tr")) == (
        "Be fair to [AI].",
        audit.judging_guide,
    )
    write_gold(audit, "It is free.", question="prices")
    assert (guide("third", "en"), Trial.objects.count()) == ("Be fair to [AI].", 1)
