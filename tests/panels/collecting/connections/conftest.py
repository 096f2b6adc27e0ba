import pytest

from tests.providers.fixtures import connect_products


@pytest.fixture
def connection(question_draft, provider_server):
    return connect_products(question_draft, provider_server)[0]
