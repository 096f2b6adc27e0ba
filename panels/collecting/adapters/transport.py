"""The one way out to a provider.

An SDK is given this in place of a network, and neither the address nor the key. So what it finds
in the environment, such as other keys, hosts, headers or proxies, cannot leave the machine.
"""

import ssl
import zlib
from contextlib import aclosing
from functools import cache

import httpx2

from panels.collecting.adapters.errors import error_of
from panels.collecting.adapters.failures import Rejected, Transient, Unusable
from panels.core.addresses import Target
from panels.tables.faults import N_

NO_ADDRESS, NO_KEY = "http://provider.invalid", "none"
LARGEST_REPLY = 8 * 2**20
SECONDS_TO_CONNECT = 10
HEADERS = {
    "accept": "application/json",
    "accept-encoding": "gzip",
    "content-type": "application/json",
    "user-agent": "GEO-1000",
}


class Transport(httpx2.AsyncBaseTransport):
    """It follows no redirect, uses no proxy, and raises a `Failure` for anything but a 200."""

    def __init__(self, target: Target, headers: dict[str, str]) -> None:
        self.target = target
        self.headers = httpx2.Headers(HEADERS | headers | {"host": target.host_header})
        self.origins = [httpx2.URL(target.origin(address)) for address in target.addresses]
        # A pool for each socket: a shared one looks through all of its sockets for each request.
        self.idle: list[httpx2.AsyncHTTPTransport] = []

    def for_sdk(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(transport=self, trust_env=False)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        return httpx2.Response(200, text=await self.post(request.url.path, await request.aread()))

    async def post(self, path: str, body: bytes) -> str:
        line = self.idle.pop() if self.idle else self._new_line()
        try:
            async with aclosing(await self._send(line, path, body)) as response:
                text = (await _read(response)).decode("utf-8-sig", "replace")
        except (httpx2.TransportError, OSError):
            cause = N_("The connection was lost before the reply was whole.")
            raise Transient(cause, maybe_billed=True) from None
        finally:
            self.idle.append(line)
        if response.status_code != 200:
            raise error_of(response.status_code, text, response.headers)
        return text

    async def aclose(self) -> None:
        while self.idle:
            await self.idle.pop().aclose()

    def _new_line(self) -> httpx2.AsyncHTTPTransport:
        return httpx2.AsyncHTTPTransport(_tls(self.target.secure), trust_env=False)

    async def _send(
        self, line: httpx2.AsyncHTTPTransport, path: str, body: bytes
    ) -> httpx2.Response:
        # An address may be given with or without the version that a path starts with.
        base = self.target.path.rstrip("/").removesuffix("/" + path.split("/")[1])
        extensions = {
            "sni_hostname": self.target.host,
            "target": (base + path).encode(),
            "timeout": {"connect": SECONDS_TO_CONNECT},
        }
        for origin in self.origins:
            request = httpx2.Request(
                "POST", origin, headers=self.headers, content=body, extensions=extensions
            )
            try:
                response = await line.handle_async_request(request)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise Rejected(N_("The server’s certificate is not valid.")) from None
            else:
                self.origins = [origin, *(other for other in self.origins if other is not origin)]
                return response
        raise Transient(N_("The server takes no connection."))


@cache
def _tls(secure: bool) -> ssl.SSLContext:
    """The system's authorities, to which an operator can add. Reading them is slow."""
    return ssl.create_default_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


async def _read(response: httpx2.Response) -> bytes:
    """At most `LARGEST_REPLY`, before and after unpacking."""
    too_large = N_("The reply is larger than 8 MB.")
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > LARGEST_REPLY:
            raise Unusable(too_large, maybe_billed=True)
    if response.headers.get("content-encoding", "").lower() != "gzip":
        return bytes(body)
    try:
        unpacked = zlib.decompressobj(wbits=31).decompress(body, LARGEST_REPLY + 1)
    except zlib.error:
        raise Unusable(maybe_billed=True) from None
    if len(unpacked) > LARGEST_REPLY:
        raise Unusable(too_large, maybe_billed=True)
    return unpacked
