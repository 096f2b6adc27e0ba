import pytest

from tests.factories import make_user


@pytest.fixture
def administrator(db):
    return make_user("administrator", is_staff=True)


@pytest.fixture
def outbox(settings, mailoutbox, run_jobs):
    """E-mail is configured. Calling this sends what waits, and gives all that was sent."""
    settings.EMAIL_URL = "memorymail://"

    def sent():
        run_jobs()
        return mailoutbox

    return sent
