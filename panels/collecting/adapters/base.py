"""What the adapters share."""

import json
from typing import Annotated, Any, TypeVar

import msgspec

from panels.collecting.adapters.errors import error_of
from panels.collecting.adapters.failures import Unusable
from panels.collecting.adapters.interface import Endpoint, Reply, Request
from panels.collecting.adapters.transport import Transport

Shape = TypeVar("Shape")
Count = Annotated[int, msgspec.Meta(ge=0, le=10**8)]
Dollars = Annotated[float, msgspec.Meta(ge=0, le=10**4)]
SCHEMA_NAME = "reply"


class Adapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.transport = Transport(endpoint.target, self.headers())

    def headers(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.endpoint.key}"} if self.endpoint.key else {}

    async def ask(self, request: Request) -> Reply:
        """The reply as the provider gave it, which the client then checks, cleans and prices."""
        raise NotImplementedError


def read(raw: str, shape: type[Shape]) -> Shape:
    """A null counts as left out. An SDK's own types would take any value without a check."""
    try:
        found = json.loads(raw, object_hook=_without_nulls)
        if isinstance(found, dict) and found.get("error"):
            raise error_of(200, raw)
        return msgspec.convert(found, shape)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise Unusable(maybe_billed=True) from None


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
