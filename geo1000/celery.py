"""The Celery app: `celery -A geo1000.celery worker` and `beat`, or threads of the web process."""

import os
from functools import cache
from threading import Thread
from typing import Any

from celery import Celery
from celery.beat import Service
from celery.signals import after_task_publish, beat_init
from django.conf import settings

from geo1000.operations.embedded_pool import EmbeddedPool

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "geo1000.settings")

app = Celery("geo1000")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Other threads would otherwise send to Celery's default broker.
app.set_default()


@beat_init.connect
def show_pulse(**_: Any) -> None:
    """A separate clock touches a file whenever it sends, which is what its health check reads."""
    if settings.REDIS_URL:
        after_task_publish.connect(lambda **_: (settings.DATA_DIR / "pulse").touch(), weak=False)


@cache
def start_embedded() -> None:
    """Run the worker and its clock in this process, until it ends."""
    worker = app.WorkController(
        pool_cls=EmbeddedPool,
        prefetch_multiplier=0,  # no limit, or tasks that await a thread would block the rest
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    Thread(target=worker.start, name="worker", daemon=True).start()
    Thread(
        target=Service(app, scheduler_cls=app.conf.beat_scheduler).start, name="clock", daemon=True
    ).start()
