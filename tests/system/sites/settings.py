"""The site's settings, with the jobs that tests of whole sites add."""

import atexit
import gc

from django.core.signals import request_started

from geo1000.settings import *  # noqa: F403
from geo1000.settings import JOBS

JOBS |= {
    "stall": "tests.system.sites.inside.stall_once",
    "linger": "tests.system.sites.strain.linger",
    "long import": "tests.system.sites.strain.long_import",
}

# Collecting garbage takes a quarter of a short process's time. A server collects as usual, since
# tests watch its memory.
_usual = gc.get_threshold()
gc.set_threshold(50_000)
request_started.connect(lambda **_: gc.set_threshold(*_usual), weak=False)
atexit.register(gc.freeze)
