"""Anthropic's Messages API."""

import json
from functools import cached_property
from itertools import groupby
from typing import Any

from anthropic import APIConnectionError, AsyncAnthropic
from anthropic.types import MessageParam, WebSearchTool20250305Param
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from msgspec import Struct, field

from panels.collecting.adapters.base import Adapter, Count, read
from panels.collecting.adapters.failures import Blocked, Failure, RateLimited, Transient, Unusable
from panels.collecting.adapters.interface import MOST_SEARCHES, Reply, Request, State, Usage
from panels.collecting.adapters.transport import NO_ADDRESS, NO_KEY
from panels.tables.faults import N_

MOST_TURNS = 4
STATES = {
    "end_turn": State.ANSWERED,
    "stop_sequence": State.ANSWERED,
    "refusal": State.REFUSED,
    "max_tokens": State.CUT,
    "model_context_window_exceeded": State.CUT,
}


class Citation(Struct):
    url: str = ""


class Block(Struct):
    type: str
    text: str = ""
    citations: list[Citation] = []
    content: Any = None


class Tools(Struct):
    web_search_requests: Count = 0


class Counts(Struct):
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_creation_input_tokens: Count = 0
    cache_read_input_tokens: Count = 0
    server_tool_use: Tools = field(default_factory=Tools)


class Message(Struct):
    content: list[Block]
    stop_reason: str
    model: str = ""
    usage: Counts = field(default_factory=Counts)


class Anthropic(Adapter):
    def headers(self) -> dict[str, str]:
        return {"x-api-key": self.endpoint.key, "anthropic-version": "2023-06-01"}

    @cached_property
    def sdk(self) -> AsyncAnthropic:
        return AsyncAnthropic(
            api_key=NO_KEY,
            base_url=NO_ADDRESS,
            max_retries=0,
            http_client=self.transport.for_sdk(),
            open_telemetry=False,
        )

    async def ask(self, request: Request) -> Reply:
        """A long search pauses its turn, which goes on when it is sent back as it came."""
        raws: list[str] = []
        turns: list[Message] = []
        try:
            while not turns or _goes_on(turns, self.endpoint.max_tokens):
                raws.append(await self._post(self._params(request, raws, _usage(turns))))
                turns.append(read(raws[-1], Message))
            return _reply(turns, raws[0] if len(raws) == 1 else f"[{','.join(raws)}]")
        except Failure as failure:
            failure.usage = _usage(turns) if turns else None
            raise

    async def _post(self, params: MessageCreateParamsNonStreaming) -> str:
        try:
            return await self.sdk.post("/v1/messages", body=params, cast_to=str)
        except UnicodeError:  # A paused turn with half of a surrogate pair cannot be sent back.
            raise Unusable from None
        except APIConnectionError as error:
            if isinstance(error.__cause__, Failure | Blocked):
                raise error.__cause__ from None
            raise

    def _params(
        self, request: Request, paused: list[str], used: Usage
    ) -> MessageCreateParamsNonStreaming:
        messages: list[MessageParam] = [{"role": "user", "content": request.wording}]
        if paused:
            so_far = [block for raw in paused for block in json.loads(raw)["content"]]
            messages.append({"role": "assistant", "content": so_far})
        params: MessageCreateParamsNonStreaming = {
            "model": self.endpoint.model,
            "messages": messages,
            "max_tokens": self.endpoint.max_tokens - used.output_tokens,
        }
        if request.instructions:
            params["system"] = request.instructions
        if request.web_search:
            search: WebSearchTool20250305Param = {
                "type": "web_search_20250305",
                "name": "web_search",
                "max_uses": max(MOST_SEARCHES - used.searches, 1),
            }
            if request.country:
                search["user_location"] = {"type": "approximate", "country": request.country}
            params["tools"] = [search]
        if request.schema:
            params["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
        return params


def _goes_on(turns: list[Message], max_tokens: int) -> bool:
    has_room = len(turns) < MOST_TURNS and _usage(turns).output_tokens < max_tokens
    return turns[-1].stop_reason == "pause_turn" and has_room


def _usage(turns: list[Message]) -> Usage:
    counts = [turn.usage for turn in turns]
    cached = sum(one.cache_read_input_tokens for one in counts)
    return Usage(
        sum(one.input_tokens + one.cache_creation_input_tokens for one in counts) + cached,
        sum(one.output_tokens for one in counts),
        sum(one.server_tool_use.web_search_requests for one in counts),
        cached,
    )


def _reply(turns: list[Message], raw: str) -> Reply:
    reason = turns[-1].stop_reason
    if reason not in STATES:
        raise Unusable(N_("The model did not finish its answer."), detail=reason)
    blocks = [block for turn in turns for block in turn.content]
    _require_search(blocks)
    # A citation splits a sentence into blocks, while a search comes between paragraphs.
    runs = groupby(blocks, lambda block: block.type == "text")
    text = "\n\n".join("".join(block.text for block in run) for is_text, run in runs if is_text)
    links = tuple(citation.url for block in blocks for citation in block.citations)
    state = STATES[reason]
    reason = "" if state == State.ANSWERED else reason
    return Reply(text, links, turns[-1].model, state, reason, _usage(turns), raw=raw)


def _require_search(blocks: list[Block]) -> None:
    """A search's error comes with a 200. One such as a bad query is the model's own doing."""
    results = [block.content for block in blocks if block.type == "web_search_tool_result"]
    if all(isinstance(result, dict) for result in results):
        codes = [result.get("error_code") for result in results]
        if "too_many_requests" in codes:
            raise RateLimited(detail="web search")
        if "unavailable" in codes:
            raise Transient(Transient.NO_SEARCH)


ADAPTER = Anthropic
