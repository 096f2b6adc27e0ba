"""CH07-F10 to F15, F24 and F27 to F30: which languages are measured, and what each weighs."""

import re

import pytest

from panels.method.vocabulary import Method
from tests.panels.method.figures.made_up import rows, scoring, study
from tests.reading import broken_rule, words_of
from tests.sentinels.alarming import seen

FRAME = {("DE", "de"): 96_000, ("ET", "am"): 4_000}
AMHARIC = {"country": "ET", "language": "am"}
GERMAN = scoring(95, 100)
UNEVEN = study(GERMAN + scoring(50, 100, **AMHARIC), FRAME)


def test_f10_a_country_taken_for_its_language(card_of):
    card = card_of(study(GERMAN, {("DE", "de"): 70_000, ("DE", "tr"): 30_000}))
    germany = card.countries["rows"]["DE"]
    assert (germany["cover"], germany["ladder"]) == (pytest.approx(0.7), "CS-3")
    assert card.languages["not_tested"] == ["tr"]
    assert "A partial score of 95 out of 100." in card.text


def test_f11_a_claim_about_all_languages(card_of):
    card = card_of(UNEVEN)
    assert "This card says nothing beyond the 2 languages in scope." in card.text
    assert not re.search("in (all languages|every language)", card.text, re.IGNORECASE)


def test_f12_a_low_resource_language_deleted(card_of, frozen, lead, send):
    card = card_of(study(GERMAN + scoring(1, 8, **AMHARIC), FRAME))
    assert card.languages["rows"]["am"]["status"] == "INSUFFICIENT"
    assert "1 of 8" in card.lines_about("Amharic")

    revision = send(lead, "GET languages/ar/").json()["revision"]
    assert broken_rule(send(lead, f"DELETE languages/ar/?revision={revision}")) == "CH07-N16"


def test_f13_an_oversampled_language_inflated_in_the_global_score(card_of):
    oversample = scoring(200, 400, panel="FAIRNESS", **AMHARIC)
    card = card_of(study(GERMAN + oversample, FRAME, method=Method.COMBINED))
    assert card.json["population_score"]["value"] == pytest.approx(0.96 * 0.95 + 0.04 * 0.5)


def test_f14_the_equal_language_score_taken_for_the_population_score(card_of):
    card = card_of(UNEVEN)
    assert card.lines_about("Population score").startswith("Population score 93.2")
    assert "Equal-language score, a diagnostic 72.5" in card.text
    assert "93 out of 100 overall" in card.text


def test_f15_the_population_score_taken_for_language_fairness(card_of):
    card = card_of(UNEVEN)
    assert "93 out of 100 overall, but 50 in Amharic." in card.text
    assert "Language floor 50.0" in card.text


def test_f24_a_multilingual_person_counted_twice(card_of, frozen, lead, send):
    in_amharic = [row | AMHARIC | {"id": f"again-{row['id']}", "wave": 2} for row in GERMAN]
    card = card_of(study(GERMAN + in_amharic, FRAME))
    assert card.json["population_basis"]["scored_people"] == 100
    assert card.languages["rows"]["am"]["score"] is None

    def name_for(language):
        slot = frozen.slots.filter(panel="POPULATION", language=language).earliest("number")
        return send(lead, f"PUT slots/{slot.number}/people/", people=[{"pseudonym": "bilingual"}])

    assert name_for("en").status_code == 200
    assert broken_rule(name_for("tr")) == "CH07-N21"


def test_f27_a_firm_score_from_too_few_answers(card_of):
    card = card_of(study(GERMAN + scoring(0, 29, **AMHARIC), FRAME))
    assert card.languages["rows"]["am"]["score"] is None
    assert (card.languages["compared"], card.languages["floor"]) == (["de"], None)
    assert "The evidence does not allow languages to be compared." in card.text
    assert "%" not in card.lines_about("Amharic")


def test_f28_the_language_panel_chosen_after_the_results(frozen, lead, send):
    seen(frozen, "PASS")
    adding = send(lead, "POST languages/", languages=["fr"], reason="It will score well.")
    revision = send(lead, "GET languages/ar/").json()["revision"]
    demoting = send(lead, "PATCH languages/ar/", support="LS-1", revision=revision)
    assert (broken_rule(adding), broken_rule(demoting)) == ("CH07-N16", "CH07-N16")


def test_f29_only_high_resource_languages_measured(card_of, draft, lead, client):
    client.force_login(lead)
    checklist = words_of(client.get(f"/audits/{draft.slug}/freeze/").text)
    assert "No low-resource language is in scope, and the card will say so. CH07-N17" in checklist

    frame = {("DE", "de"): 1_000, ("FR", "fr"): 1_000}
    card = card_of(study(GERMAN + rows(100, country="FR", language="fr"), frame))
    assert card.json["conformance"]["N17"] == "DISCLOSED"
    assert "low-resource" in card.text.partition("What was not tested")[2].partition("Limits")[0]


def test_f30_untested_languages_hidden(card_of):
    card = card_of(study(GERMAN, FRAME))
    assert card.languages["not_tested"] == ["am"]
    assert "1 Languages in scope but not tested Amharic" in card.text
    assert "Not tested" in card.lines_about("Amharic")
