import html
import json
import re
from dataclasses import replace

import pytest
from babel import Locale
from django.template import Engine
from hypothesis import given

from geo1000.cards import standalone
from geo1000.cards.charts import language_chart
from geo1000.cards.standalone import standalone_page
from panels.method.card import compute_card
from panels.method.study import Header
from panels.method.study_format import read_study
from panels.method.vocabulary import FrameSource
from tests.geo1000.cards.made_up import lines_about, page_of, text_of
from tests.panels.method.figures.made_up import awkward_studies, language, rows, scoring, study
from tests.paths import STUDIES

FRAME = {("DE", "de"): 9000, ("ET", "am"): 1000}
AMHARIC = {"country": "ET", "language": "am"}


@pytest.mark.parametrize("folder", sorted(STUDIES.iterdir()), ids=lambda folder: folder.name)
def test_a_page_is_small_whole_and_needs_nothing_else(folder, monkeypatch):
    def strict_engine(**options):
        return Engine(**options, string_if_invalid="[missing]")

    given = read_study(folder)
    given = replace(given, record={"design_version": 1, "cycle_waves": 4})
    monkeypatch.setattr(standalone, "Engine", strict_engine)
    page = page_of(given)
    assert "[missing]" not in page
    assert len(page.encode()) < 250_000
    assert not re.search(r"<script| style=| src=|https?:", page)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))


def test_the_worked_example_shows_the_standards_fields():
    text = text_of(page_of(read_study(STUDIES / "five-languages")))
    for field in [
        "90 out of 100 overall, but 58 in Amharic.",
        "Population score 90.3 88.3 to 92.0",
        "Equal-language score, a diagnostic 79.6",
        "Language floor 58.0",
        "Language gap established 37.0",
        "Languages in scope 5",
        "Languages observed 100% 5 of 5",
        "PROMPT_EQUIVALENCE_FAILURE",
        "REFERENCE_LANGUAGE_GAP",
        "Sentinel cycle, in waves Not recorded",
        "Language panel version Not recorded",
        "Synthetic data: not a real audit",
    ]:
        assert field in text


def test_the_three_country_coverages_stand_together():
    text = text_of(page_of(read_study(STUDIES / "sentinel-first-wave")))
    assert re.search(
        r"countries observed 31\.7% \d+ of \d+ People living in those countries 97\.0% .{9,40} "
        r"Countries with an estimate [\d.]+% \d+ of \d+",
        text,
    )


@pytest.mark.parametrize("name", ["Amharic", "Ethiopia"])
def test_under_the_threshold_there_are_counts_and_no_score(name):
    page = page_of(study(scoring(380, 400) + scoring(3, 8, **AMHARIC), FRAME))
    about = lines_about(name, page)
    assert re.search(r"\b8\b", about)
    assert not re.search(r"%|\d\.\d", about)
    assert not re.search(r"\b(37\.5|62\.5)\b", text_of(page))


def test_a_withheld_score_leaves_only_its_range():
    page = page_of(study(scoring(77, 100) + rows(100, "UNKNOWN")))
    assert "38.5 to 88.5" in lines_about("German", page)
    assert "%" not in lines_about("German ", page).replace("100% of", "")
    assert "77.0" not in text_of(page)


def test_the_map_shows_the_evidence_and_never_the_score():
    pages = [page_of(study(scoring(passes, 150))) for passes in (3, 150)]
    maps = [re.search(r'<svg class="world-map".*?</svg>', page, re.DOTALL)[0] for page in pages]
    assert maps[0] == maps[1]
    assert "<title>Germany: Provisional estimate</title>" in maps[0]


def test_a_failed_gate_names_who_must_mend_it():
    given = study(scoring(90, 100), languages={"de": language(reference="FAILED")})
    text = text_of(page_of(given))
    assert "German Failed Reference parity For Example Instruments to fix" in text
    assert "no shortfall is put down to the product" in text


def test_an_unreviewed_frame_is_labelled():
    assert "Unreviewed CLDR frame" in page_of(study([], frame_source=FrameSource.CLDR))
    assert "Unreviewed CLDR frame" not in page_of(study([]))


def test_a_study_without_countries_says_so_and_has_no_map():
    given = study(scoring(90, 100, country="ZZ") + rows(1, "CRITICAL", "ZZ"), {("ZZ", "de"): 1000})
    page = page_of(replace(given, countries={}))
    assert "Countries were not measured." in page
    assert '<svg class="world-map"' not in page


def test_a_long_list_is_folded_only_on_the_screen(browser):
    given = study(scoring(90, 100))
    card = json.loads(json.dumps(compute_card(given)))
    assert "Show all" not in standalone_page(card)
    card["countries"]["outside_native_reach"] = [
        code for code in Locale("en").territories if code.isalpha()
    ]
    with browser.new_page() as page:
        page.set_content(standalone_page(card))
        page.get_by_text("What was not tested").click()
        names = page.locator(".folded")

        def is_whole():
            return names.evaluate("list => list.scrollHeight === list.clientHeight")

        assert not is_whole()
        assert "Zimbabwe" in names.aria_snapshot()
        page.emulate_media(media="print")
        assert is_whole()
        page.emulate_media(media="screen")
        page.get_by_label("Show all").check()
        assert is_whole()


def test_markup_in_a_study_stays_text():
    hostile = '"></title></style><img src=x onerror=alert(1)>{{ 7|add:7 }}%(x)s'
    given = replace(
        study(scoring(90, 100), languages={"am": language(prompt="FAILED", reference="FAILED")}),
        header=Header(*[hostile] * 5),
        record={
            "design_version": 2,
            "conduct": {
                "frozen_on": "2027-01-01",
                "amendments": [{"version": 2, "on": "2027-01-02", "reason": hostile}],
                "model_labels": [{"wave": 1, "label": hostile, "observations": 3}],
            },
        },
    )
    page = page_of(given)
    assert "<img" not in page
    assert hostile in html.unescape(page)


@given(awkward_studies())
def test_every_mark_of_the_chart_lies_on_its_axis(given):
    for plot in language_chart(compute_card(given))["plots"]:
        places = [place for _dot, ends, _wider in plot.lines for place in ends.values()]
        places += [plot.reference_place or "0%", *(place for place, _ in plot.axis.ticks)]
        assert all(0 <= float(place.removesuffix("%")) <= 100 for place in places)
