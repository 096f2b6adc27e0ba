"""An agency's monthly audit at its real size: 18,000 answers a wave, which a model labels."""

import csv
import io
import re
from datetime import timedelta
from html import unescape
from random import Random

import pytest
from django.utils import timezone

from geo1000.demo.importing import import_rows
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.results.recompute import recompute
from panels.audits.waves import close_wave, open_wave
from panels.fieldwork.questions.planned import planned_answers
from panels.judging.labels.drawing import draw
from panels.observations.imports.answers import AnswerImport
from panels.observations.imports.labels import LabelImport
from panels.observations.imports.ratings import RatingImport
from tests.factories import make_member
from tests.languages.reviewing import text_of
from tests.panels.judging.labels.helpers import ASSISTED
from tests.question_audits import make_question_draft

CLIENT, *RIVALS = "Example Bank", "Sample Savings", "Mock Credit"
*STEADY, FALLING = (f"Product {letter}" for letter in "ABCDE")
LANGUAGES = ["en", "tr", "de", "fr", "es", "it", "pl", "ar", "hi", "ja", "ko", "sw"]
QUESTIONS = ["fees", *(f"question-{number}" for number in range(2, 26))]
TRUTH = "The account has no monthly fee."
CLAIM, GLOSS = "Aylık ücreti 5 avrodur.", "Its monthly fee is 5 euros."
OLD_PAGE = "https://www.example.org/tr/eski-ucretler"
ACTION = "Take down the old Turkish price list."
WRONG, MISLABELLED, DROP = 0.12, 0.03, 0.10


def statement(entity, question):
    return TRUTH if (entity, question) == (CLIENT, "fees") else f"{entity} on {question}."


def designed(lead):
    audit = make_question_draft(
        lead,
        products=[*STEADY, FALLING],
        entities=[CLIENT, *RIVALS],
        languages=LANGUAGES,
        questions={key: f"What of {key} at {{entity}}?" for key in QUESTIONS},
        repeats=4,
        waves=3,
        **ASSISTED,
    )
    audit.entities.filter(name=CLIENT).update(domains=["example.org"], check_weight=10)
    for wave in audit.wave_set.all():
        wave.starts_on = timezone.localdate() - timedelta(days=30 * (4 - wave.number))
        wave.ends_on = wave.starts_on + timedelta(days=4)
        wave.save()
    for entity in audit.entities.all():
        for key in QUESTIONS:
            about = {"entity": entity, "questions": [key], "source": "Price list"}
            audit.referencefact_set.create(statement=statement(entity.name, key), **about)
    freeze(audit, actor=lead)
    return audit


def rows_of(planned, random):
    """An answer, its label, and the rating that it gets if it is drawn."""
    wave, product, (question, entity, language, *_), repeat = planned
    place = {"product": product.name, "entity": entity.name, "question": question.name}
    code = "-".join([str(wave), *place.values(), language.tag, str(repeat)])
    fact = statement(entity.name, question.name)
    if fact == TRUTH:
        wrong = suspected = planted = language.tag == "tr" and wave < 3 and repeat < 4
    else:
        wrong = random.random() < WRONG + DROP * ((wave, product.name) == (3, FALLING))
        suspected, planted = wrong != (random.random() < MISLABELLED), False
    said = CLAIM if planted else "So it is."
    link = f"{OLD_PAGE}?utm_source={repeat}" if planted else "https://news.example/banks"

    def outcome(fails):
        values = ("ISSUE", "FACT", fact) if fails else ("PASS", "", "")
        return dict(zip(("outcome", "error", "fact"), values, strict=True)) | {"observation": code}

    answer = {"id": code, **place, "language": language.tag, "repeat": repeat, "links": link}
    return (
        answer | {"answer": f"{said} {repeat}"},
        outcome(suspected) | {"quote": said, "gloss": GLOSS if planted else ""},
        outcome(wrong) | {"judge": "one", "drift": "MATCHED_LANGUAGE"},
    )


def run_wave(wave, lead):
    audit, random = wave.audit, Random(wave.number)
    open_wave(wave, actor=lead)
    rows = [rows_of(planned, random) for planned in planned_answers(audit, wave.number)]
    answers, labels, ratings = zip(*rows, strict=True)
    import_rows(AnswerImport, "answers", answers, actor=lead, slug=audit.slug)
    audit.drawsecrets.create(wave=wave.number, secret=f"{wave.number:064}")  # a seeded draw
    import_rows(LabelImport, "labels", labels, actor=lead, slug=audit.slug)
    close_wave(wave, actor=lead)
    draw(audit, wave.number, 1_500, actor=lead)
    drawn = set(audit.observations.filter(awaits_judges=True).values_list("code", flat=True))
    checks = [one for one in ratings if one["observation"] in drawn]
    import_rows(RatingImport, "checks", checks, actor=lead, slug=audit.slug)


def click(client, page, words):
    return client.get(unescape(re.search(rf'href="([^"]+)">(?:<bdi>)?{words}', page.text)[1]))


@pytest.mark.slow
def test_a_viewer_follows_a_wrong_claim_to_its_page_and_sees_it_gone(lead, client, api):
    audit = designed(lead)
    for wave in audit.wave_set.all():
        run_wave(wave, lead)
    card, root = recompute(audit).card, f"/api/v1/audits/{audit.slug}/"
    fact = audit.referencefact_set.get(statement=TRUTH)
    fix = {"key": fact.pk, "owner": "Web team", "action": ACTION}
    fix["fixed_on"] = timezone.localdate() - timedelta(days=40)
    assert api(lead).post(f"{root}fixes/", fix).status_code == 201

    client.force_login(make_member(audit, "viewer"))
    overview = client.get(audit.get_absolute_url())
    finding = click(client, overview, TRUTH)
    for shown in (CLAIM, GLOSS, TRUTH, "Gone", "Only in Turkish", "Web team"):
        assert shown in text_of(finding)
    assert "0 of 240 model-labelled, not checked" in text_of(finding)
    assert "15 of 240 model-labelled, not checked" in text_of(finding)
    page = click(client, finding, "example.org/tr/eski-ucretler")
    assert f'href="{OLD_PAGE}"' in page.text
    assert (f"Own site: {CLIENT}" in text_of(page), text_of(page).count(CLAIM)) == (True, 15)
    [cited] = api(lead).get(f"{root}findings/{fact.pk}/").json()["links"]
    assert (cited["link"], cited["labels"], cited["others"]) == (OLD_PAGE, 15, 0)

    changes = {name: one["change"] for name, one in card["waves"]["3"][CLIENT].items()}
    assert [name for name, change in changes.items() if change["established"]] == [FALLING]
    assert changes[FALLING]["low"] < -DROP < changes[FALLING]["high"] < 0
    assert f"{FALLING} fell by" in text_of(overview)
    trend = client.get(re.search(r'href="([^"]+trend\.csv[^"]*)"', overview.text)[1])
    rows = csv.DictReader(io.StringIO(trend.getvalue().decode("utf-8-sig")))
    assert {row["wave"] for row in rows if ACTION in str(row)} == {"3"}
    assert ACTION in text_of(overview).partition("The worst findings")[0]
