"""What leaves the machine."""

import asyncio
import ssl
import subprocess
import sys

import pytest
import trustme

from panels.collecting.adapters import transport
from panels.collecting.adapters.client import connect, wait_for
from panels.collecting.adapters.failures import Rejected
from panels.collecting.adapters.interface import Endpoint, Provider, Request
from panels.core.addresses import Target, resolve
from tests.paths import ROOT
from tests.providers.fixtures import KEY
from tests.providers.server import ProviderServer

SCHEMA = {"type": "object", "properties": {"is_right": {"type": "boolean"}}}
NAMED = {"name": "reply", "schema": SCHEMA, "strict": True}
USER = {"role": "user", "content": "Who?"}
IN_TURKEY = {"type": "approximate", "country": "TR"}
RESPONSES = {"model": "orion-1", "input": "Who?", "max_output_tokens": 8192, "store": False}
MESSAGES = {"model": "orion-1", "messages": [USER], "max_tokens": 8192}
LIMIT = {"maxOutputTokens": 8192}
# The path, a plain request, what a search adds, and what instructions and a schema add.
REQUESTS = {
    "openai": (
        "/v1/responses",
        RESPONSES,
        {"tools": [{"type": "web_search", "user_location": IN_TURKEY}], "max_tool_calls": 5},
        {"instructions": "Judge.", "text": {"format": {"type": "json_schema", **NAMED}}},
    ),
    "perplexity": (
        "/perplexity/v1/responses",
        RESPONSES,
        {"tools": [{"type": "web_search", "user_location": {"country": "TR"}}]},
        {
            "instructions": "Judge.",
            "response_format": {"type": "json_schema", "json_schema": NAMED},
        },
    ),
    "anthropic": (
        "/v1/messages",
        MESSAGES,
        {
            "tools": [
                {"type": "web_search_20250305", "name": "web_search"}
                | {"max_uses": 5, "user_location": IN_TURKEY}
            ]
        },
        {
            "system": "Judge.",
            "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
        },
    ),
    "gemini": (
        "/v1beta/models/orion-1:generateContent",
        {"contents": [{"parts": [{"text": "Who?"}], "role": "user"}], "generationConfig": LIMIT},
        {"tools": [{"googleSearch": {}}]},
        {
            "systemInstruction": {"parts": [{"text": "Judge."}], "role": "user"},
            "generationConfig": LIMIT
            | {"responseMimeType": "application/json", "responseJsonSchema": SCHEMA},
        },
    ),
    "compatible": (
        "/v1/chat/completions",
        MESSAGES,
        {
            "web_search_options": {
                "user_location": {"type": "approximate", "approximate": {"country": "TR"}}
            }
        },
        {
            "messages": [{"role": "system", "content": "Judge."}, USER],
            "response_format": {"type": "json_schema", "json_schema": NAMED},
        },
    ),
}


@pytest.mark.parametrize("provider", Provider)
def test_only_what_the_design_says_is_sent(ask, provider_server, provider):
    path, plain, searching, judging = REQUESTS[provider]

    ask(provider, Request("Who?", "TR"))
    ask(provider, Request("Who?", "TR", web_search=True))
    ask(provider, Request("Who?", instructions="Judge.", schema=SCHEMA))

    bodies = [one.body for one in provider_server.received]
    assert bodies == [plain, plain | searching, plain | judging]
    assert {(one.path, one.key) for one in provider_server.received} == {(path, KEY)}


def test_openai_is_not_left_to_assume_the_united_states(ask, provider_server):
    ask("openai", Request("Who?", web_search=True))

    assert provider_server.received[0].body["tools"][0]["user_location"] == {"type": "approximate"}


@pytest.mark.parametrize("provider", Provider)
def test_nothing_is_taken_from_the_environment(ask, provider_server, provider, monkeypatch):
    with ProviderServer() as elsewhere:
        for name in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI", "GOOGLE_GEMINI", "PERPLEXITY"):
            for setting in ("API_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
                monkeypatch.setenv(f"{name}_{setting}", "ambient")
            monkeypatch.setenv(f"{name}_CUSTOM_HEADERS", "X-Team: ambient")
            monkeypatch.setenv(f"{name}_BASE_URL", elsewhere.url)
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")

        ask(provider)

    (asked,) = provider_server.received
    assert (asked.path, asked.key, elsewhere.received) == (REQUESTS[provider][0], KEY, [])
    assert "ambient" not in str(asked)


def test_a_request_goes_to_the_checked_address_with_the_names_certificate(ask, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("models.test").configure_cert(context)
    trusting = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    monkeypatch.setattr(transport, "_tls", lambda secure: trusting)

    with ProviderServer(tls=context) as server:
        ask("compatible", target=Target(True, "models.test", server.port, "/", ["127.0.0.1"]))
        with pytest.raises(Rejected, match="certificate"):
            ask("compatible", target=Target(True, "other.test", server.port, "/", ["127.0.0.1"]))

    assert [one.headers["host"] for one in server.received] == [f"models.test:{server.port}"]


@pytest.mark.parametrize("provider", Provider)
def test_one_client_gives_each_task_its_own_answer(provider_server, provider):
    provider_server.text = lambda asked: f"About {asked.wording}"
    target = resolve(provider_server.address_for(provider), ["127.0.0.1"])

    async def ask_all():
        async with connect(Endpoint(provider, "orion-1", target, KEY)) as client:
            return await asyncio.gather(*(client.ask(Request(str(n))) for n in range(12)))

    assert [reply.text for reply in wait_for(ask_all())] == [f"About {n}" for n in range(12)]


def test_a_compatible_server_needs_neither_django_nor_an_sdk():
    code = "import sys, panels.collecting.adapters.client, panels.collecting.adapters.compatible"
    command = [sys.executable, "-c", f"{code}; print(*sys.modules)"]
    loaded = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout

    assert not {"django", "openai", "anthropic", "google", "genai_prices"} & set(loaded.split())
