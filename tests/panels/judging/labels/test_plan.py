import pytest

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.freezing.question_forecast import question_forecast
from panels.core.errors import Refused
from panels.judging.labels.vendors import same_vendor
from tests.panels.judging.labels.helpers import ASSISTED
from tests.question_audits import make_question_draft


@pytest.mark.parametrize(
    ("lacking", "cause"),
    [("label_model", "name the model"), ("label_instructions", "instructions")],
)
def test_the_freeze_needs_the_model_and_its_instructions(lead, lacking, cause):
    with pytest.raises(Refused, match=cause):
        freeze(make_question_draft(lead, **ASSISTED | {lacking: ""}), actor=lead)


def test_the_planner_counts_only_the_checks_and_widens_the_interval(lead):
    judged, checked = (
        question_forecast(make_question_draft(lead, repeats=100, **plan)) for plan in ({}, ASSISTED)
    )
    assert (judged.ratings, checked.ratings) == (800, 200)
    widths = [one.entities["Example Instruments"].interval_width for one in (judged, checked)]
    assert widths[1] > 1.5 * widths[0]


def test_a_judge_model_of_a_products_own_maker_is_pointed_out(lead):
    audit = make_question_draft(lead, products=["ChatGPT app", "Gemini", "Metaphor"])
    assert same_vendor(audit, "openai/o3-mini") == ["ChatGPT app"]
    assert same_vendor(audit, "Llama-3.3-70B") == []
