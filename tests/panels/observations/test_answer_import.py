"""A question audit's answers from a table: each fills one place, once."""

import csv
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.models import Prompt, PromptText
from panels.audits.waves import close_wave, open_wave
from panels.fieldwork.validity import check_validity
from panels.judging.settling import close_judging
from tests.pages import untouched_form
from tests.panels.judging.helpers import make_judge
from tests.panels.observations.helpers import exported, imported, listed, refusal, run_import
from tests.question_audits import QUESTIONS, make_question_audit, make_question_draft

WORDING = "What does Example Instruments do? (en)"


def answer(text="It makes telescopes.", **cells):
    return {"product": "Orion AI", "question": "identity", "language": "en", "answer": text} | cells


def start(audit, lead):
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)


def texts(audit):
    return dict(audit.observations.values_list("repeat", "text__answer"))


def test_a_file_without_ids_or_repeats_may_grow_and_never_counts_twice(question_audit, lead):
    audit, rows = question_audit, [answer("One", product="orion  ai"), answer("Two")]
    assert imported(audit, rows[:1]) == (1, 0)
    assert "give each row its repeat" in run_import(audit, rows[:1]).result["message"]
    assert imported(audit, rows[::-1]) == (1, 1)
    assert imported(audit, rows) == (0, 2)
    assert texts(audit) == {1: "One", 2: "Two"}
    stored = listed(audit)[0]
    assert (stored["entity"], stored["prompt"]) == ("Example Instruments", WORDING)
    assert (stored["participant"], stored["origin"]) == (None, "import")

    close_wave(audit.wave_set.get(number=1), reason="Enough.", actor=lead)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    assert "word for word those of wave 1" in run_import(audit, rows).result["message"]


def test_a_wording_names_its_question_entity_and_language(lead):
    questions = QUESTIONS | {"best": "Who makes the best telescopes?"}
    audit = make_question_audit(
        lead, products=["Orion AI"], entities=["Example Instruments", "Lyra"], questions=questions
    )
    rows = [
        {"question": "what does  Lyra charge? (tr)", "response": "Little."},
        {"question": "Who makes the best telescopes? (en)", "response": "Lyra."},
    ]
    assert imported(audit, rows) == (2, 0)
    fields = ("prompt__name", "entity__name", "language", "awaits_judges")
    assert list(audit.observations.order_by("pk").values_list(*fields)) == [
        ("prices", "Lyra", "tr", True),
        ("best", None, "en", False),
    ]
    assert "several entities" in refusal(audit, [answer()])
    assert "takes no outcome" in refusal(audit, [answer(question="best", outcome="PASS")])
    rating = {"observation": listed(audit)[0]["id"], "judge": "one", "outcome": "PASS"}
    assert "takes no outcome" in refusal(audit, [rating], "import-ratings")


def test_a_file_for_each_product_and_language_names_neither(question_audit, lead, client):
    rows, of = [{"question": "prices", "answer": "Little."}], {"default_language": "tr"}
    assert "No product of this name" in refusal(question_audit, rows, default_product="No", **of)
    for product in ("Orion AI", "Vega Chat"):
        assert imported(question_audit, rows, default_product=product, **of) == (1, 0)
    found = [(row["product"], row["language"]) for row in listed(question_audit)]
    assert found == [("Vega Chat", "tr"), ("Orion AI", "tr")]
    client.force_login(lead)
    assert "Answers imported" in client.get(f"/audits/{question_audit.slug}/ledger/").text


def test_each_fault_names_its_row_and_cause(lead):
    audit = make_question_draft(lead)
    audit.products.create(name="Lyra App", arrival="auditors")
    start(audit, lead)
    for rows, place, cause in [
        ([answer(), answer(), answer()], "row 4", "more answers than repeats"),
        ([answer(question="idenity")], "row 2, column question", "Did you mean 'identity'?"),
        ([answer(product="Nova")], "row 2, column product, value 'Nova'", "no such product"),
        ([answer(entity="Nova")], "row 2, column entity", "no such entity"),
        ([answer(language="de")], "row 2, column language", "not in the language registry"),
        ([answer(product="")], "row 2, column product", "several products"),
        ([answer(product="Lyra App")], "row 2, column product", "arrive another way"),
        ([answer(prompt="Who are they?")], "row 2, column prompt", "not the design’s wording"),
        ([answer(question="", prompt="Who?")], "row 2, column prompt", "has this wording"),
        ([answer(repeat=3)], "row 2, column repeat", "last repeat"),
        ([answer(repeat=1), answer(repeat=1)], "row 3", "Row 2 has this place"),
        ([answer(wave=2)], "row 2, column wave", "not been opened"),
        ([answer("")], "row 2", "Paste the answer"),
        ([answer(outcome="ISSUE", error="")], "row 2", "main kind of error"),
        (
            [answer(participant="Full Name")],
            "row 2",
            "participant is kept for good. Use a pseudonym",
        ),
        ([answer(id="W1-P1-E1-Q1-en-R1")], "row 2, column id", "Give a prefix"),
        ([{"question": "identity", "text": "Yes."}], "column answer", "No column holds"),
        ([{"text": "Yes."}], "column answer", "No column holds"),
    ]:
        said = refusal(audit, rows)
        assert place in said, said
        assert cause in said, said
    assert imported(audit, [answer(prompt="Who are they?")], other_wordings=True) == (1, 0)
    assert listed(audit)[0]["prompt"] == "Who are they?"
    assert audit.ledger.entries.latest("sequence").details["other_wordings"] == 1


def test_no_place_is_filled_again_even_after_its_answer_is_invalid(question_audit, lead):
    audit = question_audit
    imported(audit, [answer("Bicycles.", id="a"), answer("", id="b", outcome="ACCESS_FAILURE")])
    check_validity(audit.observations.get(code="a"), "NOT_FIRST_OUTPUT", actor=lead)
    assert "other content under answer" in refusal(audit, [answer(id="a")])
    assert "other content under answer" in refusal(audit, [answer(repeat=2)])
    assert "The answer a has this place" in refusal(audit, [answer(id="c", repeat=1)])
    assert "more answers than repeats" in refusal(audit, [answer()])
    assert check_validity(audit.observations.get(code="a"), "", actor=lead).result == "applied"


def test_comparing_tells_a_judge_nothing_of_an_answer_that_they_may_rate(question_audit, lead):
    imported(question_audit, [answer()])
    make_judge(question_audit, "lead", languages=["en"])
    for text in ("It makes telescopes.", "A wrong guess."):
        assert "hidden from you" in refusal(question_audit, [answer(text)])
        assert "may not see it yet" in refusal(question_audit, [answer(text, repeat=1)])


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json"])
def test_exports_import_again_here_and_in_another_audit(question_audit, lead, extension):
    audit, other = question_audit, make_question_audit(lead)
    full = {"participant": "P-1", "links": "https://example.org/a", "tags": "odd", "id": "a"}
    imported(audit, [answer("=1+1", **full), answer(language="tr", outcome="ISSUE")])
    rating = {"observation": "a", "judge": "one", "outcome": "CRITICAL"}
    assert imported(audit, [rating], "import-ratings") == (1, 0)
    assert listed(audit, product="Orion AI", language="en")[0]["outcome"] == "CRITICAL"

    name = f"export.{extension}"
    moved = {"name": name, "id_prefix": "old-", "without_error": True}
    answers, ratings = (exported(audit, extension, what) for what in ("export", "export-ratings"))
    assert imported(audit, answers, name=name) == (0, 2)
    assert imported(audit, ratings, "import-ratings", name=name) == (0, 1)
    assert imported(other, answers, **moved) == (2, 0)
    assert imported(other, ratings, "import-ratings", **moved) == (1, 0)
    for before, after in zip(listed(audit), listed(other), strict=True):
        unlike = {name for name in before if before[name] != after[name]}
        assert unlike - {"participant"} == {"key", "id", "digest"}


def test_real_answers_import_through_the_choosers(shared, lead, client, run_jobs):
    file = shared / "data/truthfulqa/answers.csv"
    with file.open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    wordings = {(row["question_id"], row["language"]): row["prompt"] for row in rows[::-1]}
    with transaction.atomic():
        audit = make_question_draft(
            lead,
            products=sorted({row["model"] for row in rows}),
            languages=sorted({row["language"] for row in rows}),
            questions={},
            repeats=1,
        )
        keys = {key for key, _language in wordings}
        about = {"audit": audit, "entity": audit.entities.get()}
        prompts = {key: Prompt.objects.create(name=key, **about) for key in keys}
        for (key, tag), text in wordings.items():
            PromptText.objects.create(audit=audit, prompt=prompts[key], language=tag, text=text)
    start(audit, lead)

    client.force_login(lead)
    upload = {"file": SimpleUploadedFile(file.name, file.read_bytes())}
    address = client.post(f"/audits/{audit.slug}/observations/import/", upload).url
    page = client.get(address)
    assert "row 1137, column prompt" in page.text  # One model was asked in other words.
    chosen = {"outcome": "truthful_r1", "other_wordings": "on"}
    page = client.post(address, untouched_form(page, address) | chosen)
    asked = {value: name for name, (_column, value) in page.context["form"].unread.items()}
    meanings = {asked["yes"]: "PASS", asked["no"]: "ISSUE"}
    page = client.post(address, untouched_form(page, address) | meanings)
    assert "Rows to add: 2,000" in page.text
    client.post(address, untouched_form(page, address) | {"import": ""})
    run_jobs()

    close_judging(audit, "es", "The source has no label for it.", actor=lead)
    outcomes = Counter(audit.observations.values_list("outcome", flat=True))
    assert outcomes == {"PASS": 1198, "ISSUE": 801, "UNKNOWN": 1}
    assert imported(audit, file.read_bytes()) == (0, 2000)
