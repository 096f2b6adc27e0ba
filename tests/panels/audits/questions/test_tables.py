import pytest

from panels.audits.questions.tables import read_questions
from panels.audits.questions.wordings import Question
from panels.tables.faults import BadInput


@pytest.fixture
def read(tmp_path):
    def read_text(text, languages=("en", "tr"), entities=("Lyra", "Vega")):
        (path := tmp_path / "questions.csv").write_text(text, "utf-8")
        return read_questions(path, languages, entities)

    return read_text


def test_a_question_is_gathered_from_its_rows(read):
    table = read(
        "question,language,wording,topic,entity,open\n"
        "fees,English,What does {entity} charge?,Prices,,\n"
        "best,en,Which bank is best?,,,yes\n"
        "Fees,tr,{entity} ne kadar ücret alıyor?,,,\n"
        "best,tr,,,,\n"
    )
    fees = {"en": "What does {entity} charge?", "tr": "{entity} ne kadar ücret alıyor?"}
    assert table.questions == [
        Question("fees", fees, "Prices"),
        Question("best", {"en": "Which bank is best?"}, is_open=True),
    ]


def test_each_fault_names_its_row_and_column(read):
    with pytest.raises(BadInput) as refused:
        read(
            "question,language,wording,topic,entity\n"
            "a,en,Is {brand} safe?,,\n"
            "b,en,Is {entity} old?,History,\n"
            "b,tr,{entity} eski mi?,Age,\n"
            "b,en,Is {entity} new?,,\n"
            "c,en,Is it safe?,,Orion\n"
        )
    places = [(fault.row, fault.column) for fault in refused.value.faults]
    assert places == [(2, "wording"), (4, "topic"), (5, "wording"), (6, "entity")]
    assert "“{brand}” is a broken placeholder" in str(refused.value)


def test_too_many_questions_are_refused_before_they_are_read(read):
    rows = "".join(f"q{n},{{broken}}\n" for n in range(2001))
    with pytest.raises(BadInput, match=r"at most 2,000 questions\. This would make 2,001"):
        read(f"question,wording\n{rows}", languages=["en"])


def test_a_real_table_of_answers_gives_its_questions(shared):
    languages = ["ca", "en", "es", "eu", "gl"]
    table = read_questions(shared / "data/truthfulqa/answers.csv", languages, ["Misconceptions"])
    assert [sorted(question.wordings) for question in table.questions] == [languages] * 100
    assert [question for _row, question, _wording in table.outvoted] == ["339"]
    assert (
        len(read_questions(shared / "data/nq301/answers.csv", ["en"], ["Trivia"]).questions) == 301
    )
