"""A slot counts one person for each prompt."""

import json

import pytest

from panels.core.errors import Refused
from panels.fieldwork.validity import check_validity
from tests.panels.fieldwork.helpers import close_first_wave, frozen_with_two_prompts, observe
from tests.panels.observations.helpers import address, exported, ids, imported, refusal


@pytest.fixture
def answers(lead):
    """Both answers of a main participant, whose second is invalid, and both of the reserve."""
    audit = frozen_with_two_prompts(lead)
    first, second = observe(audit), observe(audit)
    check_validity(second, "WRONG_PROMPT", actor=lead)
    return first, second, observe(audit, slot=first.slot), observe(audit, slot=first.slot)


def correction_of(seen):
    rows = json.loads(exported(seen.audit))
    return next(row for row in rows if row["id"] == seen.code) | {"id": "corrected", "invalid": ""}


def test_a_reserve_counts_only_for_the_prompt_that_lacks_an_answer(answers, lead, api):
    first, _, spare, needed = answers
    assert ids(first.audit, validity="valid") == [first.code, needed.code]
    whole = api(lead).get(address(first.audit, f"observations/{spare.pk}/")).data
    assert whole["invalid"] == "DUPLICATE"
    assert whole["history"][1]["title"].startswith("Set aside")


def test_a_reserves_spare_answer_steps_in_when_the_first_falls(answers, lead):
    first, _, spare, needed = answers
    check_validity(first, "WRONG_COUNTRY", actor=lead)
    assert ids(first.audit, validity="valid") == [spare.code, needed.code]
    assert first.audit.slots.get(pk=first.slot_id).turn == 1


def test_a_spare_answer_that_broke_the_protocol_stays_out(answers, lead):
    first, _, spare, needed = answers
    for seen in (spare, first):
        check_validity(seen, "WRONG_COUNTRY", actor=lead)
    assert ids(first.audit, validity="valid") == [needed.code]


def test_no_answer_becomes_valid_beside_the_one_that_has_its_place(answers, lead):
    first, second, spare, needed = answers
    for seen, other in [(second, needed), (spare, first)]:
        with pytest.raises(Refused, match=f"{other.code} has taken"):
            check_validity(seen, "", actor=lead)
    check_validity(needed, "DUPLICATE", actor=lead)
    check_validity(second, "", actor=lead)
    assert ids(first.audit, validity="valid") == [first.code, second.code]


def test_an_answer_that_is_valid_again_before_the_reserves_arrives_stands(frozen, lead):
    seen = observe(frozen)
    for reason in ("WRONG_PROMPT", ""):
        check_validity(seen, reason, actor=lead)
    observe(frozen, slot=seen.slot)
    assert ids(frozen, validity="valid") == [seen.code]


def test_an_imported_correction_holds_the_place_against_the_reserve(frozen, lead):
    seen = observe(frozen)
    check_validity(seen, "INCOMPLETE_EVIDENCE", actor=lead)
    imported(frozen, [correction_of(seen)])
    observe(frozen, slot=seen.slot)
    assert ids(frozen, validity="valid") == ["corrected"]


def test_no_correction_is_imported_once_the_reserve_has_answered(answers):
    second = answers[1]
    close_first_wave(second.audit)
    assert "count twice" in refusal(second.audit, [correction_of(second)])
