"""Whose answers a page of results may show, and to whom."""

from panels.fieldwork.validity import check_validity
from panels.judging.blinding import readable_answers, readable_claims
from tests.factories import make_member
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge, make_judge
from tests.question_audits import answer_all


def test_a_viewer_reads_a_question_audits_valid_answers_unless_they_may_rate_them(
    question_audit, lead
):
    audit, viewer = question_audit, make_member(question_audit, "viewer")
    answers = answer_all(audit)
    wrong, invalid, *waiting = (one for one in answers if one.language == "en")
    judge(wrong, "ISSUE", claim="It makes telescopes")
    check_validity(invalid, "WRONG_PROMPT", note="Another prompt", actor=lead)

    assert set(readable_answers(lead, audit)) == set(answers)
    assert set(readable_answers(viewer, audit)) == set(answers) - {invalid}
    assert {one.words.claim for one in readable_claims(viewer, audit)} == {"It makes telescopes"}

    rater = make_judge(audit, "late-judge", languages=["en"])
    assert not readable_answers(rater, audit)
    audit.memberships.create(user=rater, role="viewer")
    assert set(readable_answers(rater, audit)) == set(answers) - {invalid, *waiting}
    audit.memberships.create(user=viewer, role="auditor")
    assert not readable_answers(viewer, audit)
    assert not readable_claims(viewer, audit)


def test_a_viewer_reads_no_participants_answer(frozen, lead):
    judge(observe(frozen), "ISSUE", claim="Telescopes")
    viewer = make_member(frozen, "viewer")
    assert readable_claims(lead, frozen)
    assert not readable_answers(viewer, frozen)
    assert not readable_claims(viewer, frozen)
