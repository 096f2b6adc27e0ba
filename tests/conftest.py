import gc
import os
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.cache import cache
from django.utils import timezone
from hypothesis import settings
from rest_framework.test import APIClient

from panels.core import jobs
from panels.core.database.guards import drop_guards
from panels.core.models import Job
from tests.factories import make_draft, make_frozen, make_user
from tests.question_audits import make_question_audit, make_question_draft

# Fixtures that the tests of several packages share.
pytest_plugins = [
    "tests.chromium",
    "tests.databases",
    "tests.languages.fixtures",
    "tests.marks",
    "tests.panels.audits.design_fixtures",
    "tests.panels.core.account_fixtures",
    "tests.panels.judging.fixtures",
    "tests.providers.fixtures",
    "tests.providers.llama",
    "tests.system.sites.fixtures",
]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare the garbage collector from walking through every imported module, time after time."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and reference studies, which is not part of the project."""
    if "GEO1000_SHARED" not in os.environ:
        pytest.skip("GEO1000_SHARED does not name the folder of real data")
    return Path(os.environ["GEO1000_SHARED"])


@pytest.fixture
def lead(db):
    return make_user("lead", may_create_audits=True)


@pytest.fixture
def draft(lead):
    return make_draft(lead)


@pytest.fixture
def frozen(lead):
    return make_frozen(lead)


@pytest.fixture
def frozen_in_format_1(lead):
    """As release 0.1.0 froze it, with method 1."""
    with (
        patch("panels.audits.design.schema.FORMAT", 1),
        patch("geo1000.lifecycle.freezing.actions.newest_method", lambda: 1),
    ):
        return make_frozen(lead)


@pytest.fixture
def question_draft(lead):
    return make_question_draft(lead)


@pytest.fixture
def question_audit(lead):
    return make_question_audit(lead)


@pytest.fixture
def api():
    """`api(user)` is an API client signed in as that user."""

    def client_of(user):
        client = APIClient()
        client.force_authenticate(user)
        return client

    return client_of


@pytest.fixture
def run_jobs():
    """Calling it runs the waiting jobs in the test's own thread and transaction."""

    def run():
        queued = Job.objects.filter(state=Job.State.QUEUED).order_by("created_at")
        while job := queued.filter(heard_at__lte=timezone.now()).first():
            jobs.run(job.pk)

    return run


@pytest.fixture(autouse=True)
def _flushable(request):
    """A test that commits ends with a flush, which the guards refuse. The flush puts them back."""
    marker = request.node.get_closest_marker("django_db")
    commits = {"transactional_db", "live_server"} & set(request.fixturenames)
    if commits or (marker and marker.kwargs.get("transaction")):
        request.getfixturevalue("transactional_db")
        request.addfinalizer(drop_guards)
        request.addfinalizer(cache.clear)  # noqa: PT021 (no model has its table, so no flush does)
