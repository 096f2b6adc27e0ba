"""One signed request."""

import hmac
import json
import socket
import ssl
import time
from base64 import b64encode
from contextlib import ExitStack, suppress
from threading import Timer
from typing import Any

import httpx
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac

from geo1000.webhooks.models import Attempt, Delivery, Webhook
from geo1000.webhooks.targets import target_of
from panels.core.addresses import Target

SECONDS = 15.0
SECONDS_TO_CONNECT = 5.0


def secret_of(webhook: Webhook) -> str:
    return "whsec_" + b64encode(_key(webhook)).decode()


def send(delivery: Delivery) -> Attempt:
    """The attempt, not yet saved."""
    attempt = Attempt(delivery=delivery)
    body = json.dumps(delivery.payload, separators=(",", ":"), sort_keys=True).encode()
    try:
        attempt.status = _post(target_of(delivery.webhook.url), body, _headers(delivery, body))
    except ValidationError as refusal:
        attempt.fault = str(refusal.error_dict["url"][0].code)
    except ssl.SSLCertVerificationError:
        attempt.fault = Attempt.Fault.CERTIFICATE
    except (OSError, httpx.TransportError, httpx.InvalidURL):
        attempt.fault = Attempt.Fault.NO_REPLY
    return attempt


def _key(webhook: Webhook) -> bytes:
    """Made with the site's secret, so that the database alone cannot sign."""
    return salted_hmac("webhook", webhook.salt, algorithm="sha256").digest()


def _headers(delivery: Delivery, body: bytes) -> dict[str, str]:
    now = int(time.time())
    signed = f"{delivery.message}.{now}.".encode() + body
    signature = hmac.digest(_key(delivery.webhook), signed, "sha256")
    return {
        "Content-Type": "application/json",
        "User-Agent": "GEO-1000",
        "webhook-id": str(delivery.message),
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }


def _post(target: Target, body: bytes, headers: dict[str, str]) -> int:
    """The reply's status, from the first of the checked addresses that takes a connection."""
    end = time.monotonic() + SECONDS
    for address in target.addresses:
        if (left := end - time.monotonic()) > 0:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return _status_within(left, _pinned(target, address, body, headers))
    raise ConnectionError


def _pinned(target: Target, address: str, body: bytes, headers: dict[str, str]) -> httpx.Request:
    return httpx.Request(
        "POST",
        target.origin(address),
        headers=headers | {"Host": target.host_header},
        content=body,
        extensions={"sni_hostname": target.host, "target": target.path.encode()},
    )


def _status_within(seconds: float, request: httpx.Request) -> int:
    """The reply's body is never read. A bare transport follows no redirect and uses no proxy."""
    end = time.monotonic() + seconds
    with ExitStack() as stack:

        def watch(event: str, details: dict[str, Any]) -> None:
            if event == "connection.connect_tcp.complete":
                # A timeout starts again with each byte, so a slow receiver is cut off instead.
                line = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
                limit = Timer(end - time.monotonic(), _cut, [line])
                limit.start()
                stack.callback(limit.cancel)
            elif event == "connection.start_tls.failed":
                # httpx would report a bad certificate like an address that takes no connection.
                raise details["exception"].__cause__ or details["exception"]

        timeout = httpx.Timeout(SECONDS, connect=min(seconds, SECONDS_TO_CONNECT))
        request.extensions.update(timeout=timeout.as_dict(), trace=watch)
        # The system's authorities, to which an operator can add, and not httpx's own list.
        transport = stack.enter_context(httpx.HTTPTransport(ssl.create_default_context()))
        return transport.handle_request(request).status_code


def _cut(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
