from dataclasses import replace
from datetime import date

import pytest

from panels.method.card import compute_card
from panels.method.study_format import read_study, study_files, write_study
from panels.tables.faults import BadInput
from tests.panels.method.test_study_format import HEADER, comparable, make
from tests.paths import SECOND_STUDIES

POPULATION = HEADER.replace("1", "2")
QUESTIONS = POPULATION + 'kind = "questions"\nrepeats = 2\n'
COLUMNS = "id,question,language,outcome"
CHECKS = f"{COLUMNS},model_outcome,check_chance,checked\n"
CRITERIA = "criterion,level,fails\nsourcing,Good,no\nsourcing,-1,yes\nsourcing,Does not apply,no\n"
SMALL = {
    "study.toml": QUESTIONS,
    "countries.csv": None,
    "languages.csv": "language\ntr\n",
    "observations.csv": f"{COLUMNS}\na,q,tr,PASS\n",
}


def read(folder, **files):
    named = {name.replace("_", "."): text for name, text in files.items()}
    return read_study(make(folder, SMALL | named))


@pytest.mark.parametrize("name", ["population-assisted", "two-waves-assisted"])
def test_a_study_is_written_and_read_back_and_its_public_form_has_the_same_card(name, tmp_path):
    study = read_study(SECOND_STUDIES / name)
    write_study(study, tmp_path / "whole")
    write_study(study, tmp_path / "public", public=True)
    assert comparable(read_study(tmp_path / "whole")) == comparable(study)
    assert compute_card(read_study(tmp_path / "public")) == compute_card(study)


def test_names_days_and_missing_answers_survive_the_public_form(tmp_path):
    study = read(
        tmp_path / "given",
        questions_csv="question,topic,wording\n=q,Prices,-What now?\n",
        products_csv="product,surface\n@One,app\nTwo,\n",
        entities_csv="entity,role\nE,Client\n",
        observations_csv=f"{COLUMNS},product,participant,missing,observed_at\n"
        "a,=Q,tr,PASS,@one,Ada,,2026-03-01\nb,=q,tr,,Two,,yes,\n",
    )
    write_study(study, tmp_path / "public", public=True)
    assert "'=q" in (tmp_path / "public/observations.csv").read_text()
    card = compute_card(read_study(tmp_path / "public"))
    assert card == compute_card(study)
    assert study.periods == {1: (date(2026, 3, 1),) * 2}
    assert (card["people"], card["counts"]["missing"], card["counts"]["unjudged"]) == (1, 3, 0)
    assert (card["products"]["@One"], card["entities"]) == (
        {"surface": "app"},
        {"E": {"role": "client"}},
    )


def test_a_study_without_rows_is_written_and_read_back(tmp_path):
    study = read(tmp_path / "given")
    write_study(
        replace(study, observations=study.observations.clear()), tmp_path / "out", public=True
    )
    assert compute_card(read_study(tmp_path / "out"))["waves"] == {}


def test_identical_answers_are_found_from_their_text(tmp_path):
    long = "x" * 200
    texts = {"all": "aaa", "short": "aab", "long": [long, long, "b"], "none": [""] * 3}
    rows = [f"{q}{n},{q},tr,PASS,{text}" for q in texts for n, text in enumerate(texts[q])]
    study = read(
        tmp_path,
        languages_csv="language,repeats\ntr,3\n",
        observations_csv="\n".join([f"{COLUMNS},answer", *rows]),
    )
    assert (
        study.observations.filter("identical")["question"].to_list() == ["all"] * 3 + ["long"] * 3
    )


@pytest.mark.parametrize(
    "header", [QUESTIONS.replace("repeats = 2", ""), POPULATION], ids=["questions", "population"]
)
def test_a_criterion_is_scored_as_the_outcome_would_be(header, tmp_path):
    levels = {"Good": "PASS", "n/a": "PASS", "-1": "ISSUE", "": ""}
    pairs = [("Good", "Good")] * 50 + [("n/a", "Good")] * 9 + [("-1", "-1")] * 9 + [("-1", "Good")]
    cells = [(*pair, "yes") for pair in pairs] + [("", label, "no") for _, label in pairs]

    def card(name, columns, spell, **files):
        rows = [f"{n},q{n},tr,p{n},0.5,{c},{spell(a, b)}" for n, (a, b, c) in enumerate(cells)]
        top = (
            f"id,question,language,participant,check_chance,checked,outcome,model_outcome{columns}"
        )
        files |= {"study_toml": header, "languages_csv": "language,support\ntr,LS-4\n"}
        study = read(tmp_path / name, observations_csv="\n".join([top, *rows]), **files)
        write_study(study, tmp_path / f"{name}-public", public=True)
        return compute_card(read_study(tmp_path / f"{name}-public"))

    as_outcome = card("plain", "", lambda level, label: f"{levels[level]},{levels[label]}")
    found = card(
        "criteria",
        ",criterion_sourcing,model_criterion_sourcing",
        lambda level, label: f"{level and 'CRITICAL'},ISSUE,{level},{label}",
        criteria_csv=CRITERIA,
        ratings_csv="observation,judge,outcome,criterion_sourcing\n0,x,PASS,Good\n0,y,ISSUE,N/A\n",
    )["criteria"]["sourcing"]
    assert found["levels"] == {"Good": 50, "-1": 10, "NOT_APPLICABLE": 9}
    assert found["agreement"]["tr"]["raw"]["value"] == 1
    if header != POPULATION:
        ours, theirs = (one["waves"]["1"]["E"]["P"] for one in (found, as_outcome))
        assert ours["score"] == theirs["score"] is not None
        assert ours["levels"] == found["levels"]
    else:
        assert found["population_score"] == as_outcome["population_score"] is not None


UNDONE = CHECKS + "".join(
    f"a{n},q{n},tr,,PASS,0.5,{'yes' if n < 27 else 'no'}\n" for n in range(100)
)
MANY = "".join(f"a{n},q,tr,PASS,p{n}\n" for n in range(500))
FAULTS = [
    (
        "observations_csv",
        f"{COLUMNS}\na,q,tr,\nb,q,tr,\nc,q,tr,\n",
        "row 4, column question.*the 2 ",
    ),
    ("observations_csv", f"{CHECKS}a,q,tr,,,0.5,no\n", "row 2, column check_chance.*model’s label"),
    ("observations_csv", f"{CHECKS}a,q,tr,,UNKNOWN,0.5,no\n", "model’s label"),
    ("observations_csv", f"{CHECKS}a,q,tr,,PASS,0.5,\n", "row 2, column checked.*yes or no"),
    ("observations_csv", f"{CHECKS}a,q,tr,,PASS,0,no\n", "row 2.*above 0"),
    ("observations_csv", f"{CHECKS}a,q,tr,,PASS,1.5,no\n", "row 2.*from 0 to 1"),
    ("observations_csv", UNDONE, "27 are checked, but their chances call for about 50"),
    ("observations_csv", "id,language,outcome\na,tr,PASS\n", "column question: This column is"),
    ("observations_csv", f"{COLUMNS},missing\na,q,tr,PASS,yes\n", "A missing answer has no"),
    (
        "observations_csv",
        f"{COLUMNS},product\na,q,tr,,One\nb,q,tr,,one\n",
        "row 3.*spell this 'One'",
    ),
    ("observations_csv", f"{COLUMNS},product\n{MANY}", "250,500 language scores and comparisons"),
    ("observations_csv", f"{COLUMNS}\na,q\x1b[0m,tr,\n", "row 2.*control character"),
    ("questions_csv", "question\nqq\n", "row 2, column question.*not in the table questions.*'qq'"),
    ("question_csv", "question\nq\n", "Save this as questions.csv"),
    ("criteria_csv", "criterion,level,fails\nc,N/A,yes\n", "does not apply cannot fail"),
    ("criteria_csv", "criterion,level,fails\nc,a,yes\nC,b,no\n", "row 3.*almost the same"),
    ("countries_csv", "country,status\nTR,CE-4\n", "countries.csv: A question study samples no"),
    (
        "study_toml",
        QUESTIONS.replace('product = "P"', ""),
        "column product: This column is missing",
    ),
    ("study_toml", QUESTIONS.replace("repeats = 2", "repeats = 0"), r"^[^\n]*whole number[^\n]*$"),
    ("study_toml", QUESTIONS.replace("format = 2", "format = 1"), "need format = 2"),
    ("study_toml", POPULATION + "repeats = 2\n", 'needs kind = "questions"'),
    ("record_json", '{"measured_by_wave": {"x": []}}', "record is damaged"),
]


@pytest.mark.parametrize(("name", "text", "message"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_named_with_its_place_and_cause(name, text, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        read(tmp_path, **{name: text})


def test_a_population_study_must_name_its_people(tmp_path):
    with pytest.raises(BadInput, match="column participant: This column is missing"):
        read_study(make(tmp_path, {"study.toml": POPULATION}))


def test_format_1_ignores_the_later_tables_and_columns(tmp_path):
    rows = "id,country,language,outcome,check_chance\na,TR,tr,PASS,none\n"
    folder = make(tmp_path, {"observations.csv": rows, "questions.csv": "?", "product.csv": "?"})
    assert "questions.csv" not in study_files(folder)
    assert compute_card(read_study(folder))["counts"]["by_outcome"]["PASS"] == 1


def test_a_level_written_as_a_decimal_is_its_whole_number(tmp_path):
    scale = "criterion,level,fails\nmarks,1,yes\nmarks,10,no\n"
    rows = f"{COLUMNS},criterion_marks\na,q,tr,PASS,1.0\nb,q,tr,PASS,10.0\n"
    study = read(tmp_path, criteria_csv=scale, observations_csv=rows)
    assert study.observations["criterion_marks"].to_list() == ["1", "10"]
