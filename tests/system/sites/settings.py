"""The site's settings, with the jobs that tests of whole sites add."""

from geo1000.settings import *  # noqa: F403
from geo1000.settings import JOBS

JOBS |= {
    "stall": "tests.system.sites.inside.stall_once",
    "linger": "tests.system.sites.strain.linger",
    "long import": "tests.system.sites.strain.long_import",
}
