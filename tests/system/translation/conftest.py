import pytest
from django.utils import translation

from scripts.messages import catalog_paths, compile_catalog, read_catalog


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """The catalogs as they are now, whatever an install compiled earlier."""
    folder = tmp_path_factory.mktemp("locale")
    for path in catalog_paths():
        target = folder.joinpath(*path.parts[-3:]).with_suffix(".mo")
        target.parent.mkdir(parents=True)
        compile_catalog(read_catalog(path), target)
    return folder


@pytest.fixture(autouse=True)
def _translated(settings, compiled):
    settings.LOCALE_PATHS = [compiled]
    yield
    translation.deactivate()  # a request leaves its language active in the test's thread


@pytest.fixture
def turkish(_translated):
    translation.activate("tr")
