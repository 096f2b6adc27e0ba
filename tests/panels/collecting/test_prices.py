import pytest

from panels.collecting import prices
from panels.collecting.adapters.interface import Price, Request, Usage


@pytest.mark.parametrize(
    ("provider", "model", "address", "expected"),
    [
        ("openai", "gpt-5.2-2025-12-11", "", Price(1.75, 14, 0.01, 0.175)),
        ("anthropic", "claude-sonnet-4-20250514", "", Price(3, 15, 0.01, 0.3)),
        ("perplexity", "openai/gpt-5.2", "", Price(1.75, 14, 0.0025, 0.175)),
        ("openai", "orion-1", "", None),
        ("compatible", "gpt-5.2", "https://models.example.org/v1", None),
    ],
)
def test_listed_prices(provider, model, address, expected):
    assert prices.listed_price(provider, model, address) == expected


def test_every_search_has_a_fee():
    gemini = prices.listed_price("gemini", "models/gemini-2.5-pro")
    routed = prices.listed_price(
        "compatible", "deepseek/deepseek-chat", "https://openrouter.ai/api"
    )

    assert (gemini.search, routed.search) == (0.035, 0.02)


def test_cached_tokens_are_cheaper_and_searches_are_added():
    assert Price(2, 10, 0.5, cached=1).of(Usage(3 * 10**6, 10**6, 2, 10**6)) == 4 + 1 + 10 + 1


@pytest.mark.parametrize("web_search", [False, True])
def test_the_bound_covers_a_token_for_each_byte_and_the_longest_answer(web_search):
    price, request = Price(3, 15, 0.01), Request("ğ" * 5_000, web_search=web_search)
    worst = price.of(Usage(10_000, 8192, 5 * web_search))

    assert 0 < prices.estimate(price, request) < worst < prices.upper_bound(price, request, 8192)
