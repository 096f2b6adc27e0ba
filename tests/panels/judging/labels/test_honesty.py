"""Each test tries to break one of the rules that keep an assisted score honest."""

import csv
import io
import json

import pytest
from django.db import IntegrityError, transaction

from geo1000.operations.figure_inputs import CHECKS
from geo1000.results.recompute import recompute
from panels.audits.models import Audit
from panels.core.errors import Refused
from panels.fieldwork.validity import check_validity
from panels.judging.labels import drawing, reading
from panels.judging.labels.storing import NewLabel, store_labels
from panels.judging.models import Chance, Label, LabelText
from panels.judging.queue import next_item, waiting_count
from panels.judging.ratings import correct, rate
from panels.method.draws.checks import digest_of, is_drawn
from tests.geo1000.publishing.helpers import close, publish
from tests.panels.judging.helpers import assessment, judge, make_judge
from tests.panels.judging.labels.helpers import ASSISTED, check_all, label_all, labelled_audit
from tests.panels.observations.helpers import imported, rating, refusal
from tests.question_audits import answer_all, make_question_audit


@pytest.fixture
def labelled(lead):
    return labelled_audit(lead, repeats=10)


def refused_by_the_database(write):
    with pytest.raises(IntegrityError), transaction.atomic():
        write()


def faults_in(audit):
    return [fault for check in CHECKS for fault in check(audit)]


def test_the_model_its_instructions_and_the_repeats_are_frozen(labelled):
    audit = Audit.objects.filter(pk=labelled.pk)
    for change in ({"label_model": "x"}, {"label_instructions": "x"}, {"repeats": 9}):
        refused_by_the_database(lambda change=change: audit.update(**change))
    refused_by_the_database(lambda: audit.update(assisted=False))
    assert labelled.versions.get().design["audit"].items() >= ASSISTED.items()


def test_the_first_label_is_final_and_none_comes_after_the_draw(lead):
    audit = make_question_audit(lead, **ASSISTED)
    first, late, *_rest = answer_all(audit)
    row = {"id": first.code, "label": "pass"}
    assert imported(audit, [row], "import-labels") == (1, 0)
    assert imported(audit, [row], "import-labels") == (0, 1)
    assert "first is final" in refusal(audit, [row | {"label": "ISSUE"}], "import-labels")
    assert store_labels(audit, 1, [NewLabel(first.pk, "ISSUE")], actor=None) == 0
    refused_by_the_database(lambda: Label.objects.update(outcome="ISSUE"))
    refused_by_the_database(lambda: Label.objects.all()._raw_delete("default"))

    close(audit)
    drawing.draw(audit, 1, 1, actor=lead)
    assert "no more labels" in refusal(audit, [row | {"id": late.code}], "import-labels")
    refused_by_the_database(lambda: Label.objects.create(observation=late, outcome="PASS"))
    assert audit.observations.filter(label=None, awaits_judges=False).count() == 0


def test_the_draw_follows_from_ids_and_a_secret_sealed_before_the_first_label(labelled, lead):
    secret = labelled.drawsecrets.get().secret
    begun, stored = labelled.ledger.entries.filter(kind__startswith="labels.").order_by("sequence")
    assert (begun.details["secret"], stored.kind) == (digest_of(secret), "labels.stored")
    assert secret not in recompute(labelled).card_json

    drawing.draw(labelled, 1, 22, actor=lead)
    lots = Chance.objects.select_related("observation", "observation__label")
    assert {(lot.observation.label.outcome, lot.chance) for lot in lots} == {
        ("PASS", 0.25),
        ("ISSUE", 0.5),
    }
    for place, lot in enumerate(sorted(lots, key=lambda lot: lot.observation.code), 1):
        answer = lot.observation
        assert lot.checked == answer.awaits_judges == is_drawn(secret, place, lot.chance)


def test_a_wave_is_drawn_once_and_only_after_it_has_closed(lead):
    audit = make_question_audit(lead, **ASSISTED)
    answer_all(audit)
    label_all(audit)
    with pytest.raises(Refused, match="Close the wave"):
        drawing.draw(audit, 1, 5, actor=lead)
    close(audit)
    drawing.draw(audit, 1, 5, actor=lead)
    with pytest.raises(Refused, match="budget is final"):
        drawing.draw(audit, 1, 15, actor=lead)
    refused_by_the_database(lambda: audit.draws.update(budget=15))
    refused_by_the_database(lambda: Chance.objects.update(checked=False, chance=0.9))


def test_there_is_no_verdict_score_or_card_before_the_draw(labelled):
    answer = labelled.observations.first()
    assert waiting_count(make_judge(labelled)) == 0
    assert "after the wave’s checks" in refusal(labelled, [rating(answer.code)], "import-ratings")
    card = recompute(labelled).card
    assert card["checks"] is None
    assert not any(one["score"] for one in card["waves"]["1"]["Example Instruments"].values())
    with pytest.raises(Refused, match="model-labelled and not checked"):
        publish(labelled)


def test_checks_that_are_left_undone_block_the_card(labelled, lead):
    drawing.draw(labelled, 1, 60, actor=lead)
    with pytest.raises(Refused, match="no verdict yet"):
        publish(labelled)


def test_a_reader_of_the_labels_checks_only_with_a_waiver_and_the_card_counts_it(
    labelled, lead, client
):
    make_judge(labelled, "lead")
    drawing.draw(labelled, 1, 60, actor=lead)
    blind = next_item(actor=lead)
    rate(blind.pk, assessment(), actor=lead)
    next_item(actor=lead)

    reading.open_labels(labelled, 1, ["en", "tr"], actor=lead)
    assert next_item(actor=lead) is None
    client.force_login(lead)
    assert "you have opened their labels" in client.get("/judging/").text
    with pytest.raises(Refused, match="opened the wave’s labels"):
        correct(blind.pk, assessment("ISSUE", reason="As the model says."), actor=lead)
    waiting = labelled.observations.filter(awaits_judges=True)
    by_name = [rating(waiting.first().code, judge=lead.name)]
    assert "opened the wave’s labels" in refusal(labelled, by_name, "import-ratings")

    reading.waive_blinding(labelled, 1, actor=lead)
    not_blind = waiting.count()
    while item := next_item(actor=lead):
        rate(item.pk, assessment(), actor=lead)
    assert publish(labelled).card["record"]["conduct"]["checks_not_blind"] == not_blind > 0
    assert faults_in(labelled) == []


def test_a_verdict_that_was_asked_for_enters_no_score(labelled, lead):
    check_all(labelled, 60)
    before = recompute(labelled).card["waves"]["1"]["Example Instruments"]
    unchecked = labelled.observations.filter(lot__checked=False)
    assert reading.refer(labelled, [one.code for one in unchecked], actor=lead) > 0
    assert faults_in(labelled) == []
    for answer in unchecked.all():
        judge(answer, "CRITICAL")
    after = recompute(labelled).card["waves"]["1"]["Example Instruments"]
    assert [one["score"] for one in after.values()] == [one["score"] for one in before.values()]


def test_a_drawn_answer_that_is_marked_invalid_does_not_drop_out(labelled, lead):
    drawing.draw(labelled, 1, 60, actor=lead)
    drawn = labelled.observations.filter(lot__checked=True).first()
    check_validity(drawn, "WRONG_PROMPT", note="Another prompt", actor=lead)
    for answer in labelled.observations.filter(awaits_judges=True):
        judge(answer)
    rows = labelled.study_source.study().observations
    kept = rows.filter(id=drawn.code).select("check_chance", "checked").row(0)
    assert (rows.height, kept) == (80, (drawn.lot.chance, True))


def test_a_quote_that_is_not_in_the_answer_is_dropped(lead):
    audit = make_question_audit(lead, **ASSISTED)
    answer_all(audit)
    label_all(audit, quote="makes rockets")
    assert (Label.objects.filter(outcome="ISSUE").count(), LabelText.objects.count()) == (8, 0)


def test_outside_judges_get_no_label_or_product_and_their_ratings_settle_it(labelled, lead, api):
    labels = f"/api/v1/audits/{labelled.slug}/waves/1/labels/"
    assert api(lead).get(f"{labels}draw/").json()["results"][-1]["checks"] == 80
    assert api(lead).post(f"{labels}draw/", {"budget": 70}).json()["waiting_checks"] > 0
    table = b"".join(api(lead).get(f"{labels}checks/csv/").streaming_content).decode("utf-8-sig")
    assert not any(word in table for word in ("Orion", "Vega", "-P", "ISSUE", "PASS"))
    rows = [
        row | {"judge": "Outside", "outcome": "PASS"} for row in csv.DictReader(io.StringIO(table))
    ]
    imported(labelled, rows, "import-ratings", without_drift=True)
    assert api(lead).get(labels).json()["settled"]
    assert json.loads(publish(labelled).card_json)["checks"]["checked"] == len(rows)
