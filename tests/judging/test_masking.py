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
        ("https://example.org/?utm_source=orion.ai", "https://example.org/?utm_source=[AI]"),
        ("Built on vega 4 pro, or Vega", "Built on [AI], or [AI]"),
        ("An AI pro with 4 centurions in Las Vegas", "An AI pro with 4 centurions in Las Vegas"),
    ],
)
def test_the_product_and_its_model_are_masked_however_written(text, masked):
    assert masker("Orion AI", "Vega-4 Pro", ["Example Instruments"])(text) == masked


def test_a_name_in_camel_case_is_found_when_written_apart():
    assert masker("StarChat", "", ["Example"])("Star Chat saw a star") == "[AI] saw a star"


@pytest.mark.parametrize(
    ("product", "entity", "text", "masked"),
    [
        ("Orion AI", "Orion Optics", "Orion AI on Orion Optics", "[AI] on Orion Optics"),
        ("Example Vega", "Example", "Example made Vega", "Example made [AI]"),
        ("Orion", "Orion", "Orion says", "Orion says"),
        ("Orion", "Orionis", "Orion on Orionis", "[AI] on Orionis"),
    ],
)
def test_the_entitys_name_is_never_masked(product, entity, text, masked):
    assert masker(product, "", [entity])(text) == masked


@pytest.mark.parametrize("label", ["Auto", "not shown", "5", "?", "(", "telescopes unknown"])
def test_a_label_that_names_no_model_leaves_the_answer_alone(label):
    text = "It is not an auto maker: it has 5 telescopes (or more?)."
    assert masker("Orion AI", label, ["Example"])(text) == text
