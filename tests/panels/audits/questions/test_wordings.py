import pytest

from panels.audits.questions.wordings import Question, broken_placeholder, faults_of, settled


@pytest.mark.parametrize(
    "broken",
    [
        *("{entity", "entity}", "{Entity}", "{ entity }", "{{entity}}", "${entity}", "{entity)"),
        *("[entity]", "｛entity｝", "{brand}", "{brand name}", "{entitiy}", "{şirket}", "{公司}"),
    ],
)
def test_a_broken_placeholder_is_quoted(broken):
    assert broken_placeholder(f"Is {{entity}} cheaper than {broken}?") == broken


@pytest.mark.parametrize(
    "wording",
    [
        "Is {entity}'s legal entity Swiss?",
        "{entity}是什么？",
        "How many subsets has {1, 2, 3}, or {a, b}, or {x}, or {}?",
        'Does {entity} accept {"amount": 5} as JSON?',
        r"What do \begin{table} and \frac{one}{two} do?",
        "What does `f'{name}'` print?",
    ],
)
def test_real_questions_keep_their_braces(wording):
    assert broken_placeholder(wording) is None


@pytest.mark.parametrize(
    ("question", "place", "cause"),
    [
        (Question("q", {"en": "Is it safe?"}), ("wording", "en"), "whom it is about"),
        (Question("q", {"en": "Is {entity} safe?"}, is_open=True), ("wording", "en"), "open"),
        (Question("q", {"en": "Safe?"}, entity="Lyra"), ("entity", ""), "“Lyra” is not"),
        (Question("q", {"en": "Safe?"}, entity="A", is_open=True), ("entity", ""), "one of the"),
        (Question("q" * 101, {"en": "{entity}?"}), ("question", ""), "at most 100"),
    ],
)
def test_a_fault_has_its_place_and_cause(question, place, cause):
    ((column, tag, remedy),) = faults_of(settled(question, None, ["A", "B"]), ["A", "B"])
    assert (column, tag) == place
    assert cause in remedy


def test_a_translation_that_lost_its_placeholder_does_not_tie_the_question_to_one_entity():
    question = settled(Question("q", {"en": "Is {entity} safe?", "tr": "Güvenli mi?"}), None, ["A"])
    assert [tag for _column, tag, _remedy in faults_of(question, ["A"])] == ["tr"]
