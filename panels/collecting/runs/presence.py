"""Which collectors are alive. One that is not has lost what it had in flight."""

import os
import socket
import sys
import time
from contextlib import suppress
from datetime import timedelta
from functools import cache
from pathlib import Path

from django.utils import timezone

from panels.collecting.models import Collector, Run
from panels.core.jobs import HEARTBEAT, SILENCE


@cache
def this_machine() -> str:
    """Two containers can have one name, and each its own process numbers."""
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').readlink()}"
    return socket.gethostname()


def is_alive(collector: Collector, patience: timedelta = SILENCE) -> bool:
    """The end of a process on this machine shows at once. Of others only their silence does."""
    if collector.machine == this_machine() and _has_ended(collector.process):
        return False
    return timezone.now() - collector.heard_at < patience


def _has_ended(process: int) -> bool:
    if sys.platform == "win32":
        return False
    try:
        os.kill(process, 0)  # No signal is sent.
        # A killed process stays listed until its parent has asked after it.
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
    except OSError as error:
        return isinstance(error, ProcessLookupError)


def worker_has_one() -> bool:
    siblings = Collector.objects.filter(machine=this_machine(), parent=os.getppid(), run=None)
    return any(map(is_alive, siblings))


class Presence:
    """This collector's own."""

    def __init__(self, run: Run | None) -> None:
        self.row = Collector.objects.create(
            machine=this_machine(), process=os.getpid(), parent=os.getppid(), run=run
        )
        self.collectors = 1  # that share its runs
        self._next_beat = 0.0

    def beat(self) -> None:
        if time.monotonic() < self._next_beat:
            return
        self._next_beat = time.monotonic() + HEARTBEAT.total_seconds()
        # If a locked database has kept this one silent, it has kept the others silent too.
        patience = SILENCE + (timezone.now() - self.row.heard_at)
        self.row.heard_at = timezone.now()
        self.row.save()  # This brings the row back, should another have removed it.
        others = list(Collector.objects.exclude(pk=self.row.pk))
        if dead := [one.pk for one in others if not is_alive(one, patience)]:
            Collector.objects.filter(pk__in=dead).delete()
        self.collectors = 1 + sum(
            one.run_id == self.row.run_id for one in others if one.pk not in dead
        )

    def leave(self) -> None:
        Collector.objects.filter(pk=self.row.pk).delete()
