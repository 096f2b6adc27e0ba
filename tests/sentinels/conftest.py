import pytest

from panels.audits.models import Role
from tests.factories import make_member


@pytest.fixture
def reviewer(frozen):
    return make_member(frozen, Role.REVIEWER)
