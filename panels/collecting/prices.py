"""What a request costs, in US dollars. Nothing here needs Django, or fetches anything."""

import json
from datetime import UTC, datetime

from panels.collecting.adapters.interface import MOST_SEARCHES, Price, Provider, Request, Usage

FREE = Price(0, 0)
# For one search, where neither the list nor the lead names a fee. The last is OpenRouter's.
SEARCH_FEES: dict[str, float] = {
    Provider.OPENAI: 0.01,
    Provider.ANTHROPIC: 0.01,
    Provider.GEMINI: 0.035,
    Provider.PERPLEXITY: 0.0025,
    Provider.COMPATIBLE: 0.02,
}
# An answer with some reasoning, and what one search gives the model to read.
LIKELY_OUTPUT, LIKELY_FOUND = 800, 9_000
# What is read again after each further search counts again.
MOST_FOUND = 30_000
FRAMING = 200  # A provider wraps the text in tokens of its own.


def listed_price(provider: str, model: str, address: str = "") -> Price | None:
    """From the list that `genai-prices` ships. A compatible server is known by its address."""
    from genai_prices.data_snapshot import get_snapshot
    from genai_prices.types import TieredPrices

    seller: str | None = {"gemini": "google", "compatible": None}.get(provider, provider)
    if provider == Provider.PERPLEXITY and "/" in model:
        seller, model = model.split("/", 1)  # It passes other vendors' prices on.
    try:
        _, found = get_snapshot().find_provider_model(
            model.removeprefix("models/"), None, seller, None if seller else address
        )
    except LookupError:
        return None
    prices = found.get_prices(datetime.now(UTC))

    def dollars(name: str) -> float | None:
        value = getattr(prices, name)
        return (
            None
            if value is None
            else float(value.base if isinstance(value, TieredPrices) else value)
        )

    listed_fee = None if provider == Provider.PERPLEXITY else dollars("web_searches_kcount")
    return Price(
        dollars("input_mtok") or 0,
        dollars("output_mtok") or 0,
        listed_fee / 1000 if listed_fee else SEARCH_FEES[provider],
        dollars("cache_read_mtok"),
        (dollars("requests_kcount") or 0) / 1000,
    )


def estimate(price: Price, request: Request) -> float:
    """What such a request is likely to cost."""
    searches = int(request.web_search)
    return price.of(Usage(likely_input(request) + searches * LIKELY_FOUND, LIKELY_OUTPUT, searches))


def upper_bound(price: Price, request: Request, max_tokens: int) -> float:
    return price.of(Usage(most_input(request), max_tokens, MOST_SEARCHES * request.web_search))


def most_input(request: Request) -> int:
    """No token is shorter than a byte. With web search, the provider decides how much is read."""
    found = MOST_SEARCHES * request.web_search * MOST_FOUND
    return len(_sent(request).encode()) + FRAMING + found


def likely_input(request: Request) -> int:
    return likely_tokens(_sent(request))


def likely_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // 4 + 1


def _sent(request: Request) -> str:
    schema = json.dumps(request.schema) if request.schema else ""
    return request.instructions + request.wording + schema
