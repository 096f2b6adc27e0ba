"""Perplexity's Agent API. It takes OpenAI's client, and the request has Perplexity's own type."""

import re
from typing import TYPE_CHECKING

from panels.collecting.adapters.base import SCHEMA_NAME
from panels.collecting.adapters.interface import Request
from panels.collecting.adapters.responses import Response, Responses

if TYPE_CHECKING:
    from perplexity.types.response_create_params import (
        ResponseCreateParamsNonStreaming,
        ToolWebSearchTool,
    )

# Such as [7], [web:7] or [2, 7].
MARKS = re.compile(r"\[((?:web:)?\d{1,4}(?:, ?(?:web:)?\d{1,4}){0,20})\]")


class Perplexity(Responses):
    def params(self, request: Request) -> "ResponseCreateParamsNonStreaming":
        params: ResponseCreateParamsNonStreaming = {
            "model": self.endpoint.model,  # Never a preset, whose model may change.
            "input": request.wording,
            "max_output_tokens": self.endpoint.max_tokens,
            "store": False,
        }
        if request.instructions:
            params["instructions"] = request.instructions
        if request.web_search:
            search: ToolWebSearchTool = {"type": "web_search"}
            if request.country:
                search["user_location"] = {"country": request.country}
            params["tools"] = [search]
        if request.schema:
            params["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": SCHEMA_NAME, "schema": request.schema, "strict": True},
            }
        return params

    def links(self, response: Response, text: str) -> list[str]:
        """The reply lists all that was found, and the text marks what it cites."""
        found = {str(one.id): one.url for item in response.output for one in item.results}
        marked = re.findall(r"\d+", " ".join(MARKS.findall(text)))
        cited = [found[number] for number in marked if number in found]
        return [*cited, *super().links(response, text)]


ADAPTER = Perplexity
