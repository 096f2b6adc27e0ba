"""The threads that run Celery's tasks inside the web process.

Each kind of task has threads of its own, so a slow one holds up no other kind. Unlike those of
Celery's thread pool, they do not keep the process from ending: a job is safe to cut short.
"""

import logging
from collections.abc import Callable
from functools import cache, partial
from queue import SimpleQueue
from threading import Thread
from typing import Any

from celery.concurrency.base import BasePool, apply_target

# Any other task is one of the clock's, and has one thread, so that its rounds never overlap.
THREADS = {"panels.core.tasks.run_job": 8, "geo1000.operations.tasks.send_webhooks": 4}

logger = logging.getLogger(__name__)


class EmbeddedPool(BasePool):
    def on_apply(self, target: Any, args: tuple[Any, ...], *rest: Any, **options: Any) -> None:
        task_name = args[0]
        _queue_of(task_name).put(partial(apply_target, target, args, *rest, **options))


@cache
def _queue_of(task_name: str) -> SimpleQueue[Callable[[], None]]:
    queue: SimpleQueue[Callable[[], None]] = SimpleQueue()
    for _ in range(THREADS.get(task_name, 1)):
        Thread(target=_work, args=[queue], name=task_name, daemon=True).start()
    return queue


def _work(queue: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        try:
            queue.get()()
        except BaseException:  # such as a panic in a library, which must not cost the thread
            logger.exception("A task broke off.")
