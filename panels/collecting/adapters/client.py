"""Asking any provider. What comes back is safe to store, and holds no key."""

import asyncio
import re
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from importlib import import_module
from typing import TypeVar

from panels.collecting.adapters.base import Adapter
from panels.collecting.adapters.failures import Blocked, Failure, Transient, Unusable
from panels.collecting.adapters.interface import Endpoint, Reply, Request, State, Usage
from panels.collecting.prices import likely_input, likely_tokens
from panels.tables.faults import N_
from panels.tables.limits import CELL_CHARACTERS

Result = TypeVar("Result")

LONGEST_LABEL, LONGEST_DETAIL, LONGEST_LINK, MOST_LINKS = 100, 300, 1_999, 100
# Local servers take any word for a key, and an answer may well hold that word.
SHORTEST_SECRET = 16
HIDDEN = "[hidden]"
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Client:
    """Any number of tasks may ask at once."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        # An SDK takes up to a second to import, so only the one that is needed is.
        module = import_module(f"panels.collecting.adapters.{endpoint.provider}")
        self.adapter: Adapter = module.ADAPTER(endpoint)

    async def ask(self, request: Request) -> Reply:
        """One fresh request, never repeated here. Raises a `Failure`."""
        try:
            return self._checked(await self._reply_to(request), request)
        except Failure as failure:
            failure.detail = self._without_echoes(failure.detail)[:LONGEST_DETAIL]
            if failure.usage and self.endpoint.price:
                failure.cost = failure.cost or self.endpoint.price.of(failure.usage)
            raise failure from None

    async def _reply_to(self, request: Request) -> Reply:
        try:
            async with asyncio.timeout(self.endpoint.seconds):
                return await self.adapter.ask(request)
        except TimeoutError:
            raise Transient(N_("No reply came in time."), maybe_billed=True) from None
        except Blocked as block:
            return Reply("", state=State.REFUSED, reason="blocked", raw=block.raw)

    def _checked(self, reply: Reply, request: Request) -> Reply:
        usage = reply.usage
        if reply.text and not usage.output_tokens:  # Some servers count none.
            usage = Usage(likely_input(request), likely_tokens(reply.text), usage.searches)
        price = self.endpoint.price
        cost = price.of(usage) if price and reply.cost is None else reply.cost
        if fault := _fault_of(reply):
            failure = Unusable(fault, detail=reply.reason, usage=usage)
            failure.cost = cost or 0
            raise failure
        links = (self._clean(link) for link in reply.links if len(link) <= LONGEST_LINK)
        on_the_web = dict.fromkeys(link for link in links if re.match(r"(?i)https?://\w", link))
        return replace(
            reply,
            text=self._clean(reply.text),
            links=tuple(on_the_web)[:MOST_LINKS],
            model=self._clean(reply.model)[:LONGEST_LABEL],
            reason=self._clean(reply.reason)[:LONGEST_LABEL],
            cost=cost,
            raw=self._clean(reply.raw),
        )

    def _clean(self, text: str) -> str:
        if len(key := self.endpoint.key) >= SHORTEST_SECRET:
            text = text.replace(key, HIDDEN).replace(key.replace("/", r"\/"), HIDDEN)
        return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)

    def _without_echoes(self, detail: str) -> str:
        """Providers quote a key that they refuse: whole, or its two ends around a mask."""
        key = self.endpoint.key
        marks = (key[:8], key[-4:], "***") if len(key) >= SHORTEST_SECRET else (key or "***",)
        words = self._clean(detail).split(maxsplit=LONGEST_DETAIL)[:LONGEST_DETAIL]
        return " ".join(HIDDEN if any(mark in word for mark in marks) else word for word in words)


def _fault_of(reply: Reply) -> str:
    if len(reply.text) > CELL_CHARACTERS:
        return N_("The answer is longer than can be stored.")
    if reply.state == State.ANSWERED and not reply.text.strip():
        return N_("The reply holds no text.")
    return ""


@asynccontextmanager
async def connect(endpoint: Endpoint) -> AsyncIterator[Client]:
    client = Client(endpoint)
    async with aclosing(client.adapter.transport):
        yield client


def ask_once(endpoint: Endpoint, request: Request) -> Reply:
    async def ask() -> Reply:
        async with connect(endpoint) as client:
            return await client.ask(request)

    return wait_for(ask())


def wait_for(work: Coroutine[None, None, Result]) -> Result:
    """In a thread of its own, since the caller's may have an event loop already."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()
