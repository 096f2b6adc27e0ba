"""Reading the site in several processes, for work that one Python cannot do fast enough."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from threading import Thread
from typing import TypeVar

from geo1000.installation import connect

Part = TypeVar("Part")
Result = TypeVar("Result")

# Each takes about 200 MB and a connection.
MOST = 4


def spread(work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """Like `map`. The processes see only what is committed."""
    # Not forked, since they would share the connection.
    context = multiprocessing.get_context("spawn")
    try:
        pool = ProcessPoolExecutor(min(os.cpu_count() or 1, MOST), context, _start)
    except (NotImplementedError, OSError):  # Some containers have no shared memory for its locks.
        yield from map(work, parts)
        return
    with pool:
        yield from pool.map(work, parts)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and silently.
    Thread(target=_end_with_parent, daemon=True).start()
    connect()
    gc.freeze()  # or each batch of rows has the collector walk all the loaded code


def _end_with_parent() -> None:
    """A pool's process would wait for good on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
