import pytest

from tests.chromium import DESKTOP


@pytest.fixture
def site(new_site):
    return new_site(blank=True)


@pytest.fixture
def window(browser):
    """`window(address)` opens it in a private window."""
    pages = []

    def open_page(address, viewport=DESKTOP):
        pages.append(browser.new_page(viewport=viewport))
        pages[-1].set_default_timeout(120_000)
        pages[-1].goto(address)
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
