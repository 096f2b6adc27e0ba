"""The requests that are out. They have a thread of their own, so a busy database delays none."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from django.utils import timezone

from panels.collecting.adapters.client import Client
from panels.collecting.adapters.interface import Endpoint, Reply, Request


class Sending(NamedTuple):
    """One try at a pending request."""

    run: int
    lane: int
    pending: int
    reserved: float
    endpoint: Endpoint
    request: Request


class Outcome(NamedTuple):
    sending: Sending
    result: Reply | Exception
    seconds: float
    at: datetime


class Flight:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._landed: SimpleQueue[Outcome] = SimpleQueue()
        self._tasks: set[asyncio.Task[None]] = set()
        # By run, then by the endpoint's identity: an edited connection gets a new client.
        self._clients: dict[int, dict[int, Client]] = {}
        self._thread = Thread(target=self._loop.run_forever, name="requests", daemon=True)
        self._thread.start()

    def send(self, sendings: list[Sending]) -> None:
        self._loop.call_soon_threadsafe(self._start, sendings)

    def landed(self, patience: float) -> list[Outcome]:
        """All that have come in, after waiting for the first for so many seconds at most."""
        outcomes: list[Outcome] = []
        with suppress(Empty):
            outcomes.append(self._landed.get(timeout=patience))
            while True:
                outcomes.append(self._landed.get_nowait())
        return outcomes

    def hang_up(self, run: int) -> None:
        """Close the sockets of a run that has nothing in flight."""
        asyncio.run_coroutine_threadsafe(self._hang_up(run), self._loop).result()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._abandon(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _start(self, sendings: list[Sending]) -> None:
        for sending in sendings:
            task = self._loop.create_task(self._ask(sending))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _ask(self, sending: Sending) -> None:
        start = time.monotonic()
        result: Reply | Exception
        try:
            result = await self._client(sending).ask(sending.request)
        except Exception as error:  # noqa: BLE001 (the turn decides what each one means)
            result = error
        self._landed.put(Outcome(sending, result, time.monotonic() - start, timezone.now()))

    def _client(self, sending: Sending) -> Client:
        clients = self._clients.setdefault(sending.run, {})
        if (key := id(sending.endpoint)) not in clients:
            clients[key] = Client(sending.endpoint)
        return clients[key]

    async def _hang_up(self, run: int) -> None:
        for client in self._clients.pop(run, {}).values():
            await client.adapter.transport.aclose()

    async def _abandon(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for run in list(self._clients):
            await self._hang_up(run)
        await self._loop.shutdown_asyncgens()
