"""One signed request."""

import hmac
import json
import socket
import ssl
import time
from base64 import b64encode
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Timer

from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac

from geo1000.webhooks.models import Attempt, Delivery, Webhook
from geo1000.webhooks.targets import Target, target_of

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
    except (OSError, HTTPException):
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
    """The reply's status. Its body is never read, no redirect is followed and no proxy is used."""
    end = time.monotonic() + SECONDS
    kind = HTTPSConnection if target.secure else HTTPConnection
    with (
        _connect(target, end) as line,
        line.dup() as handle,
        closing(kind(target.host, target.port)) as connection,
    ):
        # A socket's timeout starts again with each byte, so a slow receiver is cut off instead.
        limit = Timer(end - time.monotonic(), _cut, [handle])
        limit.start()
        try:
            line.settimeout(SECONDS)
            connection.sock = (
                ssl.create_default_context().wrap_socket(line, server_hostname=target.host)
                if target.secure
                else line
            )
            connection.request("POST", target.path, body, headers)
            with connection.getresponse() as reply:
                return reply.status
        finally:
            limit.cancel()


def _connect(target: Target, end: float) -> socket.socket:
    for address in target.addresses:
        if (left := end - time.monotonic()) > 0:
            with suppress(OSError):
                return socket.create_connection(
                    (address, target.port), min(left, SECONDS_TO_CONNECT)
                )
    raise ConnectionError


def _cut(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
