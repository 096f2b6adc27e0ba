"""Tests are marked by the fixtures that they use, so that nobody has to remember to."""

import pytest

MARKS = {
    "browser": ["browser", "slow"],
    "new_site": ["site", "slow"],
    "llama_server": ["slow"],
    "django_db_setup": ["database"],
    "live_server": ["database"],
}
LONGEST_FIRST = [{"live_server", "browser"}, {"new_site"}]


def pytest_itemcollected(item):
    for fixture in MARKS.keys() & item.fixturenames:
        for mark in MARKS[fixture]:
            item.add_marker(mark)
    if item.get_closest_marker("django_db"):
        item.add_marker("database")
    if "upgraded_site" in item.fixturenames:
        item.add_marker(pytest.mark.xdist_group("upgraded"))  # Each process would upgrade its own.


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Long tests start early, so that no process is left alone with one at the end."""
    items.sort(key=lambda item: [kind.isdisjoint(item.fixturenames) for kind in LONGEST_FIRST])
