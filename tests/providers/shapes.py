"""The least that each provider says, in an answer and in each failure."""

import gzip
import json
from typing import NamedTuple

INPUT_TOKENS, OUTPUT_TOKENS = 20, 150


class Sent(NamedTuple):
    """A whole HTTP reply. A `body` that is not bytes is sent as JSON."""

    body: object
    status: int = 200
    headers: tuple = ()


def answer(provider, model, text, links=(), state="answered"):
    tokens = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    at = ["answered", "refused", "cut"].index(state)
    if provider == "anthropic":
        block = {"type": "text", "text": text, "citations": [{"url": url} for url in links]}
        reason = ["end_turn", "refusal", "max_tokens"][at]
        return {"model": model, "content": [block], "stop_reason": reason, "usage": tokens}
    if provider == "gemini":
        candidate = {
            "content": {"parts": [{"text": text}]},
            "finishReason": ["STOP", "SAFETY", "MAX_TOKENS"][at],
            "groundingMetadata": {"groundingChunks": [{"web": {"uri": url}} for url in links]},
        }
        counts = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
        return {"modelVersion": model, "candidates": [candidate], "usageMetadata": counts}
    if provider == "compatible":
        cited = [{"type": "url_citation", "url_citation": {"url": url}} for url in links]
        message = {"role": "assistant", "content": text, "annotations": cited}
        reason = ["stop", "content_filter", "length"][at]
        return {
            "id": "1",
            "object": "chat.completion",
            "created": 0,
            "model": model,
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {
                "prompt_tokens": INPUT_TOKENS,
                "completion_tokens": OUTPUT_TOKENS,
                "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            },
        }
    cited = [{"type": "url_citation", "url": url} for url in links]
    part = {"type": "output_text", "text": text, "annotations": cited}
    return {
        "model": model,
        "status": "incomplete" if at else "completed",
        "incomplete_details": {"reason": [None, "content_filter", "max_output_tokens"][at]},
        "output": [{"type": "message", "content": [part]}],
        "usage": tokens,
        "error": None,
    }


def _error(status, message, headers=(), /, **fields):
    return Sent({"error": {"message": message, **fields}}, status, headers)


def _quota(name, *more):
    details = [{"violations": [{"quotaId": f"GenerateRequests{name}PerProjectPerModel"}]}, *more]
    message = "You exceeded your current quota, please check your plan and billing details."
    return _error(429, message, code=429, status="RESOURCE_EXHAUSTED", details=details)


def failure(name, asked, delay):
    """Providers quote the key that they refuse, so this does too."""
    key, model, spent = asked.key, asked.model, "You exceeded your current quota."
    usual = {
        "rate_limit": _error(429, "Slow down.", (("Retry-After", delay),)),
        "no_credit": _error(429, spent, type="insufficient_quota"),
        "bad_key": _error(401, f"Incorrect API key provided: {key}.", code="invalid_api_key"),
        "retired_model": _error(
            404, f"The model `{model}` does not exist.", code="model_not_found"
        ),
        "rejected": _error(400, "Unsupported parameter."),
        "server_error": Sent(b"<h1>Bad gateway</h1>", 502),
        "error_in_200": _error(200, "The upstream server failed.", code="server_error"),
        "malformed": Sent(b'{"choices": [{"mess'),
        "redirect": Sent(b"", 307, (("Location", "/elsewhere"),)),
    }
    own = {
        ("anthropic", "no_credit"): _error(400, "Your credit balance is too low."),
        ("anthropic", "retired_model"): _error(404, f"model: {model}", type="not_found_error"),
        ("anthropic", "server_error"): _error(529, "Overloaded", type="overloaded_error"),
        ("gemini", "rate_limit"): _quota("PerMinute", {"retryDelay": f"{delay}s"}),
        ("gemini", "no_credit"): _quota("PerDay"),
        ("gemini", "bad_key"): _error(400, "Not valid.", details=[{"reason": "API_KEY_INVALID"}]),
        ("gemini", "retired_model"): _error(404, f"models/{model} is not found for API version."),
        ("perplexity", "no_credit"): _error(401, spent, type="insufficient_quota"),
        ("perplexity", "error_in_200"): Sent({"status": "failed", "output": []}),
        ("compatible", "no_credit"): _error(402, "Add more credits.", code=402),
    }
    if name in ("huge", "huge_compressed"):
        body = json.dumps({"padding": "0" * 9 * 2**20}).encode()
        packed = (("Content-Encoding", "gzip"),)
        return Sent(body) if name == "huge" else Sent(gzip.compress(body, 1), 200, packed)
    return own.get((asked.provider, name)) or usual[name]
