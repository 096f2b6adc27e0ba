"""The log goes to standard error, without the keys of private links, tokens or passwords."""

import logging
import re
from typing import Any

SECRETS = re.compile(
    r"""
    (/account/(?:setup|link|join|password/reset/key)/) [^\s/]+
    | ((?:[?&]|%3F|%26)key(?:=|%3D)) [\w-]+
    | (\bBearer\ |\bgeo1000_(?=[\w-]{40})|\bwhsec_) [\w+/=-]+
    | (://[^\s/:@]*:) [^\s/]+ (?=@)
    """,
    re.VERBOSE,
)


class WithoutSecrets(logging.Formatter):
    """Works on the finished text, so that it covers tracebacks and every library's messages."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub(r"\1\2\3\4[hidden]", super().format(record))


CONFIGURATION: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": WithoutSecrets, "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "geo1000.operations": {"level": "INFO"},
        "gunicorn.access": {"level": "ERROR"},
        "gunicorn.error": {"level": "INFO", "propagate": True},
        "waitress.queue": {"level": "ERROR"},
    },
}
