"""The three kinds of completer: a Python callable, an HTTP endpoint and a query log."""

import heapq
import json
import time
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from pkgutil import resolve_name
from typing import Any

import httpx

from completion_eval.completions.cases import nfc
from panels.tables.faults import BadInput, Fault

LARGEST_REPLY = 1_000_000


class CompleterFailed(Exception):
    """Asking again would not help."""


class Unavailable(CompleterFailed):
    """Asking again may help, after `wait` seconds if the completer said so."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


@dataclass(frozen=True)
class Completer:
    name: str
    complete: Callable[[str, int], Any]
    logprobs: Callable[[str], Any] | None = None
    seen: Callable[[str], bool] | None = None
    local: bool = True


def from_callable(name: str) -> Completer:
    """`module:function`, where the function may carry a `logprobs` function as an attribute."""
    try:
        complete = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        remedy = f"Name a function as module:function, on Python's path ({error})."
        raise BadInput(Fault("--python", remedy, value=name)) from error
    if not callable(complete):
        raise BadInput(Fault("--python", "Name a function of (prefix, k).", value=name))
    return Completer(name, complete, logprobs=getattr(complete, "logprobs", None))


def from_url(address: str, client: httpx.Client, timeout: float) -> Completer:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in {"http", "https"} or not url.host:
        raise BadInput(Fault("--url", "Give an address that starts with http:// or https://."))

    def complete(prefix: str, k: int) -> Any:
        deadline = time.monotonic() + timeout
        try:
            with client.stream(
                "POST", url, json={"prefix": prefix, "k": k}, timeout=timeout
            ) as reply:
                _check_status(reply)
                return json.loads(_body(reply, deadline))["candidates"]
        except httpx.RequestError as error:
            raise Unavailable(f"{type(error).__name__}: {error}") from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise CompleterFailed('The reply is not JSON with a list of "candidates".') from error

    # The name is written to every row, so it leaves out the parts that may hold a secret.
    return Completer(str(url.copy_with(userinfo=b"", query=None)), complete, local=False)


def _check_status(reply: httpx.Response) -> None:
    reason = f"The endpoint answered with status {reply.status_code}."
    if reply.is_server_error or reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        wait = reply.headers.get("Retry-After", "")
        raise Unavailable(reason, float(wait) if wait.isdecimal() else 0)
    if not reply.is_success:
        raise CompleterFailed(reason)


def _body(reply: httpx.Response, deadline: float) -> bytearray:
    """httpx times each read, so a reply that trickles in needs a deadline of its own."""
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > LARGEST_REPLY:
            raise CompleterFailed(f"The reply is over {LARGEST_REPLY:,} bytes.")
        if time.monotonic() > deadline:
            raise Unavailable("The reply took too long.")
    return body


def most_popular(name: str, counts: Mapping[str, float]) -> Completer:
    """Suggests the log's most frequent queries that start with the prefix; ties alphabetically."""
    queries = sorted(counts)

    def complete(prefix: str, k: int) -> list[str]:
        prefix = nfc(prefix)
        start = bisect_left(queries, prefix)
        end = bisect_left(queries, True, lo=start, key=lambda query: not query.startswith(prefix))
        return heapq.nlargest(k, queries[start:end], key=counts.__getitem__)

    return Completer(f"most popular in {name}", complete, seen=counts.__contains__)
