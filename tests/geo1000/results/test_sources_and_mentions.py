import polars as pl
import pytest
from django.db import transaction

from geo1000.lifecycle.erasure.actions import start_erasing_answer
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.results.recompute import recompute
from panels.audits.waves import open_wave
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.method.questions.shares import share_across_questions, shares_by
from panels.method.study import Thresholds
from tests.factories import make_member
from tests.languages.reviewing import text_of
from tests.panels.judging.helpers import judge, make_judge
from tests.question_audits import make_question_draft

QUESTIONS = {"fees": "What does {entity} charge?", "choice": "Which bank should I choose?"}
OPEN = {
    1: "Örnekbank'ın hesabı iyi, sonra Rakip Bankasından bakın.",
    2: "RAKİP BANKASI ya da Örnekbanktan başlayın.",
    3: "Her rakip bankası olabilir.",
}
CITED = {
    1: ["https://www.example.org/fees?utm_source=a", "http://example.org/fees/"],
    2: ["https://example.org/fees", "https://help.rival.example/a"],
    3: ["https://news.example/banks", "Annual report"],
    4: [],
}


@pytest.fixture
def answered(lead):
    """The fourth answer to the open question is missing."""
    design = {"products": ["Orion AI"], "languages": ["tr"], "repeats": 4, "exploratory": 2}
    audit = make_question_draft(lead, entities=["Client", "Rival"], questions=QUESTIONS, **design)
    audit.entities.filter(name="Client").update(aliases=["Örnekbank"], domains=["example.org"])
    audit.entities.filter(name="Rival").update(aliases=["Rakip Bankası"], domains=["rival.example"])
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    answers = [
        Answer(one, f"Five euros, {one.repeat}.", CITED[one.repeat])
        if one.asking.entity
        else Answer(one, OPEN[one.repeat])
        for one in missing_answers(audit, 1)
        if one.asking.entity or one.repeat in OPEN
    ]
    with transaction.atomic():
        stored = store_answers(audit, answers, "api", actor=None)
    for one in stored:
        if one.entity_id:
            judge(one, "ISSUE" if (one.repeat, one.entity.name) == (1, "Client") else "PASS")
    recompute(audit)
    return audit


def test_sources_lead_from_domains_to_answers_and_go_with_them(
    answered, api, client, run_jobs, lead
):
    viewer, root = make_member(answered, "viewer"), f"/audits/{answered.slug}/sources/"

    def listed(**query):
        return api(viewer).get(f"/api/v1{root}", query).json()["results"]

    pages, domains = listed(), listed(by="domain")
    assert {one["domain"]: (one["kind"], one["answers"], one["wrong"]) for one in domains} == {
        "example.org": ("OWN", 4, 1),
        "help.rival.example": ("RIVAL", 2, 0),
        "news.example": ("OTHER", 2, 0),
        "": ("OTHER", 2, 0),
    }
    assert listed(domain=domains[0]["domain_id"]) == pages[:1]
    assert listed(entity=answered.entities.last().pk)[0]["wrong"] == 0
    assert api(viewer).get(f"/api/v1{root}", {"wave": 2}).status_code == 400

    client.force_login(viewer)
    assert "4 of the 6 answers with a source cite" in text_of(client.get(root))
    page = text_of(client.get(f"{root}{pages[0]['page']}/"))
    assert ("With this page 4 1 of 4" in page, page.count("People’s verdict")) == (True, 4)
    assert client.get(f"{root[:-1]}.csv").getvalue().count(b"\n") == 5
    for answer in answered.observations.filter(repeat=3, entity__isnull=False):
        start_erasing_answer(answer, actor=lead)
    run_jobs()
    assert "news.example" not in client.get(root).text
    recompute(answered)
    assert len(listed()) == 2


def test_a_judge_sees_no_source_of_an_answer_that_they_may_have_to_rate(question_audit, lead, api):
    answer = Answer(next(missing_answers(question_audit, 1)), "Telescopes.", CITED[1])
    [stored] = store_answers(question_audit, [answer], "api", actor=None)
    make_judge(question_audit, lead.email.partition("@")[0])
    address = f"/api/v1/audits/{question_audit.slug}/sources/"
    recompute(question_audit)
    assert api(lead).get(address).json()["results"] == []
    judge(stored)
    assert len(api(lead).get(address).json()["results"]) == 1


def test_mentions_count_names_and_show_their_matches(answered, api, client):
    viewer, root = make_member(answered, "viewer"), f"/audits/{answered.slug}/mentions/"
    figures = api(viewer).get(f"/api/v1{root}").json()["results"]
    whole = [one for one in figures if not one["product"] and not one["language"]]
    counts = [(one["measure"], one["answers"], one["read"], one["planned"]) for one in whole]
    assert counts == 2 * [("named", 2, 3, 4)] + 2 * [("first", 1, 3, 4)]
    assert not any(one["share"] for one in figures)  # A quarter of the answers is unknown.

    client.force_login(viewer)
    assert "Client is named in 2 of 3 answers" in text_of(client.get(root))
    rival = {"entity": answered.entities.last().pk}
    first = client.get(f"{root}matches/", rival | {"measure": "first"}).text
    assert ("<mark>RAKİP BANKASI</mark>" in first, "hesabı" in first) == (True, False)
    [unnamed] = api(viewer).get(f"/api/v1{root}matches/", {"measure": "unnamed"}).json()["results"]
    assert unnamed["text"] == OPEN[3]
    assert client.get(f"{root[:-1]}.csv").getvalue().count(b"\n") == 17


def test_repeats_of_a_question_are_not_further_questions():
    def width(questions, repeats, *, identical=False):
        hits = [repeats * (number % 2) for number in range(questions)]
        cells = pl.DataFrame({"hits": hits, "question": range(questions)}).with_columns(
            entity=1, answers=repeats, scored=repeats, identical=identical
        )
        share = shares_by(cells, ["entity"], Thresholds()).get((1,))
        wider = share and share_across_questions(cells, share)
        return share and (wider["high"] - wider["low"] if wider else "these questions only")

    assert width(2, 100) == "these questions only"
    assert width(2, 100, identical=True) is None
    assert width(10, 100) == pytest.approx(width(10, 10), abs=0.1)
    assert width(10, 100) > 0.55 > 0.25 > width(100, 10)
