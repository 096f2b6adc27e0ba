"""The Responses API, which OpenAI and Perplexity both speak."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct, field
from openai import AsyncOpenAI

from panels.collecting.adapters.base import Adapter, Count, Dollars, read
from panels.collecting.adapters.failures import Transient
from panels.collecting.adapters.interface import Reply, Request, State, Usage
from panels.collecting.adapters.transport import NO_ADDRESS, NO_KEY


class Source(Struct):
    url: str = ""
    id: int | str = ""


class Part(Struct):
    type: str
    text: str = ""
    refusal: str = ""
    annotations: list[Source] = []


class Action(Struct):
    type: str = "search"


class Item(Struct):
    type: str
    status: str = ""
    phase: str = ""
    content: list[Part] = []
    action: Action = field(default_factory=Action)
    results: list[Source] = []


class Details(Struct):
    reason: str = ""
    cached_tokens: Count = 0
    total_cost: Dollars | None = None


class Counts(Struct):
    input_tokens: Count = 0
    output_tokens: Count = 0
    input_tokens_details: Details = field(default_factory=Details)
    cost: Details | Dollars | None = None


class Response(Struct):
    status: str
    output: list[Item] = []
    model: str = ""
    incomplete_details: Details = field(default_factory=Details)
    usage: Counts = field(default_factory=Counts)

    @property
    def messages(self) -> list[Item]:
        """Commentary is what a model says on the way to its answer."""
        return [one for one in self.output if one.type == "message" and one.phase != "commentary"]


class Responses(Adapter):
    def params(self, request: Request) -> Mapping[str, object]:
        raise NotImplementedError

    def links(self, response: Response, text: str) -> list[str]:
        parts = (part for message in response.messages for part in message.content)
        return [source.url for part in parts for source in part.annotations]

    @cached_property
    def sdk(self) -> AsyncOpenAI:
        network = self.transport.for_sdk()
        return AsyncOpenAI(api_key=NO_KEY, base_url=NO_ADDRESS, max_retries=0, http_client=network)

    async def ask(self, request: Request) -> Reply:
        raw = await self.sdk.post("/responses", body=self.params(request), cast_to=str)
        response = read(raw, Response)
        searches = [one for one in response.output if _is_search(one)]
        done = sum(search.status != "failed" for search in searches)
        counts = response.usage
        cached = counts.input_tokens_details.cached_tokens
        usage = Usage(counts.input_tokens, counts.output_tokens, done, cached)
        if response.status not in ("completed", "incomplete"):
            raise Transient(detail=response.status, usage=usage)
        if searches and not done:
            raise Transient(Transient.NO_SEARCH, usage=usage)
        text = "\n\n".join(
            "".join(part.text or part.refusal for part in message.content)
            for message in response.messages
        )
        links = tuple(self.links(response, text))
        cost = counts.cost.total_cost if isinstance(counts.cost, Details) else counts.cost
        return Reply(text, links, response.model, *_state(response), usage, cost, raw)


def _is_search(item: Item) -> bool:
    """Opening a page that was found costs no fee."""
    return item.type in ("web_search_call", "search_results") and item.action.type == "search"


def _state(response: Response) -> tuple[State, str]:
    if any(part.type == "refusal" for message in response.messages for part in message.content):
        return State.REFUSED, "refusal"
    if response.status == "incomplete":
        reason = response.incomplete_details.reason
        return State.REFUSED if reason == "content_filter" else State.CUT, reason
    return State.ANSWERED, ""
