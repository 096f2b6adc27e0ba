"""What a wave's requests are likely to cost, before any is sent."""

from typing import NamedTuple

from django.utils.formats import number_format

from panels.audits.design.askings import askings
from panels.audits.models import Audit, Product
from panels.collecting.adapters.interface import Request
from panels.collecting.connections.endpoints import price_for
from panels.collecting.prices import estimate


class Cost(NamedTuple):
    """`dollars` is None where the product has no connection yet, or its model no price."""

    product: Product
    requests: int
    dollars: float | None


def wave_costs(audit: Audit, wave: int = 1) -> list[Cost]:
    """For each product whose answers are collected through its API."""
    products = audit.products.filter(arrival=Product.Arrival.CONNECTION, from_wave__lte=wave)
    asked = askings(audit, wave) if products else []
    connections = {one.product_id: one for one in audit.connections.all()}
    costs = []
    for product in products:
        dollars = None
        if connection := connections.get(product.pk):
            choice = connection.choice_in(wave)
            if price := price_for(connection, choice):
                dollars = sum(
                    one.repeats
                    * estimate(price, Request(one.wording, web_search=choice.web_search))
                    for one in asked
                )
        costs.append(Cost(product, sum(one.repeats for one in asked), dollars))
    return costs


def in_dollars(amount: float) -> str:
    """One request can cost far less than a cent."""
    places = 4 if 0 < amount < 0.01 else 2
    return "$" + number_format(f"{amount:.{places}f}", force_grouping=True)
