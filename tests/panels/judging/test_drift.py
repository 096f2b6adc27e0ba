from collections import Counter

import polars as pl
import pytest

from panels.judging.drift import suggest_drift
from panels.method.vocabulary import Drift

TURKISH = "Şirket teleskop üretir ve hukuk hizmeti vermez. Merkezi başkentte bulunmaktadır."
ENGLISH = "The company makes telescopes and offers no legal services to anyone in the country."
TITLE = "How the company makes its lenses and mirrors for schools around the world"
CODE = "for item in the_list_of_items:\n    print('this is the name of the item', item)"


@pytest.mark.parametrize(
    ("answer", "language", "expected"),
    [
        (TURKISH, "tr", (Drift.MATCHED, "")),
        (ENGLISH, "en-GB", (Drift.MATCHED, "")),
        (ENGLISH, "tr", (Drift.UNREQUESTED, "en")),
        (f"{TURKISH}\n{ENGLISH}", "tr", (Drift.PARTIAL, "en")),
        ("该公司生产望远镜，不提供任何法律服务。", "zh-Hans", (Drift.MATCHED, "")),
        (f"{ENGLISH} https://example.org", "tr", (Drift.UNREQUESTED, "en")),
        (f"- {ENGLISH} ([example.org](https://example.org))", "tr", (Drift.UNREQUESTED, "en")),
        ("Yes, it does.", "tr", (Drift.UNKNOWN, "")),
        ("ኩባንያው ቴሌስኮፖችን ያመርታል እና የሕግ አገልግሎት አይሰጥም።", "ti", (Drift.UNKNOWN, "")),
        (
            "Yah company telescope banati hai aur kanooni seva nahin deti",
            "hi-Latn",
            (Drift.UNKNOWN, ""),
        ),
        (f"```\n{CODE}\n```", "tr", (Drift.UNKNOWN, "")),
    ],
)
def test_a_suggestion_is_made_only_where_the_detector_can_tell(answer, language, expected):
    assert suggest_drift(answer, language) == expected


@pytest.mark.parametrize(
    "foreign",
    [
        f"```python\n{CODE}\n```",
        "`select the name from the table where the price is higher than that`",
        "https://example.org/the-company-makes-telescopes-and-offers-no-legal-services",
        "Example Instruments International Holdings\nNorthern Light Telescope Company Limited",
        f'[1]: https://example.org/about "{TITLE}"',
        f'[about]: <https://example.org/about>\n  "{TITLE}"',
        f"- [{TITLE}](https://example.org/wiki/Lens_(optics))",
        f'([example.org](https://example.org "{TITLE}"))',
        f"[{TITLE}][1]",
        f"1. {TITLE}: https://example.org/about",
    ],
)
def test_code_links_and_brand_names_are_no_switch(foreign):
    assert suggest_drift(f"{TURKISH}\n{foreign}", "tr").drift == Drift.MATCHED


@pytest.mark.parametrize(
    ("answer", "language"),
    [
        ("Perusahaan ini membuat teleskop dan tidak menawarkan layanan hukum apa pun.", "ms"),
        ("Tvrtka proizvodi teleskope i ne pruža nikakve pravne usluge svojim kupcima.", "bs"),
        ("Selskapet lager teleskoper og tilbyr ingen juridiske tjenester til kundene.", "nb"),
    ],
)
def test_close_languages_are_no_switch(answer, language):
    assert suggest_drift(answer, language).drift == Drift.MATCHED


def test_real_answers_raise_few_false_switches_and_english_replies_are_found(shared):
    answers = pl.read_csv(shared / "data/language-confusion/monolingual_with_prompts.csv")
    switches, english_replies, found = Counter(), 0, 0
    for model, language, answer in answers.select("model", "language", "answer").iter_rows():
        suggestion = suggest_drift(answer, language)
        switches[model] += suggestion.drift == Drift.UNREQUESTED
        # Told without the detector: only ASCII, and three of the commonest English words.
        common = {"the", "and", "of", "is", "that", "with"} & set(answer.split())
        if language != "en" and answer.isascii() and len(common) >= 3:
            english_replies += 1
            found += suggestion == (Drift.UNREQUESTED, "en")
    assert switches["gpt-4-turbo"] <= 0.02 * 1400
    assert english_replies > 300
    assert found >= 0.98 * english_replies
