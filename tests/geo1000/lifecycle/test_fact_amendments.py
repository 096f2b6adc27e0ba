"""A fact that changed, and one that was wrong, against the verdicts given under it."""

from datetime import UTC, datetime, time, timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.models import ReferenceFact
from panels.audits.waves import open_wave
from panels.fieldwork.models import Observation
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.judging.facts import occasion_of
from tests.languages.reviewing import next_wave
from tests.panels.judging.helpers import judge
from tests.question_audits import QUESTIONS, make_question_draft

CLIENT = "Example Instruments"


def day(number):
    """The first wave starts on day 0, and the second on day 30."""
    return timezone.localdate() + timedelta(days=number)


@pytest.fixture
def rate(lead):
    """The client's fee, in an audit with two months of judged answers."""
    audit = make_question_draft(
        lead,
        products=["Orion AI"],
        entities=[CLIENT, "Rival Optics"],
        languages=["en"],
        questions=QUESTIONS | {"advice": "Which telescope should I buy?"},
        repeats=1,
    )
    fact = audit.referencefact_set.create(
        statement="The fee is 2%.",
        source="Price list",
        entity=audit.entities.get(name=CLIENT),
        questions=["prices"],
    )
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    for wave, asked in ((1, day(1)), (2, day(31))):
        late = datetime.combine(asked, time(23, 59), UTC)
        answers = [Answer(one, "2%.", observed_at=late) for one in missing_answers(audit, wave)]
        with transaction.atomic():
            stored = store_answers(audit, answers, Observation.Origin.API, actor=None)
        for answer in stored:
            if answer.awaits_judges:
                judge(answer, "PASS")
        if wave == 1:
            next_wave(audit)
    return fact


@pytest.fixture
def amend(rate, api, lead, run_jobs):
    def send(statement, status=202, **fields):
        address = f"/api/v1/audits/{rate.audit.slug}/versions/fact/"
        sent = {"statement": statement, "source": "Tariff", "reason": "Checked again."} | fields
        reply = api(lead).post(address, sent)
        assert reply.status_code == status, reply.text
        run_jobs()
        return ReferenceFact.objects.last()

    return send


def waiting():
    answers = Observation.objects.filter(awaits_judges=True).order_by("pk")
    return list(answers.values_list("wave", "entity__name", "prompt__name"))


def shown(wave):
    answer = Observation.objects.get(wave=wave, entity__name=CLIENT, prompt__name="prices")
    return [fact.statement for fact in occasion_of(answer).facts() if fact.questions]


def test_a_rate_that_changes_in_the_second_month_moves_no_verdict_of_the_first(rate, amend):
    later = amend("The fee is 3%.", follows=rate.pk, valid_from=day(32))
    assert (waiting(), shown(1), shown(2)) == ([], ["The fee is 2%."], ["The fee is 2%."])

    amend("The fee is 3%.", supersedes=later.pk, valid_from=day(31))  # it changed a day sooner
    assert waiting() == [(2, CLIENT, "prices")]
    assert (shown(1), shown(2)) == (["The fee is 2%."], ["The fee is 3%."])
    assert Observation.objects.filter(wave=1, outcome="PASS").count() == 4

    amend("The fee is 1%.", supersedes=rate.pk)  # The correction ends where the wrong fact did.
    assert (shown(1), shown(2)) == (["The fee is 1%."], ["The fee is 3%."])


def test_a_wrong_fact_sends_back_only_its_own_questions_answers(rate, amend):
    right = amend("The fee is 1%.", supersedes=rate.pk)
    assert waiting() == [(1, CLIENT, "prices"), (2, CLIENT, "prices")]
    assert (right.entity, right.questions) == (rate.entity, ["prices"])

    amend("It makes microscopes.", supersedes=ReferenceFact.objects.first().pk)
    assert len(waiting()) == 8
    assert "advice" not in {question for *_, question in waiting()}


def test_an_answer_whose_judge_cited_the_wrong_fact_goes_back_too(rate, amend):
    amend("It makes microscopes.", supersedes=ReferenceFact.objects.first().pk)
    for answer in Observation.objects.filter(awaits_judges=True):
        strays = (answer.wave, answer.entity.name, answer.prompt.name) == (1, CLIENT, "identity")
        judge(answer, "ISSUE", fact=rate.pk if strays else None)
    amend("The fee is 1%.", supersedes=rate.pk)
    assert waiting() == [(1, CLIENT, "identity"), (1, CLIENT, "prices"), (2, CLIENT, "prices")]


def test_a_change_needs_its_day_and_keeps_its_scope(rate, amend):
    change = {"follows": rate.pk, "valid_from": day(40)}
    amend("The fee is 3%.", 400, follows=rate.pk)
    amend("The fee is 3%.", 400, **change, questions=["identity"])
    amend("The fee is 3%.", 400, **change, supersedes=rate.pk)
    amend("The fee is 2%.", 400, **change)
    amend("The fee is 3%.", 400, questions=["fees"])
    amend("The fee is 3%.", **change)
    amend("The fee is 4%.", 400, **change)
    assert rate.audit.versions.count() == 2


def test_an_undated_answer_counts_from_the_first_day_of_its_wave(rate):
    answer = Observation.objects.create(
        audit=rate.audit, code="undated", wave=2, language="en", origin="import"
    )
    assert occasion_of(answer).day == day(30)
