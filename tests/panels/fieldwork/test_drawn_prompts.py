"""A population audit in which each person asks a random few of the prompts."""

from collections import Counter

import pytest
from django.core.exceptions import ValidationError

from geo1000.lifecycle.freezing.actions import checklist_of, freeze
from geo1000.lifecycle.freezing.forecast import forecast
from panels.audits.waves import open_wave
from panels.fieldwork import capture
from panels.fieldwork.models import Slot
from panels.fieldwork.participation import submit
from panels.fieldwork.validity import check_validity
from panels.method.draws.prompts import drawn_prompts
from tests.factories import make_draft
from tests.panels.fieldwork.helpers import close_first_wave, consenting, observe, open_slot
from tests.panels.observations.helpers import imported, refusal, row


@pytest.fixture
def draft(lead):
    """Each person asks two of six."""
    audit = make_draft(lead, prompts_per_person=2, waves=1)
    for position in range(2, 7):
        prompt = audit.prompt_set.create(name=f"Prompt {position}", position=position)
        for tag in ("ar", "en", "tr"):
            prompt.texts.create(audit=audit, language=tag, text=f"Question {position}?")
    return audit


@pytest.fixture
def audit(draft, lead):
    freeze(draft, actor=lead)
    open_wave(draft.wave_set.get(), actor=lead)
    return draft


def test_every_set_of_prompts_is_as_likely_and_follows_from_seed_and_slot():
    sets = Counter("".join(drawn_prompts("abcde", 2, 7, slot)) for slot in range(1, 5001))
    assert sorted(sets) == ["ab", "ac", "ad", "ae", "bc", "bd", "be", "cd", "ce", "de"]
    assert all(430 < count < 570 for count in sets.values())  # 500, with a deviation of 21
    assert drawn_prompts(range(100), 3, 1, 1) == [20, 26, 78]  # as frozen audits have drawn
    assert drawn_prompts(range(100), 3, 2, 1) != drawn_prompts(range(100), 3, 1, 1)


def test_the_planner_counts_the_few_and_the_freeze_needs_enough(draft, lead, api):
    def ratings():
        draft.refresh_from_db()
        return sum(forecast(checklist_of(draft)).ratings_by_language.values())

    def ask(count):
        sent = {"prompts_per_person": count, "revision": draft.revision}
        assert api(lead).patch(f"/api/v1/audits/{draft.slug}/", sent).status_code == 200

    few = ratings()
    ask(None)
    assert ratings() == 3 * few
    ask(7)
    draft.refresh_from_db()
    (gap,) = checklist_of(draft).blockers
    assert gap.route == "audits:method"


def test_a_slots_person_and_their_reserve_ask_the_same_few(audit, lead):
    slot = open_slot(audit, language="en")
    asked = [one.prompt_id for one in capture.progress(slot)[0]]
    other = audit.prompt_set.exclude(pk__in=asked).first()
    with pytest.raises(ValidationError, match="prompts that this slot asks"):
        observe(audit, slot=slot, prompt=other.pk)
    first, _second = (observe(audit, slot=slot) for _ in asked)
    check_validity(first, "WRONG_PROMPT", actor=lead)

    key = consenting(audit, slot, rank=1)
    sent = [submit(key, capture.Capture(prompt=prompt, answer="Lenses.")) for prompt in asked]
    assert [receipt.observation.invalid for receipt in sent] == ["", "DUPLICATE"]
    slot.refresh_from_db()
    assert (len(asked), slot.state) == (2, Slot.State.FINISHED)
    assert len({tuple(capture.progress(one)[0]) for one in audit.slots.filter(language="en")}) > 1


def test_a_file_brings_no_other_prompts_and_no_more(audit):
    theirs = [row(f"a{n}", participant="p1", prompt=f"Question {n}?") for n in (2, 3, 4)]
    assert "Each person asks 2" in refusal(audit, theirs)
    assert imported(audit, theirs[:2]) == (2, 0)
    assert "Each person asks 2" in refusal(audit, theirs)

    begun = observe(audit, language="en")
    close_first_wave(audit)
    second = capture.progress(begun.slot)[0][1]
    undrawn = audit.prompttext_set.filter(language="en").exclude(
        prompt__in=[begun.prompt, second.prompt]
    )
    late = row("b", participant=begun.participant.pseudonym, country=begun.country, wave=1)
    late |= {"panel": begun.panel, "observed_at": begun.observed_at.isoformat()}
    assert "was drawn for" in refusal(audit, [late | {"prompt": undrawn[0].text}])
    assert imported(audit, [late | {"prompt": second.text}]) == (1, 0)
