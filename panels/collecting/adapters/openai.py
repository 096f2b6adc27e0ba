"""OpenAI's Responses API."""

import re
from typing import TYPE_CHECKING

from panels.collecting.adapters.base import SCHEMA_NAME
from panels.collecting.adapters.interface import MOST_SEARCHES, Request
from panels.collecting.adapters.responses import Response, Responses

if TYPE_CHECKING:
    from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
    from openai.types.responses.web_search_tool_param import UserLocation

# OpenAI adds it to each link. It would tell a judge the product, and count one page as two.
MARK = r"utm_source=(?:openai|chatgpt\.com)"
TRACKING = re.compile(rf"(?<=[?&]){MARK}&|[?&]{MARK}(?=#|$)")


class OpenAI(Responses):
    def params(self, request: Request) -> "ResponseCreateParamsNonStreaming":
        params: ResponseCreateParamsNonStreaming = {
            "model": self.endpoint.model,
            "input": request.wording,
            "max_output_tokens": self.endpoint.max_tokens,
            "store": False,
        }
        if request.instructions:
            params["instructions"] = request.instructions
        if request.web_search:
            # With no location at all, the asker would be in the United States.
            location: UserLocation = {"type": "approximate"}
            if request.country:
                location["country"] = request.country
            params["tools"] = [{"type": "web_search", "user_location": location}]
            params["max_tool_calls"] = MOST_SEARCHES
        if schema := request.schema:
            params["text"] = {
                "format": {
                    "type": "json_schema",
                    "name": SCHEMA_NAME,
                    "schema": schema,
                    "strict": True,
                }
            }
        return params

    def links(self, response: Response, text: str) -> list[str]:
        return [TRACKING.sub("", link) for link in super().links(response, text)]


ADAPTER = OpenAI
