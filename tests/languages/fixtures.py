import pytest

from tests.factories import make_frozen
from tests.languages.reviewing import reviewer_of

CELLS = {("US", "en"): 300, ("EG", "ar"): 300, ("TR", "tr"): 300, ("DE", "tr"): 300}


@pytest.fixture
def audit(lead):
    """Six slots a wave in each cell, and a score from two people on."""
    return make_frozen(lead, cells=CELLS, people_per_wave=24, exploratory=2)


@pytest.fixture
def reviewer(audit):
    return reviewer_of(audit)
