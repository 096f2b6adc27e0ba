"""The site's settings, with a data folder that lasts for one run."""

import os
from tempfile import TemporaryDirectory

folder = TemporaryDirectory(prefix="geo1000-tests-", ignore_cleanup_errors=True)
os.environ["GEO1000_DATA_DIR"] = folder.name

from geo1000.settings import *  # noqa: E402, F403
from geo1000.settings import DATA_DIR, DATABASES, IMPORTS, JOBS  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CONNECTION_TARGETS = ["127.0.0.1"]  # so that no test can reach a provider, or look one up
WHITENOISE_AUTOREFRESH = True  # or each new client would list every static file
database = DATABASES["default"]
database["CONN_MAX_AGE"] = 0
if database["ENGINE"].endswith("sqlite3"):
    database["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"

# Test processes that share a broker must not take each other's jobs.
CELERY_TASK_DEFAULT_QUEUE = DATA_DIR.name

JOBS |= {
    name: f"tests.panels.core.test_jobs.{name}"
    for name in ("double", "refuse", "crash", "fall_silent")
}
IMPORTS |= {"verdicts": "tests.panels.core.test_imports.Verdicts"}
