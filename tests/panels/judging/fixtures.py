import pytest

from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import make_judge


@pytest.fixture
def judges(frozen):
    return [make_judge(frozen, f"{place}-judge") for place in ("first", "second", "third")]


@pytest.fixture
def answer(frozen):
    return observe(frozen, language="en")
