"""What is asked of any provider, and what comes back."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from panels.core.addresses import Target

# For one answer, where the provider takes a limit.
MOST_SEARCHES = 5


class Provider(StrEnum):
    OPENAI = "openai"
    ANTHROPIC = "anthropic"
    GEMINI = "gemini"
    PERPLEXITY = "perplexity"
    COMPATIBLE = "compatible"


OWN_ADDRESSES: dict[str, str] = {
    Provider.OPENAI: "https://api.openai.com/v1",
    Provider.ANTHROPIC: "https://api.anthropic.com",
    Provider.GEMINI: "https://generativelanguage.googleapis.com",
    Provider.PERPLEXITY: "https://api.perplexity.ai/v1",
}


class Usage(NamedTuple):
    """Output counts reasoning too. `cached_tokens` are among the input."""

    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0
    cached_tokens: int = 0


class Price(NamedTuple):
    """US dollars for a million tokens, and for one search or request."""

    input: float
    output: float
    search: float = 0
    cached: float | None = None
    request: float = 0

    def of(self, usage: Usage) -> float:
        cached = min(usage.cached_tokens, usage.input_tokens)
        tokens = (
            (usage.input_tokens - cached) * self.input
            + cached * (self.input if self.cached is None else self.cached)
            + usage.output_tokens * self.output
        )
        return tokens / 10**6 + usage.searches * self.search + self.request


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    target: Target
    key: str = field(default="", repr=False)
    max_tokens: int = 8192
    price: Price | None = None
    seconds: float = 300  # for a whole answer


@dataclass(frozen=True)
class Request:
    """`country` is an ISO code. Providers take it only as a setting of their web search."""

    wording: str
    country: str = ""
    web_search: bool = False
    instructions: str = ""
    schema: dict[str, Any] | None = None


class State(StrEnum):
    ANSWERED = "answered"
    REFUSED = "refused"
    CUT = "cut"


@dataclass(frozen=True)
class Reply:
    """One that was refused or cut may have no text. `reason` is the provider's code for either.

    `cost` is in US dollars, or None if no price is known. `raw` is the JSON as it came.
    """

    text: str
    links: tuple[str, ...] = ()
    model: str = ""
    state: State = State.ANSWERED
    reason: str = ""
    usage: Usage = field(default_factory=Usage)
    cost: float | None = None
    raw: str = ""
