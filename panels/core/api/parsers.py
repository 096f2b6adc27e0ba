"""Input that no database could store, or that would cost too much, stops here."""

import math
import re
from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.utils.translation import gettext as _
from rest_framework import parsers
from rest_framework.exceptions import ParseError

DEEPEST = 20
# Up to here every reader of JSON keeps a whole number exact.
LARGEST = 2**53 - 1
NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")


class JSONParser(parsers.JSONParser):
    """Unlike the standard library, msgspec refuses NaN, 1e999 and half a surrogate pair."""

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            body = msgspec.json.decode(stream.read().removeprefix(b"\xef\xbb\xbf"), type=dict)
        except RecursionError:
            raise _too_deep() from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            message = _("The body must be a JSON object in UTF-8. %(cause)s")
            raise ParseError(message % {"cause": error}) from None
        require_storable(body)
        return body


def require_storable(value: Any, depth: int = 0) -> None:
    if depth > DEEPEST:
        raise _too_deep()
    match value:
        case str() if NOT_TEXT.search(value):
            raise ParseError(_("Text cannot hold NUL, or half of a surrogate pair."))
        case int() if abs(value) > LARGEST:
            raise ParseError(_("A whole number cannot be beyond %(most)s.") % {"most": LARGEST})
        case float() if not math.isfinite(value):
            raise ParseError(_("A number must be finite."))
        case Mapping():
            for key, inner in value.items():
                require_storable(key)
                require_storable(inner, depth + 1)
        case list():
            for inner in value:
                require_storable(inner, depth + 1)


def _too_deep() -> ParseError:
    return ParseError(_("The body is nested more than %(most)s deep.") % {"most": DEEPEST})
