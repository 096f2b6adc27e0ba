"""The spending cap. A request's cost is known only afterwards, so money is set aside for it."""

from collections.abc import Iterable

from panels.collecting import prices
from panels.collecting.adapters.interface import Endpoint, Request
from panels.collecting.models import Lane

# A reply is taken to cost up to this many times the dearest of its lane so far.
MARGIN = 2
ROUNDING = 1e-9


class Budget:
    """What is left of a run's cap, during one turn."""

    def __init__(self, cap: float | None, lanes: Iterable[Lane], reserved: list[float]) -> None:
        """`reserved` has an amount for each request in flight, on any worker."""
        self.cap, self.in_flight = cap, any(reserved)
        self.taken = sum(lane.cost + lane.unseen_cost for lane in lanes) + sum(reserved)

    def reserve(self, lane: Lane, endpoint: Endpoint, request: Request) -> float | None:
        """The amount that is now set aside for the request, or None if the cap has no room.

        Requests fly together only while each could run to its token limit. The rest of the cap
        is spent one request at a time, by what replies have really cost.
        """
        amount = usual = MARGIN * lane.dearest
        if price := endpoint.price:
            usual = usual or MARGIN * prices.estimate(price, request)
            amount = max(usual, prices.upper_bound(price, request, endpoint.max_tokens))
        if amount and not self._has_room(amount):
            if self.in_flight or not self._has_room(usual):
                return None
            amount = usual
        self.taken += amount
        self.in_flight |= amount > 0
        return amount

    def _has_room(self, amount: float) -> bool:
        return self.cap is None or self.taken + amount <= self.cap + ROUNDING


def charge(lane: Lane, cost: float | None) -> None:
    lane.cost += cost or 0
    lane.dearest = max(lane.dearest, cost or 0)


def charge_unseen(lane: Lane, reserved: float) -> None:
    """For a request that the provider may have billed, though its reply never came."""
    lane.unseen_cost += min(reserved, MARGIN * lane.dearest or reserved)
