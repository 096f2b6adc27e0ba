import subprocess
import sys
from urllib.parse import quote

import pytest

from panels.judging.masking import masker


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("I am Orion AI.", "I am [AI]."),
        ("ORION-AI, orion and OrionAI", "[AI], [AI] and [AI]"),
        ("Orion'a göre, ORİON", "[AI]'a göre, [AI]"),
        ("Orionin mukaan", "[AI]in mukaan"),
        ("我是Orion助手", "我是[AI]助手"),
        ("أنا وOrion", "أنا و[AI]"),
        ("https://example.org/?from=orion.ai", "https://example.org/?from=[AI]"),
        ("Ｏｒｉｏｎ ＡＩ， 𝐎𝐫𝐢𝐨𝐧 or Ori\u200bon", "[AI]， [AI] or [AI]"),
        ("Según Orión y Orio\u0301n, sí", "Según [AI] y [AI], sí"),
        ("See askorion.com, or www.myvegaapp.io/faq", "See [AI].com, or www.[AI].io/faq"),
        ("@tryorion #askvega help@getorion.ai", "@[AI] #[AI] help@[AI].ai"),
        ("AskOrion and VegaBot", "Ask[AI] and [AI]Bot"),
        ("https://example.org/?q=Orion%20AI%20says", "https://example.org/?q=[AI]%20says"),
        ("Built on vega 4 pro, or Vega", "Built on [AI], or [AI]"),
        ("An AI pro with 4 centurions in Las Vegas", "An AI pro with 4 centurions in Las Vegas"),
    ],
)
def test_the_product_and_its_model_are_masked_however_written(text, masked):
    assert masker(["Orion AI"], ["Vega-4 Pro"], ["Example Instruments"])(text) == masked


def test_a_name_in_camel_case_is_found_when_written_apart():
    assert masker(["StarChat"], [""], ["Example"])("Star Chat saw a star") == "[AI] saw a star"


@pytest.mark.parametrize(
    ("product", "entity", "text", "masked"),
    [
        ("Orion AI", "Orion Optics", "Orion AI on Orion Optics", "[AI] on Orion Optics"),
        ("Example Vega", "Example", "Example made Vega", "Example made [AI]"),
        ("Orion", "Orion Optics", "myorionoptics.com", "myorionoptics.com"),
        ("Orion", "Orion Optics", "orion-optics.com/askorion", "orion-optics.com/[AI]"),
        ("Orion", "Orion", "Orion says", "Orion says"),
        ("Orion", "Orionis", "Orion on Orionis", "[AI] on Orionis"),
    ],
)
def test_the_entitys_name_is_never_masked(product, entity, text, masked):
    assert masker([product], [""], [entity])(text) == masked


@pytest.mark.parametrize("label", ["Auto", "not shown", "5", "?", "(", "telescopes unknown"])
def test_a_label_that_names_no_model_leaves_the_answer_alone(label):
    text = "It is not an auto maker: it has 5 telescopes (or more?)."
    assert masker(["Orion AI"], [label], ["Example"])(text) == text


@pytest.mark.parametrize("listed", ["أوريون", "اوريون", "أُورِيُون"])
@pytest.mark.parametrize("written", ["أوريون", "اوريون", "أُورِيُونُ", "اوريــون", quote("أوريون")])
def test_an_arabic_name_is_masked_with_or_without_its_marks(listed, written):
    mask = masker(["Orion AI"], [""], ["Example"], [listed])
    assert mask(f"أَنَا {written} هُنَا") == "أَنَا [AI] هُنَا"


@pytest.mark.parametrize(
    "text",
    [
        "Acme makes lenses. \ue200cite\ue202turn1search2\ue202turn1news0\ue201",
        "Acme makes lenses. citeturn1search2turn1news0",
        "Acme makes lenses. \ue200cite\ue202turn1search2",
        "\ue203Acme makes lenses.\ue204 :contentReference[oaicite:12]{index=12}",
        '\ue200entity\ue202["company","Acme","optics firm"]\ue201 makes lenses.',
        "Acme makes lenses【4:0†source】.",
        "[cite_start]Acme makes lenses [cite: 1, 2].",
        "[span_0](start_span)Acme makes lenses[span_0](end_span).",
        "Acme makes lenses[citation:3][web:1][^2^].",
        'Acme makes lenses.<grok:render type="render_inline_citation">'
        '<argument name="citation_id">5</argument></grok:render>',
    ],
)
def test_a_products_own_marks_are_removed_and_the_words_stay(text):
    assert masker(["Orion AI"], [""], ["Acme"])(text) == "Acme makes lenses."


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("(https://a.example/?utm_source=maker.example).", "(https://a.example/)."),
        ("https://a.example/?utm_source=maker&utm_medium=x&id=2", "https://a.example/?id=2"),
        ("https://a.example/?id=2&referrer=maker.example#top", "https://a.example/?id=2#top"),
        ("https://vertexaisearch.cloud.google.com/grounding-api-redirect/AbC-1=", "[AI]"),
    ],
)
def test_a_link_does_not_say_who_sent_the_reader(link, shown):
    assert masker(["Orion AI"], [""], ["Acme"])(link) == shown


def test_ordinary_brackets_and_spellings_stay():
    text = "Ｆｕｌｌ width, 50%25, café [1], 【注意】, Saturn5b2 and its identity[0]."
    assert masker(["Orion AI"], [""], ["Acme"])(text) == text


def test_no_label_or_answer_holds_the_process():
    # A process of its own, because nothing interrupts a regular expression's backtracking.
    script = r"""
from panels.judging.masking import masker
mask = masker(["Orion AI"], ["v1" + " !" * 45 + " x"], ["Acme"])
for piece in ["!", "\ue200", "【†", "a.", "orion ", "\u0301\u0316", "turn1a", '"entity["a","']:
    mask("v1" + piece * (100_000 // len(piece)))
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=45)
