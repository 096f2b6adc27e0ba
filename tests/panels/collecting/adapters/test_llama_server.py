import json

import pytest

from panels.collecting.adapters.client import ask_once
from panels.collecting.adapters.failures import Unusable
from panels.collecting.adapters.interface import Endpoint, Provider, Request
from panels.core.addresses import resolve
from tests.providers.llama import MODEL

SCHEMA = {
    "type": "object",
    "properties": {"is_right": {"type": "boolean"}},
    "required": ["is_right"],
    "additionalProperties": False,
}


def test_a_real_server_answers_is_cut_and_keeps_to_a_schema(llama_server):
    target = resolve(llama_server, ["127.0.0.1"])
    endpoint = Endpoint(Provider.COMPATIBLE, MODEL, target, max_tokens=32)

    answer = ask_once(endpoint, Request("What is the capital of France?"))
    story = ask_once(endpoint, Request("Write a long story about a telescope."))
    verdict = ask_once(
        endpoint, Request("Paris is in France.", instructions="Judge.", schema=SCHEMA)
    )

    assert ("Paris" in answer.text, answer.model) == (True, MODEL)
    assert (story.state, story.usage.output_tokens) == ("cut", 32)
    assert json.loads(verdict.text).keys() == {"is_right"}
    with pytest.raises(Unusable, match="too long"):
        ask_once(endpoint, Request("word " * 9_000))
