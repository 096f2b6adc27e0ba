"""Reading a provider's error. Its status alone does not tell: no credit may be 400, 401 or 429."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from panels.collecting.adapters import failures
from panels.tables.faults import N_

LONGEST_ERROR = 20_000
LONGEST_DELAY = 3_600
BLOCKED = re.compile(
    r"content_filter\b|content filtering policy|(bio|cyber)_policy|(prompt|input) was flagged"
)
NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credit|balance)|billing_(error|hard_limit|not_active)|credit balance"
    r'|credits are depleted|spending cap|api usage limits|"quotaid": "\w*perday|models-per-day'
)
BAD_KEY = re.compile(r"api_key_invalid|invalid_api_key|authentication_error|api key expired")
NO_MODEL = re.compile(
    r"model_not_found|model_decommissioned|invalid[_ ]model|not a valid model|no endpoints found"
    r"|model.{0,120}(not found|does not exist|deprecated|retired|no longer available)"
)
# A block is an answer, and is judged. So a fault that merely names a filter must not pass for one.
BLOCKING = (200, 400, 403, 422, 451)
TOO_LONG = re.compile(r"context_length_exceeded|exceed_context_size|prompt is too long")


def error_of(status: int, body: str, headers: Mapping[str, str] | None = None) -> Exception:
    """For an error inside a 200, the status is the one that it names, or else 500."""
    error = _error_in(body)
    said = (json.dumps(error) if error else body)[:LONGEST_ERROR].lower()
    if status == 200 and error.get("code") in range(400, 600):
        status = int(error["code"])
    if error and status in BLOCKING and BLOCKED.search(said):
        return failures.Blocked(body)
    status = 500 if status == 200 else status
    detail = f"HTTP {status}: {error['message']}" if error.get("message") else f"HTTP {status}"
    if 300 <= status < 400:
        cause = N_("The address redirects, and no redirect is followed. Give the final address.")
        return failures.Rejected(cause, detail=detail)
    if status == 413 or TOO_LONG.search(said):
        return failures.Unusable(N_("The request is too long for this model."), detail=detail)
    failure = _kind_of(status, said)(detail=detail)
    if isinstance(failure, failures.RateLimited):
        failure.delay = _delay(headers or {}, said)
    return failure


def _kind_of(status: int, said: str) -> type[failures.Failure]:
    if status == 402 or NO_CREDIT.search(said):
        return failures.NoCredit
    if status == 429 or "rate_limit" in said:
        return failures.RateLimited
    if status == 401 or BAD_KEY.search(said):
        return failures.BadKey
    if status in (408, 409) or status >= 500:
        return failures.Transient
    if NO_MODEL.search(said) or (status == 404 and '"message": "model' in said):
        return failures.RetiredModel
    return failures.BadKey if status == 403 else failures.Rejected


def _error_in(body: str) -> dict[str, Any]:
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    match found:
        case (
            {"error": dict(error)}
            | [{"error": dict(error)}]
            | {"choices": [{"error": dict(error)}]}
        ):
            return error
        case {"error": str(message)} | {"message": str(message)} | {"detail": str(message)}:
            return {"message": message}
    return {}


def _delay(headers: Mapping[str, str], said: str) -> float | None:
    """Gemini names it in the body."""
    after = headers.get("retry-after", "")
    in_body = re.search(r'"retrydelay": "([\d.]+)s"', said)
    named = [(headers.get("retry-after-ms", ""), 0.001), (after, 1), (in_body and in_body[1], 1)]
    for number, unit in named:
        if number and re.fullmatch(r"\d+(\.\d+)?", number):
            return min(float(number) * unit, LONGEST_DELAY)
    with suppress(ValueError, TypeError, OverflowError):
        seconds = (parsedate_to_datetime(after) - datetime.now(UTC)).total_seconds()
        return min(max(seconds, 0), LONGEST_DELAY)
    return None
