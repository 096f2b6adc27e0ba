"""Each failure has one end, and is never an answer."""

import gzip
import json
import socket
import traceback

import pytest

from panels.collecting.adapters import failures
from panels.collecting.adapters.errors import error_of
from panels.collecting.adapters.interface import Price, Provider
from panels.core.addresses import Target
from tests.providers.fixtures import KEY
from tests.providers.shapes import Sent, answer

ENDS = {
    "rate_limit": failures.RateLimited,
    "no_credit": failures.NoCredit,
    "bad_key": failures.BadKey,
    "retired_model": failures.RetiredModel,
    "rejected": failures.Rejected,
    "redirect": failures.Rejected,
    "server_error": failures.Transient,
    "error_in_200": failures.Transient,
    "drop": failures.Transient,
    "malformed": failures.Unusable,
    "huge": failures.Unusable,
    "huge_compressed": failures.Unusable,
    "too_long": failures.Unusable,
}
MISSHAPEN = [
    b"",
    b"null",
    b"[]",
    b"{}",
    b"[" * 100_000,
    b"<html>",
    b'{"choices": [], "content": 1}',
]


@pytest.mark.parametrize("provider", Provider)
@pytest.mark.parametrize(("scene", "end"), ENDS.items())
def test_each_failure_ends_after_one_request(ask, provider_server, provider, scene, end):
    provider_server.play(scene)

    with pytest.raises(end) as raised:
        ask(provider)

    assert len(provider_server.received) == 1
    assert KEY not in "".join(traceback.format_exception(raised.value))
    assert getattr(raised.value, "delay", 0.05) == 0.05


@pytest.mark.parametrize("provider", Provider)
def test_json_of_another_shape_is_unusable(ask, provider_server, provider):
    for body in MISSHAPEN:
        provider_server.play(Sent(body))
        with pytest.raises(failures.Unusable):
            ask(provider)


@pytest.mark.parametrize("provider", Provider)
def test_a_silent_server_is_given_up_and_may_have_billed(ask, provider_server, provider):
    provider_server.play("hang")

    with pytest.raises(failures.Transient, match="in time") as raised:
        ask(provider, seconds=0.05)

    assert raised.value.maybe_billed


def test_a_closed_port_has_billed_nothing(ask):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        target = Target(False, "127.0.0.1", closed.getsockname()[1], "/", ["127.0.0.1"])
        with pytest.raises(failures.Transient, match="no connection") as raised:
            ask("compatible", target=target)

    assert not raised.value.maybe_billed


def test_an_answer_without_text_is_unusable_but_was_paid_for(ask, provider_server):
    provider_server.text = lambda asked: " \n"

    with pytest.raises(failures.Unusable, match="no text") as raised:
        ask("compatible", price=Price(1, 2))

    assert raised.value.cost == pytest.approx((20 + 2 * 150) / 10**6)


@pytest.mark.parametrize("provider", Provider)
def test_text_comes_back_storable_and_without_the_key(ask, provider_server, provider):
    links = ["https://example.org/\0", "javascript:alert(1)", *["https://example.org/a"] * 2]
    body = json.dumps(answer(provider, "m\0", f"a\0b\ud83d \U0001f52d {KEY}", links)).encode()
    provider_server.play(Sent(gzip.compress(body), 200, [("Content-Encoding", "gzip")]))

    reply = ask(provider)

    assert (reply.text, reply.model) == ("a�b� \U0001f52d [hidden]", "m�")
    assert reply.links == ("https://example.org/�", "https://example.org/a")
    assert reply.raw == body.decode().replace(KEY, "[hidden]")


def test_a_masked_key_is_hidden_too(ask, provider_server):
    provider_server.play(Sent({"error": f"Wrong key: {KEY[:8]}....{KEY[-4:]}. See the docs."}, 401))

    with pytest.raises(failures.BadKey) as raised:
        ask("openai")

    assert raised.value.detail == "HTTP 401: Wrong key: [hidden] See the docs."


def test_a_word_that_stands_in_for_a_key_stays_in_the_answer(ask):
    assert ask("compatible", key="telescopes").text == "It makes telescopes."


@pytest.mark.parametrize(
    ("headers", "delay"),
    [
        ({"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"retry-after": "9" * 400}, 3600),
        ({"retry-after": "nan"}, None),
    ],
)
def test_a_delay_is_read_within_bounds(headers, delay):
    assert error_of(429, "", headers).delay == delay


FILTER = {"error": {"code": "content_filter", "message": "The prompt was filtered."}}
NO_BLOCKS = [
    Sent({"error": {"message": "The content_filter service timed out."}}, 503),
    Sent(FILTER, 401),
    Sent({"error": {"code": "content_filter_error", "message": "Nothing was filtered."}}),
    Sent({"error": {"code": 502, "message": "No reply from content_filter."}}),
    Sent({"choices": [{"finish_reason": "error"}], "content_filter": {"filtered": False}}),
    Sent(b"<html>Our proxy's content filtering policy forbids this site.</html>", 403),
]


def test_a_fault_that_names_a_filter_is_no_refusal(ask, provider_server):
    provider_server.play(Sent(FILTER, 400), Sent(FILTER), *NO_BLOCKS)
    assert [ask("compatible").state for _ in range(2)] == ["refused"] * 2
    for _ in NO_BLOCKS:
        with pytest.raises(failures.Failure):
            ask("compatible")
