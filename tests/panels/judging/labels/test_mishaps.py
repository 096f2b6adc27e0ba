"""An assisted wave whose answers are invalid, missing or unread, or whose records are altered."""

from pathlib import Path

from django.urls import reverse

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.operations.integrity import faults
from geo1000.publishing.bundle.verifying import verify
from panels.audits.waves import open_wave
from panels.fieldwork.validity import check_validity
from panels.judging.disputes import disputes_of
from panels.judging.labels import reading
from panels.judging.labels.budgets import budgets
from panels.judging.labels.drawing import draw
from panels.judging.settling import close_judging
from tests.factories import make_member
from tests.geo1000.operations.test_integrity import behind_the_guards
from tests.geo1000.publishing.helpers import close, publish
from tests.panels.judging.helpers import make_judge, rate_as
from tests.panels.judging.labels.helpers import (
    ASSISTED,
    GLOSS,
    check_all,
    label_all,
    labelled_audit,
)
from tests.panels.observations.helpers import refusal
from tests.question_audits import answer_all, make_question_audit, make_question_draft

UNCHECKED = ({"lot__checked": False}, {"language": "tr"})


def test_removing_an_answer_by_its_label_needs_a_reviewer(lead):
    audit = labelled_audit(lead)
    make_member(audit, "reviewer")
    unread, read, *_rest = audit.observations.filter(language="en")
    assert check_validity(unread, "WRONG_PROMPT", actor=lead).result == "applied"
    reading.open_labels(audit, 1, ["en"], actor=lead)
    assert check_validity(read, "WRONG_PROMPT", actor=lead).result == "requested"

    assert budgets(audit, 1)[-1].checks == 16
    assert (
        draw(audit, 1, 4, actor=lead).checks
        == audit.observations.filter(awaits_judges=True).count()
    )


def test_no_missed_wave_unread_language_or_referral_holds_up_the_card(lead, client):
    audit = make_question_draft(lead, repeats=10, **ASSISTED)
    audit.language_set.filter(tag="tr").update(judged=False)
    audit.prompttext_set.filter(language="tr").update(drafted_by="vega-2")
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    close(audit)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    answer_all(audit, 2)
    label_all(audit, wave=2)
    close(audit)
    check_all(audit, 10, wave=2)
    examples = [audit.observations.filter(**one).first().code for one in UNCHECKED]
    assert reading.refer(audit, examples, actor=lead) == 1

    published = publish(audit)

    assert "model-made, and no speaker" in client.get(published.get_absolute_url()).text
    client.force_login(lead)
    listed = reverse("observations:list", args=[audit.slug])
    assert "No judge reads this language" in client.get(listed, {"language": "tr"}).text
    assert "Not drawn for a check" in client.get(listed, {"language": "en"}).text
    assert (verify(Path(published.bundle.path)).faults, list(faults())) == ([], [])


def test_a_reader_of_the_labels_is_no_judge_to_wait_for(lead):
    audit = labelled_audit(lead, judging_plan="double")
    make_judge(audit, "lead")
    one, other = (make_judge(audit, name, ["en"]) for name in ("one", "other"))
    draw(audit, 1, 16, actor=lead)
    disputed = audit.observations.filter(language="en").first()
    rate_as(one, disputed, "PASS")
    rate_as(other, disputed, "ISSUE")
    assert disputes_of(one) == []

    reading.open_labels(audit, 1, ["en", "tr"], actor=lead)

    assert [dispute.partner for dispute in disputes_of(one)] == [other.name]
    assert close_judging(audit, "tr", "Only the lead reads it.", actor=lead).answers == 8


def test_neither_an_import_nor_an_answers_page_tells_an_unopened_label(lead, client):
    audit = labelled_audit(lead)
    answer = audit.observations.filter(label__outcome="ISSUE").first()
    for guess in ("PASS", "ISSUE"):
        rows = [{"id": answer.code, "label": guess}]
        assert "have not opened" in refusal(audit, rows, "import-labels")
    client.force_login(lead)
    address = reverse("observations:detail", args=[audit.slug, answer.pk])
    closed = client.get(address).text
    assert ("Waits for the draw of checks" in closed, GLOSS in closed) == (True, False)

    reading.open_labels(audit, 1, [answer.language], actor=lead)

    assert GLOSS in client.get(address).text


def test_a_label_that_names_no_fact_of_its_answer_is_refused(lead):
    audit = make_question_audit(lead, **ASSISTED)
    answer_all(audit)
    rows = [{"id": audit.observations.first().code, "label": "ISSUE", "fact": "It makes bikes."}]
    assert "No current fact" in refusal(audit, rows, "import-labels")


def test_a_quote_is_found_however_its_accents_are_composed(lead):
    audit = make_question_audit(lead, **ASSISTED)
    answer_all(audit, text=lambda planned: "Teleskop üretir.")
    label_all(audit, quote="u\u0308retir")
    assert audit.observations.filter(label__text__quote="üretir").count() == 8


def test_the_check_sees_what_was_altered_or_removed(lead):
    audit = labelled_audit(lead, repeats=5)
    draw(audit, 1, 10, actor=lead)
    reading.waive_blinding(audit, 1, actor=lead)
    assert list(faults()) == []
    behind_the_guards("UPDATE judging_chance SET checked = NOT checked")
    behind_the_guards("UPDATE judging_labeltext SET gloss = 'Other words'")
    assert all(one in " ".join(faults()) for one in ("its secret draws", "quote of the label"))
    behind_the_guards("DELETE FROM judging_waiver")
    behind_the_guards("DELETE FROM judging_draw")
    behind_the_guards("DELETE FROM judging_drawsecret")
    found = " ".join(faults())
    assert all(f"The {one} of wave 1 is missing" in found for one in ("waiver", "draw", "secret"))
