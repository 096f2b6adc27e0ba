import pytest
from django.db import IntegrityError, transaction

from panels.fieldwork.models import Observation
from panels.fieldwork.questions.planned import missing_answers, planned_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from tests.question_audits import QUESTIONS, answer_all, make_question_audit


def test_each_product_is_asked_about_each_entity_and_an_open_question_about_none(lead):
    questions = QUESTIONS | {"choice": "Which maker should I choose?"}
    audit = make_question_audit(lead, entities=("Example", "Sample"), questions=questions)
    planned = list(planned_answers(audit, 1))
    assert len({one.code for one in planned}) == len(planned) == 2 * 2 * (2 * 2 + 1) * 2
    assert "What does Sample charge? (tr)" in {one.asking.wording for one in planned}
    assert sum(not answer.awaits_judges for answer in answer_all(audit)) == 2 * 2 * 2
    assert not list(missing_answers(audit, 1))


@pytest.mark.parametrize(("wave", "refusal"), [(1, "(?i)unique"), (2, "not open")])
def test_the_database_refuses_a_filled_place_and_a_wave_not_open(question_audit, wave, refusal):
    answer_all(question_audit)
    again = Answer(next(planned_answers(question_audit, wave)), "Another answer.")
    with pytest.raises(IntegrityError, match=refusal), transaction.atomic():
        store_answers(question_audit, [again], Observation.Origin.API, actor=None)
