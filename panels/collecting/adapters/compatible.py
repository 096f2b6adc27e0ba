"""Any server of chat completions: Ollama, vLLM, llama.cpp, OpenRouter.

These have no SDK of their own. The request has OpenAI's type, and spares the cost of its client.
"""

import re
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct, field

from panels.collecting.adapters.base import SCHEMA_NAME, Adapter, Count, Dollars, read
from panels.collecting.adapters.errors import error_of
from panels.collecting.adapters.failures import Unusable
from panels.collecting.adapters.interface import Reply, Request, State, Usage

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletionMessageParam
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

STATES = {"length": State.CUT, "content_filter": State.REFUSED}
UNFINISHED = ("tool_calls", "function_call", "abort")
# Most servers send no annotations, and cite in the text alone.
MARKDOWN_LINK = re.compile(r"\]\((https?://(?:[^()\s]|\([^()\s]*\))+)\)")


class Citation(Struct):
    url: str = ""


class Annotation(Struct):
    url_citation: Citation = field(default_factory=Citation)


class Part(Struct):
    type: str = ""
    text: str = ""


class Message(Struct):
    content: str | list[Part] = ""
    refusal: str = ""
    annotations: list[Annotation] = []


class Choice(Struct):
    message: Message = field(default_factory=Message)
    finish_reason: str = ""
    error: object = None


class Details(Struct):
    cached_tokens: Count = 0
    web_search_requests: Count = 0


class Counts(Struct):
    prompt_tokens: Count = 0
    completion_tokens: Count = 0
    prompt_tokens_details: Details = field(default_factory=Details)
    # OpenRouter's own.
    server_tool_use_details: Details = field(default_factory=Details)
    cost: Dollars | dict[str, object] | None = None


class Completion(Struct):
    choices: list[Choice]
    model: str = ""
    usage: Counts = field(default_factory=Counts)


class Compatible(Adapter):
    async def ask(self, request: Request) -> Reply:
        body = msgspec.json.encode(self._params(request))
        return _reply(await self.transport.post("/chat/completions", body))

    def _params(self, request: Request) -> "CompletionCreateParamsNonStreaming":
        messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": request.wording}]
        if request.instructions:
            messages.insert(0, {"role": "system", "content": request.instructions})
        params: CompletionCreateParamsNonStreaming = {
            "model": self.endpoint.model,
            "messages": messages,
            "max_tokens": self.endpoint.max_tokens,  # Not all of them know its newer name.
        }
        if request.web_search:
            params["web_search_options"] = {}
            if request.country:
                params["web_search_options"]["user_location"] = {
                    "type": "approximate",
                    "approximate": {"country": request.country},
                }
        if request.schema:
            params["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": SCHEMA_NAME, "schema": request.schema, "strict": True},
            }
        return params


def _reply(raw: str) -> Reply:
    completion = read(raw, Completion)
    if not completion.choices:
        raise Unusable(maybe_billed=True)
    choice, counts = completion.choices[0], completion.usage
    if choice.error or choice.finish_reason == "error":
        raise error_of(200, raw)
    message = choice.message
    links = tuple(one.url_citation.url for one in message.annotations if one.url_citation.url)
    searches = counts.server_tool_use_details.web_search_requests or int(bool(links))
    cached = counts.prompt_tokens_details.cached_tokens
    usage = Usage(counts.prompt_tokens, counts.completion_tokens, searches, cached)
    if choice.finish_reason in UNFINISHED:
        raise Unusable(detail=choice.finish_reason, usage=usage)
    text = message.content
    if not isinstance(text, str):
        text = "".join(part.text for part in text if part.type == "text")
    state = State.REFUSED if message.refusal else STATES.get(choice.finish_reason, State.ANSWERED)
    reason = "refusal" if message.refusal else choice.finish_reason
    return Reply(
        text or message.refusal,
        links or tuple(dict.fromkeys(MARKDOWN_LINK.findall(text))),
        completion.model,
        state,
        "" if state == State.ANSWERED else reason,
        usage,
        counts.cost if isinstance(counts.cost, float) else None,
        raw,
    )


ADAPTER = Compatible
