"""Gemini's `generateContent`."""

import re
from functools import cached_property

import httpx2
from google.genai import Client, types
from google.genai.client import DebugConfig
from msgspec import Struct, field

from panels.collecting.adapters.base import Adapter, Count, read
from panels.collecting.adapters.failures import Unusable
from panels.collecting.adapters.interface import Reply, Request, State, Usage
from panels.collecting.adapters.transport import NO_ADDRESS, NO_KEY
from panels.tables.faults import N_

BLOCKS = (
    *("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"),
    *("ESCALATION", "MODEL_ARMOR"),
)
STATES = {
    "STOP": State.ANSWERED,
    "MAX_TOKENS": State.CUT,
    "CONTINUATION": State.CUT,
    **dict.fromkeys(BLOCKS, State.REFUSED),
}
REDIRECT = "https://vertexaisearch.cloud.google.com/"


class Part(Struct):
    text: str = ""
    thought: bool = False


class Content(Struct):
    parts: list[Part] = []


class Page(Struct):
    uri: str = ""
    title: str = ""


class Chunk(Struct):
    web: Page = field(default_factory=Page)


class Grounding(Struct, rename="camel"):
    grounding_chunks: list[Chunk] = []
    web_search_queries: list[str] = []


class Candidate(Struct, rename="camel"):
    content: Content = field(default_factory=Content)
    finish_reason: str = ""
    grounding_metadata: Grounding = field(default_factory=Grounding)


class Feedback(Struct, rename="camel"):
    block_reason: str = ""


class Counts(Struct, rename="camel"):
    prompt_token_count: Count = 0
    cached_content_token_count: Count = 0
    candidates_token_count: Count = 0
    thoughts_token_count: Count = 0


class Response(Struct, rename="camel"):
    candidates: list[Candidate] = []
    prompt_feedback: Feedback = field(default_factory=Feedback)
    model_version: str = ""
    usage_metadata: Counts = field(default_factory=Counts)


class Gemini(Adapter):
    def headers(self) -> dict[str, str]:
        return {"x-goog-api-key": self.endpoint.key}

    @cached_property
    def sdk(self) -> Client:
        options = types.HttpOptions(
            base_url=NO_ADDRESS,
            api_version="v1beta",
            retry_options=types.HttpRetryOptions(attempts=1),
            httpx_async_client=self.transport.for_sdk(),
            # It is never used, but the SDK would build one from the environment.
            httpx_client=httpx2.Client(transport=httpx2.BaseTransport(), trust_env=False),
        )
        live = DebugConfig(client_mode=None)
        return Client(vertexai=False, api_key=NO_KEY, http_options=options, debug_config=live)

    async def ask(self, request: Request) -> Reply:
        """Gemini takes no country."""
        config = types.GenerateContentConfig(
            max_output_tokens=self.endpoint.max_tokens,
            system_instruction=request.instructions or None,
            tools=[types.Tool(google_search=types.GoogleSearch())] if request.web_search else None,
            response_mime_type="application/json" if request.schema else None,
            response_json_schema=request.schema,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            should_return_http_response=True,
        )
        response = await self.sdk.aio.models.generate_content(
            model=self.endpoint.model, contents=request.wording, config=config
        )
        assert response.sdk_http_response
        return _reply(response.sdk_http_response.body or "")


def _reply(raw: str) -> Reply:
    response = read(raw, Response)
    model, counts = response.model_version, response.usage_metadata
    candidate = next(iter(response.candidates), Candidate())
    grounding = candidate.grounding_metadata
    searches = sum(map(bool, grounding.web_search_queries))
    usage = Usage(
        counts.prompt_token_count,
        counts.candidates_token_count + counts.thoughts_token_count,
        min(searches, 1) if model.startswith("gemini-2") else searches,  # one fee for all of them
        counts.cached_content_token_count,
    )
    if blocked := response.prompt_feedback.block_reason:
        return Reply("", (), model, State.REFUSED, blocked, usage, raw=raw)
    reason = candidate.finish_reason
    if reason not in STATES:
        raise Unusable(N_("The model did not finish its answer."), detail=reason, usage=usage)
    text = "".join(part.text for part in candidate.content.parts if not part.thought)
    links = tuple(_link(chunk.web) for chunk in grounding.grounding_chunks)
    state = STATES[reason]
    return Reply(text, links, model, state, "" if reason == "STOP" else reason, usage, raw=raw)


def _link(page: Page) -> str:
    """Google's redirect hides the source and expires. Its title is the source's domain."""
    if page.uri.startswith(REDIRECT) and re.fullmatch(r"[\w-]+(\.[\w-]+)+", page.title):
        return f"https://{page.title}/"
    return page.uri


ADAPTER = Gemini
