"""How many requests a wave needs and what they are likely to cost, for a lead to accept."""

from dataclasses import dataclass
from typing import Any

from panels.audits.models import Wave
from panels.collecting import prices
from panels.collecting.connections.endpoints import price_of
from panels.collecting.models import Connection
from panels.collecting.runs.work import work_of

HALF_A_CENT = 0.005


@dataclass(frozen=True)
class Line:
    connection: Connection
    model: str
    requests: int
    likely_cost: float | None
    most_for_one: float


@dataclass(frozen=True)
class Quote:
    wave: int
    lines: list[Line]

    @property
    def requests(self) -> int:
        return sum(line.requests for line in self.lines)

    @property
    def likely_cost(self) -> float:
        """Of the models that have a price."""
        return sum(line.likely_cost or 0 for line in self.lines)

    @property
    def most_for_one(self) -> float:
        """The room that a cap needs before it lets the dearest request go."""
        return max((line.most_for_one for line in self.lines if line.requests), default=0)

    @property
    def unpriced(self) -> list[Line]:
        return [line for line in self.lines if line.likely_cost is None]

    @property
    def totals(self) -> dict[str, Any]:
        """What an action takes as accepted."""
        return {"requests": self.requests, "likely_cost": self.likely_cost}

    def exceeds(self, requests: int, likely_cost: float) -> bool:
        return not (self.requests <= requests and self.likely_cost <= likely_cost + HALF_A_CENT)


def quote(wave: Wave) -> Quote:
    lines = []
    for work in work_of(wave).values():
        for connection in work.connections():
            count, usual = work.expected(connection)
            choice, price = connection.choice_in(wave.number), price_of(connection, wave.number)
            cost = count * prices.estimate(price, usual) if price else None
            most = prices.upper_bound(price, usual, choice.max_tokens) if price else 0
            lines.append(Line(connection, choice.model, count, cost, most))
    return Quote(wave.number, lines)
