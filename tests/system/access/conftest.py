import pytest

from tests.system.access.visitor import undone
from tests.system.access.world import World


@pytest.fixture(scope="package")
def built_once(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield World()


@pytest.fixture
def world(built_once, db):
    return built_once
