"""Reading what providers say: their real replies, and the traps that their documents name."""

import json

import pytest

from panels.collecting.adapters import failures
from panels.collecting.adapters.interface import Price, Provider, Request, Usage
from tests.providers.shapes import Sent, answer

SEARCHING = Request("Who?", web_search=True)


@pytest.fixture
def replay(ask, provider_server, shared):
    """A file's name starts with its provider, and holds its status unless that is 200."""

    def replay(name):
        body = (shared / "data" / "provider-replies" / f"{name}.json").read_bytes()
        provider_server.play(Sent(body, 429 if "429" in name else 200))
        reply = ask(name.split("_")[0].replace("openrouter", "compatible"))
        assert reply.raw == body.decode()
        return reply

    return replay


def test_openais_search(replay):
    reply = replay("openai_web_search")

    assert reply.text == json.loads(reply.raw)["output"][1]["content"][0]["text"]
    assert reply.links == ("https://www.britannica.com/place/Mount-Columbia",)
    assert (reply.model, reply.state) == ("gpt-5.2-2025-12-11", "answered")
    assert reply.usage == Usage(8530, 98, 1)


def test_anthropics_search(replay):
    reply = replay("anthropic_web_search")

    blocks = json.loads(reply.raw)["content"]
    assert reply.text == "".join(block["text"] for block in blocks[3:])
    assert "Conditions:**\n- Temperature: 66°F with clear skies\n- " in reply.text
    assert set(reply.links) == {one["url"] for b in blocks for one in b.get("citations") or ()}
    assert 0 < len(reply.links) < len(blocks[2]["content"])
    assert (reply.model, reply.state) == ("claude-sonnet-4-20250514", "answered")
    assert reply.usage == Usage(8984, 520, 1)


def test_perplexitys_search(replay):
    reply = replay("perplexity_agent_web_search")

    found, message = json.loads(reply.raw)["output"]
    assert reply.text == message["content"][0]["text"]
    assert reply.links == tuple(one["url"] for one in found["results"] if one["id"] == 7)
    assert (reply.model, reply.state, reply.cost) == ("openai/gpt-6-luna", "answered", 0.00119)
    assert reply.usage == Usage(3007, 36, 1, 1780)


def test_openrouters_search(replay):
    reply = replay("openrouter_web_search")

    assert reply.text == reply.links[0] == "https://github.com/pydantic/pydantic-ai"
    assert (len(reply.links), reply.model, reply.state) == (5, "deepseek/deepseek-chat", "answered")
    assert (reply.usage, reply.cost) == (Usage(2315, 40, 1), 0.007637029)


def test_a_server_without_annotations_cites_by_the_links_in_its_text(ask, provider_server):
    fees, article = "https://example.org/fees", "https://example.org/wiki/Acme_(bank)"
    text = f"It is free ([Fees]({fees})). See [Acme]({article}), [this]({fees}) or example.com."
    choice = {"message": {"content": text}, "finish_reason": "stop"}
    provider_server.play(Sent(json.dumps({"choices": [choice]}).encode(), 200))

    reply = ask("compatible")

    assert (reply.links, reply.usage.searches) == ((fees, article), 0)


@pytest.mark.parametrize(
    ("name", "model", "state", "reason"),
    [
        ("anthropic_refusal", "claude-fable-5", "refused", "refusal"),
        ("gemini_prompt_block", "gemini-2.5-flash", "refused", "MODEL_ARMOR"),
        ("gemini_safety_block", "gemini-1.5-flash", "refused", "SAFETY"),
        ("gemini_max_tokens_empty", "gemini-2.5-pro", "cut", "MAX_TOKENS"),
    ],
)
def test_real_replies_without_text(replay, name, model, state, reason):
    reply = replay(name)

    assert (reply.text, reply.links) == ("", ())
    assert (reply.model, reply.state, reply.reason) == (model, state, reason)


@pytest.mark.parametrize(
    ("name", "end", "delay"),
    [
        ("gemini_429", failures.RateLimited, 34.4),
        ("openrouter_429", failures.RateLimited, None),
        ("openai_429_insufficient_quota", failures.NoCredit, None),
    ],
)
def test_real_errors(replay, name, end, delay):
    with pytest.raises(end) as raised:
        replay(name)

    assert getattr(raised.value, "delay", None) == delay


@pytest.mark.parametrize("provider", Provider)
@pytest.mark.parametrize("state", ["refused", "cut"])
def test_a_refusal_or_a_cut_is_an_answer(ask, provider_server, provider, state):
    provider_server.play(state)

    reply = ask(provider, price=Price(2, 10))

    assert (reply.text, reply.state, reply.cost) == ("It makes telescopes.", state, 0.00154)


def test_openais_other_refusals(ask, provider_server):
    message = {"type": "message", "content": [{"type": "refusal", "refusal": "I cannot."}]}
    flagged = {"error": {"code": "invalid_prompt", "message": "Your prompt was flagged."}}
    provider_server.play(Sent({"status": "completed", "output": [message]}), Sent(flagged, 400))

    replies = [ask("openai"), ask("openai")]

    assert [(one.text, one.state) for one in replies] == [("I cannot.", "refused"), ("", "refused")]


def test_geminis_redirects_become_domains_and_its_thoughts_are_left_out(ask, provider_server):
    body = answer("gemini", "gemini-3-pro", "Telescopes.")
    page = {"uri": "https://vertexaisearch.cloud.google.com/grounding/A", "title": "example.org"}
    found = {"groundingChunks": [{"web": page}], "webSearchQueries": ["one", "two"]}
    body["candidates"][0]["groundingMetadata"] = found
    body["candidates"][0]["content"]["parts"].insert(0, {"text": "Hm.", "thought": True})
    provider_server.play(Sent(body))

    reply = ask("gemini", SEARCHING)

    assert (reply.text, reply.links) == ("Telescopes.", ("https://example.org/",))
    assert reply.usage.searches == 2


def searched(result, stop_reason):
    body = answer("anthropic", "claude", "Let me look.") | {"stop_reason": stop_reason}
    body["content"].append({"type": "web_search_tool_result", "content": result, "caller": None})
    body["usage"] |= {"server_tool_use": {"web_search_requests": 1}}
    return body


def test_anthropics_paused_turn_is_continued(ask, provider_server):
    paused = searched([], "pause_turn")
    provider_server.play(Sent(paused))

    reply = ask("anthropic", SEARCHING)

    again = provider_server.received[1].body
    assert again["messages"][1] == {"role": "assistant", "content": paused["content"]}
    assert (again["max_tokens"], again["tools"][0]["max_uses"]) == (8192 - 150, 4)
    assert (reply.text, reply.usage) == ("Let me look.\n\nIt makes telescopes.", Usage(40, 300, 1))
    assert json.loads(reply.raw)[0] == paused


def test_a_turn_that_never_ends_is_given_up_with_its_cost(ask, provider_server):
    provider_server.script = lambda asked: Sent(searched([], "pause_turn"))

    with pytest.raises(failures.Unusable) as raised:
        ask("anthropic", SEARCHING, price=Price(0, 0, search=1))

    assert raised.value.cost == len(provider_server.received) == 4


@pytest.mark.parametrize(
    ("code", "end"),
    [("too_many_requests", failures.RateLimited), ("unavailable", failures.Transient)],
)
def test_an_answer_whose_search_failed_is_asked_again(ask, provider_server, code, end):
    bodies = [searched({"error_code": one}, "end_turn") for one in (code, "query_too_long")]
    provider_server.play(*map(Sent, bodies))

    with pytest.raises(end):
        ask("anthropic", SEARCHING)
    assert ask("anthropic", SEARCHING).state == "answered"


def test_a_server_that_counts_no_tokens_is_not_free(ask, provider_server):
    provider_server.play(Sent(answer("compatible", "m", "four" * 99) | {"usage": None}))

    assert ask("compatible", price=Price(0, 10**6)).cost == 100
