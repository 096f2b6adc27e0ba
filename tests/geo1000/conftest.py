import pytest

from tests.geo1000.publishing.helpers import judged_wave, publish


@pytest.fixture
def judged(frozen):
    return judged_wave(frozen)


@pytest.fixture
def published(judged):
    return publish(judged)
