import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and reference studies, which is not part of the project."""
    if "GEO1000_SHARED" not in os.environ:
        pytest.skip("GEO1000_SHARED does not name the folder of real data")
    return Path(os.environ["GEO1000_SHARED"])
