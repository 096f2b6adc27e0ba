"""The server. It runs in a thread, and keeps up with hundreds of requests at once."""

import asyncio
import json
import re
import socket
from collections import deque
from contextlib import suppress
from threading import Thread
from typing import NamedTuple

from tests.providers import shapes
from tests.providers.shapes import Sent

PATHS = {"/messages": "anthropic", "/responses": "openai", ":generateContent": "gemini"}


class Asked(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def provider(self):
        """Perplexity's path is OpenAI's, so it is told by its address: see `address_for`."""
        if self.path.startswith("/perplexity"):
            return "perplexity"
        return next((name for end, name in PATHS.items() if self.path.endswith(end)), "compatible")

    @property
    def model(self):
        return self.body.get("model") or re.split("[/:]", self.path)[-2]

    @property
    def key(self):
        given = self.headers.get("x-api-key") or self.headers.get("x-goog-api-key")
        return given or self.headers.get("authorization", "").removeprefix("Bearer ")

    @property
    def wording(self):
        if "contents" in self.body:
            return self.body["contents"][0]["parts"][0]["text"]
        asked = (one["content"] for one in self.body.get("messages", ()) if one["role"] == "user")
        return self.body.get("input") or next(asked)


class ProviderServer:
    """Each request plays the next scene, or else the one that `script(asked)` names, or an answer.

    A scene is a `Sent`, a failure of `shapes.failure`, "refused", "cut", "too_long", "drop" or
    "hang". An answer's text is `text(asked)`.
    """

    def __init__(self, delay=0.0, port=0, tls=None):
        self.delay, self.retry_after, self.tls = delay, 0.05, tls
        self.text = lambda asked: "It makes telescopes."
        self.script = lambda asked: None
        self.links, self.served_model = (), None
        self.scenes, self.received = deque(), []
        self.at_once = self.peak = 0
        self.socket = socket.create_server(("127.0.0.1", port), backlog=1024)
        self.port = self.socket.getsockname()[1]
        self.url = self.address_for("compatible")

    def address_for(self, provider):
        path = {"gemini": "", "perplexity": "/perplexity/v1"}.get(provider, "/v1")
        return f"http://127.0.0.1:{self.port}{path}"

    def play(self, *scenes):
        self.scenes.extend(scenes)

    def __enter__(self):
        self.runner, self.stopped = (
            asyncio.Runner(loop_factory=asyncio.new_event_loop),
            asyncio.Event(),
        )
        self.loop = self.runner.get_loop()
        self.thread = Thread(target=self._run, daemon=True)
        self.thread.start()
        return self

    def __exit__(self, *error):
        self.loop.call_soon_threadsafe(self.stopped.set)
        self.thread.join()

    def _run(self):
        with self.runner:
            self.runner.run(self._serve())

    async def _serve(self):
        server = await asyncio.start_server(
            self._talk, sock=self.socket, ssl=self.tls, backlog=1024
        )
        await self.stopped.wait()
        server.close()

    async def _talk(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {n.lower(): v.strip() for n, v in (one.split(":", 1) for one in lines)}
                body = await reader.readexactly(int(headers["content-length"]))
                sent = await self._reply(Asked(first.split()[1], headers, json.loads(body)))
                if sent is None:
                    break
                writer.write(_encoded(sent))
                await writer.drain()
        writer.close()

    async def _reply(self, asked):
        self.received.append(asked)
        scene = self.scenes.popleft() if self.scenes else self.script(asked)
        self.at_once += 1
        self.peak = max(self.peak, self.at_once)
        await asyncio.sleep(3600 if scene == "hang" else self.delay)
        self.at_once -= 1
        if scene == "drop":
            return None
        if isinstance(scene, Sent):
            return scene
        if scene not in (None, "refused", "cut", "too_long"):
            return shapes.failure(scene, asked, self.retry_after)
        text = "long " * 50_000 if scene == "too_long" else self.text(asked)
        state = scene if scene in ("refused", "cut") else "answered"
        model = self.served_model or asked.model
        return Sent(shapes.answer(asked.provider, model, text, self.links, state))


def _encoded(sent):
    body = sent.body if isinstance(sent.body, bytes) else json.dumps(sent.body).encode()
    headers = [("Content-Type", "application/json"), ("Content-Length", len(body)), *sent.headers]
    head = "".join(f"{name}: {value}\r\n" for name, value in headers)
    return f"HTTP/1.1 {sent.status} Reply\r\n{head}\r\n".encode() + body
