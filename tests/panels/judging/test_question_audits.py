"""One blind queue for all of a question audit's products."""

from collections import Counter
from dataclasses import replace
from datetime import date

import pytest
from django.db import transaction

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.models import Language
from panels.audits.waves import open_wave
from panels.fieldwork.models import Observation
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.judging import queue
from panels.judging.disputes import disputes_of
from panels.judging.judges import languages_without_judge
from panels.judging.models import Item
from panels.judging.ratings import agree
from panels.judging.settling import close_judging
from panels.judging.sheet import sheet_of
from tests.pages import hidden_fields
from tests.panels.judging.helpers import assessment, make_judge, rate_as
from tests.question_audits import QUESTIONS, answer_all, make_question_audit, make_question_draft

API = "/api/v1/judging"


def started(draft, lead):
    freeze(draft, actor=lead)
    open_wave(draft.wave_set.get(number=1), actor=lead)
    return draft


@transaction.atomic
def store(audit, answers):
    return store_answers(audit, list(answers), Observation.Origin.API, actor=None)


def hand(answer, judge):
    item = queue.next_item(actor=judge)
    Item.objects.filter(pk=item.pk).update(observation=answer)
    return Item.objects.get(pk=item.pk)


def test_the_queue_mixes_products_that_were_stored_one_after_another(lead):
    products = ["Orion AI", "Vega Chat", "Lyra", "Draco"]
    questions = {f"q{number}": f"Question {number} on {{entity}}?" for number in range(3)}
    audit = make_question_audit(
        lead, products=products, languages=["en"], questions=questions, repeats=100
    )
    planned = sorted(missing_answers(audit, 1), key=lambda one: one.product.pk)
    answers = {one.pk: one for one in store(audit, (Answer(one, "Yes.") for one in planned))}
    window = [key for key, _place in queue._candidates(make_judge(audit), {(audit.pk, "en")})]
    shares = Counter(answers[key].product_id for key in window)
    assert (len(window), len(shares)) == (queue.WINDOW, 4)
    assert all(45 <= share <= 55 for share in shares.values())


def test_the_same_answer_reads_the_same_whichever_product_gave_it(lead):
    draft = make_question_draft(lead, entities=["Example Instruments", "Vega Optics"], repeats=1)
    draft.products.filter(name="Vega Chat").update(masked_names="Nimbus Labs\nВега")
    draft.entities.filter(role="client").update(aliases=["Orion Works"])
    audit, judge = started(draft, lead), make_judge(draft)
    said = "Orion AI, Vega Chat, Nimbus Labs, Вега, zephyr and Kestrel on Orion Works, Vega Optics"
    one, other = "https://example.org/a", "https://example.org/b"
    first, second = list(missing_answers(audit, 1))[:2]
    answers = [
        Answer(first, f"{said}[1][2].", [other, f"{one}#:~:text=lens"], "zephyr-9"),
        Answer(
            second,
            f"{said} ([example.org]({one}?utm_source=vega)).",
            [f"{one}?utm_source=vega", one, other, "https://vertexaisearch.cloud.google.com/x"],
            "kestrel-2",
        ),
    ]
    sheets = [sheet_of(hand(answer, judge)) for answer in store(audit, answers)]
    assert sheets[0] == replace(sheets[1], id=sheets[0].id)
    assert sheets[0].answer == "[AI], [AI], [AI], [AI], [AI] and [AI] on Orion Works, Vega Optics."
    assert (sheets[0].links, sheets[0].other_names) == ([one, other], ["Orion Works"])
    assert sheets[0].prompt == "What does Example Instruments do? (en)"


def test_only_questions_about_an_entity_in_a_judged_language_wait(lead, api):
    questions = QUESTIONS | {"advice": "Which telescope should I buy?"}
    draft = make_question_draft(lead, entities=["Zenith", "Apex"], questions=questions, repeats=1)
    draft.language_set.filter(tag="tr").update(judged=False)
    audit = started(draft, lead)
    assert languages_without_judge(audit) == ["en"]
    answer_all(audit, text=lambda planned: "")  # An empty reply is an answer.
    client = api(make_judge(audit))
    (declared,) = client.get(f"{API}/declarations/").json()["results"]
    assert (declared["entity"], declared["languages_in_scope"]) == ("Apex, Zenith", ["en"])
    while (reply := client.post(f"{API}/items/")).status_code == 200:
        rating = {"outcome": "NO_ANSWER", "drift": "MATCHED_LANGUAGE"}
        client.post(f"{API}/items/{reply.json()['id']}/rating/", rating)
    judged = audit.observations.exclude(outcome="").values_list("language", "prompt__name")
    assert Counter(judged) == {("en", "identity"): 4, ("en", "prices"): 4}
    assert len(api(lead).get(f"/api/v1/audits/{audit.slug}/ratings/").json()["results"]) == 8


def test_disputes_recusal_and_closing_work_as_in_a_population_audit(lead):
    plan = Language.JudgingPlan.DOUBLE
    audit = make_question_audit(lead, languages=["en"], repeats=1, judging_plan=plan)
    disputed, *others = answer_all(audit)
    first, second = make_judge(audit, "first"), make_judge(audit, "second")
    for answer in (disputed, *others):
        rate_as(first, answer, "PASS")
    rate_as(second, disputed, "ISSUE")
    for judge in (first, second):
        (dispute,) = disputes_of(judge)
        agree(dispute.item, assessment("ISSUE", reason="We read it again."), actor=judge)
    assert audit.observations.get(awaits_judges=False, outcome="ISSUE") == disputed

    make_judge(audit, "second", has_conflict=True, interests="Shares")
    assert close_judging(audit, "en", "Nobody else reads it.", actor=lead).answers == 4
    assert set(audit.observations.values_list("outcome", flat=True)) == {"PASS"}


@pytest.fixture
def with_facts(lead):
    """A judge's item about the client's identity, and the facts by their statements."""
    draft = make_question_draft(lead, entities=["Example Instruments", "Rival Optics"])
    client, rival = draft.entities.all()
    for statement, limits in {
        "It was founded in İzmir.": {"questions": ["identity"], "entity": client},
        "Its fee was 1%.": {"questions": ["identity"], "valid_until": date(2020, 1, 1)},
        "Their fee is 9%.": {"entity": rival},
        "Its fee is 2%, says Orion AI.": {"questions": ["prices"]},
    }.items():
        draft.referencefact_set.create(statement=statement, source="Register", **limits)
    audit, judge = started(draft, lead), make_judge(draft)
    return hand(answer_all(audit)[0], judge), {str(f): f.pk for f in audit.referencefact_set.all()}


def test_a_judge_sees_the_answers_own_facts_first_and_searches_the_rest(with_facts, api):
    item, facts = with_facts
    client, address = api(item.judge), f"{API}/items/{item.pk}/"

    def search(words):
        found = client.get(f"{address}facts/", {"q": words}).json()["results"]
        return [(one["statement"], one["entity"], one["holds"]) for one in found]

    sheet = client.get(address).json()
    assert [one["statement"][:14] for one in sheet["facts"]] == ["It was founded", "Example Instru"]
    assert sheet["further_facts"]
    assert search("FEE") == [
        ("Its fee is 2%, says [AI].", "", True),
        ("Its fee was 1%.", "", False),
        ("Their fee is 9%.", "Rival Optics", False),
    ]
    assert (len(search("izmir founded")), search("orion")) == (1, [])
    rating = {"outcome": "ISSUE", "error": "FACT", "drift": "MATCHED_LANGUAGE"}
    for statement in ("Its fee was 1%.", "Their fee is 9%."):
        reply = client.post(f"{address}rating/", rating | {"fact": facts[statement]})
        assert reply.status_code == 400


def test_a_fact_that_was_found_can_be_cited_and_stays_on_the_sheet(with_facts, client):
    item, facts = with_facts
    client.force_login(item.judge)
    address, fee = f"/judging/items/{item.pk}/", facts["Its fee is 2%, says Orion AI."]
    assert "Its fee is 2%" not in client.get(address).text
    page = client.get(address, {"q": "fee"})
    rating = {"outcome": "ISSUE", "error": "FACT", "drift": "MATCHED_LANGUAGE", "fact": fee}
    assert client.post(f"{address}?q=fee", hidden_fields(page) | rating).status_code == 302
    assert item.ratings.get().fact_id == fee
    assert f'<option value="{fee}" selected>' in client.get(f"{address}correct/").text
