"""The Celery app: `celery -A geo1000.celery worker` and `beat`, or threads of the web process."""

import os
from functools import cache
from threading import Thread

from celery import Celery
from celery.beat import Service

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "geo1000.settings")

app = Celery("geo1000")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Other threads would otherwise send to Celery's default broker.
app.set_default()


@cache
def start_embedded() -> None:
    """Run the worker and its clock in this process, until it ends."""
    worker = app.WorkController(
        pool_cls="solo", without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    Thread(target=worker.start, name="worker", daemon=True).start()
    Thread(
        target=Service(app, scheduler_cls=app.conf.beat_scheduler).start, name="clock", daemon=True
    ).start()
