"""From a question audit's records to its study."""

from itertools import islice

import polars as pl

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.results import identical
from geo1000.results.current import write_study_with_text
from geo1000.results.recompute import recompute
from geo1000.results.studies import study_of, unjudged_rows
from panels.audits.waves import open_wave
from panels.fieldwork.models import ObservationText
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.method.card import compute_card
from panels.method.study_format import read_study
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.question_audits import QUESTIONS, answer_all, make_question_audit, make_question_draft

ENTITY, LONG = "Example Instruments", "It makes telescopes. " * 10


def test_each_planned_answer_has_a_row_and_an_open_question_has_none(lead, tmp_path):
    audit = make_question_draft(lead, questions=QUESTIONS | {"choice": "Which should I buy?"})
    audit.language_set.filter(tag="tr").update(judged=False, repeats=1)
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.first(), actor=lead)
    assert recompute(audit).card["waves"]["1"][ENTITY]["Orion AI"]["unknowns"]["missing"] == 4

    planned = missing_answers(audit, 1, audit.products.filter(name="Orion AI"))
    answers = [Answer(one, one.code, model_label="orion-1") for one in planned]
    first, *_ = store_answers(audit, answers, "api", actor=None)
    judge(first, "ISSUE")
    study, card = study_of(audit), recompute(audit).card
    assert (study.observations.height, unjudged_rows(study)) == (2 * 2 * (2 + 1), 3)
    assert (list(card["questions"]), card["labels_only"]) == (["identity", "prices"], ["tr"])
    assert card["questions"]["identity"]["wording"] == "What does {entity} do? (en)"
    orion, vega = (card["waves"]["1"][ENTITY][name] for name in ("Orion AI", "Vega Chat"))
    assert (orion["counts"]["outcomes"]["ISSUE"], orion["unknowns"]["unjudged"]) == (1, 3)
    assert (vega["unknowns"]["missing"], vega["unknowns"]["unjudged"]) == (4, 0)
    conduct = card["record"]["conduct"]
    assert conduct["arrivals"] == [{"product": "Orion AI", "origin": "api", "answers": 9}]
    assert conduct["model_labels"] == [
        {"wave": 1, "label": "orion-1", "observations": 9, "product": "Orion AI"}
    ]
    assert (conduct["open_answers"], conduct["single_rated"]) == (3, ["en"])

    write_study_with_text(audit, tmp_path)
    assert compute_card(read_study(tmp_path)) == card
    rows = pl.read_csv(tmp_path / "observations.csv").filter(id=first.code)
    assert rows.select("prompt", "answer").row(0) == (f"What does {ENTITY} do? (en)", first.code)


def test_identical_cells_are_found_once_and_outlast_an_erasure(lead, monkeypatch):
    texts = {
        "same": ["No.", "No.", "No."],
        "long_twice": [LONG, "No.", LONG],
        "short_twice": ["No.", "No.", "Yes."],
        "by_case": [LONG, LONG.upper(), "No."],
    }
    design = {"products": ["Orion AI"], "languages": ["en"], "repeats": 3}
    audit = make_question_audit(lead, questions=dict.fromkeys(texts, "{entity}?"), **design)

    def text(planned):
        return texts[planned.asking.question.name][planned.repeat - 1]

    def marked():
        recompute(audit)
        return set(study_of(audit).observations.filter("identical")["question"])

    early = islice(missing_answers(audit, 1), 8)
    store_answers(audit, [Answer(one, text(one)) for one in early], "api", actor=None)
    assert marked() == {"same", "long_twice", "short_twice"}
    answer_all(audit, text=text)
    assert marked() == {"same", "long_twice"}
    ObservationText.objects.all().delete()
    monkeypatch.delattr(identical, "identical_keys")
    assert marked() == {"same", "long_twice"}


def test_a_population_audit_gains_its_prompts_only_with_method_2(frozen, frozen_in_format_1):
    for audit in (frozen, frozen_in_format_1):
        judge(observe(audit))
    assert recompute(frozen).card["prompts"]["Identity"]["outcomes"]["PASS"] == 1
    assert "question" not in study_of(frozen_in_format_1).observations
    assert "prompts" not in recompute(frozen_in_format_1).card
