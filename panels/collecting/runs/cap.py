"""The spending cap. A request's cost is known only afterwards, so money is set aside for it."""

from collections.abc import Iterable

from panels.collecting import prices
from panels.collecting.adapters.interface import Endpoint, Request
from panels.collecting.models import Lane

ROUNDING = 1e-9


class Budget:
    """What is left of a run's cap, during one turn."""

    def __init__(self, cap: float | None, lanes: Iterable[Lane], reserved: list[float]) -> None:
        """`reserved` has an amount for each request in flight, on any worker."""
        self.cap, self.in_flight = cap, any(reserved)
        self.taken = sum(lane.cost + lane.unseen_cost for lane in lanes) + sum(reserved)

    def reserve(self, lane: Lane, endpoint: Endpoint, request: Request) -> float | None:
        """Set aside the most that the request could cost. None if the cap has no room for that."""
        amount = lane.dearest  # A provider may bill more than the price that is known.
        if price := endpoint.price:
            amount = max(amount, prices.upper_bound(price, request, endpoint.max_tokens))
        if amount and self.cap is not None and self.taken + amount > self.cap + ROUNDING:
            return None
        self.taken += amount
        self.in_flight |= amount > 0
        return amount


def charge(lane: Lane, cost: float | None) -> None:
    lane.cost += cost or 0
    lane.dearest = max(lane.dearest, cost or 0)
