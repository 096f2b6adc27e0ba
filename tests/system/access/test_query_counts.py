"""No page or endpoint makes more queries because the site holds more."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.preparing.growing import grow, widen
from benchmarks.sweep.shapes import Shape
from geo1000.results.recompute import recompute
from tests.system.access.table import ROWS
from tests.system.access.visitor import undone


def queries_by_route(world, shape):
    counts = {}
    with undone():
        widen(world.audit, shape)
        widen(world.draft, shape)
        grow(world, shape)
        if connection.vendor == "postgresql":
            # Earlier tests were rolled back, so the planner may take these tables for empty.
            connection.cursor().execute("ANALYZE")
        recompute(world.audit)
        for row in ROWS:
            if caller := row.usual_caller("GET"):
                visitor, address = world.callers[caller], world.addresses(row)[0]
                visitor.send("GET", address)  # Whatever is kept after a first request.
                with CaptureQueriesContext(connection) as queries:
                    visitor.send("GET", address)
                counts[row.address] = len(queries)
    return counts


@pytest.mark.slow
def test_more_observations_languages_prompts_and_audits_cost_no_further_query(world):
    few = queries_by_route(world, Shape(300, languages=2, prompts=2, audits=1))
    many = queries_by_route(world, Shape(900, languages=9, prompts=5, audits=4))
    assert few["/audits/{audit}/observations/"] > 0
    assert {route: (few[route], many[route]) for route in few if many[route] > few[route]} == {}
