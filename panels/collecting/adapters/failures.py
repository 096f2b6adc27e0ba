"""Why a request brought no answer. None of these is ever stored as one, or judged."""

from collections.abc import Callable
from typing import ClassVar

from panels.collecting.adapters.interface import Usage
from panels.tables.faults import N_


class Failure(Exception):
    """`cause` is in plain words, and `detail` in the provider's own, without the key.

    `cost` is what is known to have been spent. If `maybe_billed`, more may have been.
    """

    kind: ClassVar[str]
    cause: str

    def __init__(
        self,
        cause: str = "",
        *,
        detail: str = "",
        usage: Usage | None = None,
        maybe_billed: bool = False,
    ) -> None:
        self.cause, self.detail = cause or self.cause, detail
        self.usage, self.maybe_billed, self.cost = usage, maybe_billed, 0.0

    def __str__(self) -> str:
        return self.message

    @property
    def message(self) -> str:
        return self.describe(str)

    def describe(self, translate: Callable[[str], str]) -> str:
        return translate(self.cause) + (f" ({self.detail})" if self.detail else "")


class RateLimited(Failure):
    """Ask again after `delay` seconds, where the provider names them."""

    kind = "rate_limit"
    cause = N_("The provider asks for fewer requests.")
    delay: float | None = None


class Transient(Failure):
    """Nothing came, and asking again may help."""

    kind = "transient"
    cause = N_("The provider had a fault of its own.")
    # The model answers all the same, but that is not the product which the design names.
    NO_SEARCH = N_("The provider’s web search failed.")


class Unusable(Failure):
    """Something came, but it is no answer."""

    kind = "unusable"
    cause = N_("The reply is not in the provider’s format.")


class Halt(Failure):
    """Every request would end like this until someone acts."""


class NoCredit(Halt):
    kind = "no_credit"
    cause = N_("The account has no credit or quota left.")


class BadKey(Halt):
    kind = "bad_key"
    cause = N_("The provider does not accept the key.")


class RetiredModel(Halt):
    kind = "retired_model"
    cause = N_("The provider does not offer this model. It may be retired, or misspelt.")


class Rejected(Halt):
    kind = "rejected"
    cause = N_("The provider rejects the request. Check the connection’s settings.")


class Blocked(Exception):
    """A safety block in the shape of an error. It is an answer, so it never leaves the client."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
