"""Long work. A job's row is the truth; the broker only says that there is something to look at.

A job is a function `(job, **arguments) -> result`. It runs again if its process dies, so it must
be safe to repeat. It reports by setting `job.progress`, from 0 to 1. The result's "message" is
shown to the user, and its "url" is where they go next.
"""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread, get_ident
from typing import Any
from uuid import UUID

from celery import current_app
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from kombu.exceptions import OperationalError as BrokerError

from panels.core import disk
from panels.core.database.sqlite import checkpoint
from panels.core.errors import Refused, messages_of
from panels.core.models import Job, User
from panels.tables.faults import BadInput

HEARTBEAT = timedelta(seconds=1)
SILENCE = timedelta(seconds=20)
MAX_ATTEMPTS = 10
FIRST_PAUSE = timedelta(minutes=1)
# So that one kind, such as mail to a server that hangs, cannot take all of the workers.
MOST_OF_A_KIND = 3

logger = logging.getLogger(__name__)
# The thread that has each job. While SQLite is locked its heartbeat cannot say so.
_runners: dict[str, int] = {}


class TryLater(Exception):
    """Raised by a job to run again after a pause, which doubles with each attempt."""


def enqueue(
    function: Callable[..., dict[str, Any]], title: str, /, *, actor: User | None, **arguments: Any
) -> Job:
    job = Job.objects.create(
        title=title,
        function=stored_name(function, settings.JOBS),
        arguments=arguments,
        actor=actor,
        language=translation.get_language() or settings.LANGUAGE_CODE,
    )
    transaction.on_commit(lambda: send(job.pk))
    return job


def send(job_id: UUID) -> None:
    try:
        current_app.send_task("panels.core.tasks.run_job", [str(job_id)])
    except BrokerError:
        logger.warning("The broker is away; job %s waits for it.", job_id)


def unfinished() -> QuerySet[Job]:
    return Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


def silent() -> Q:
    return Q(heard_at__lt=timezone.now() - SILENCE)


def run(job_id: UUID | str) -> None:
    if _runners.setdefault(str(job_id), get_ident()) != get_ident():
        return
    try:
        if job := _claim(job_id):
            own_attempt = Job.objects.filter(pk=job.pk, attempts=job.attempts)
            with _heartbeat(job, own_attempt), translation.override(job.language):
                outcome = _attempt(job)
            own_attempt.update(**outcome)
            waiting = Job.objects.filter(_due(), function=job.function).order_by("created_at")
            for next_id in waiting.values_list("pk", flat=True)[:MOST_OF_A_KIND]:
                send(next_id)
    finally:
        del _runners[str(job_id)]


def _due() -> Q:
    return Q(state=Job.State.QUEUED, heard_at__lte=timezone.now())


@transaction.atomic
def _claim(job_id: UUID | str) -> Job | None:
    """Of several workers that got the same message, only one changes the row."""
    row = Job.objects.filter(pk=job_id)
    alike = Job.objects.filter(
        ~silent(), state=Job.State.RUNNING, function__in=row.values("function")
    )
    if alike.count() >= MOST_OF_A_KIND:
        return None
    claimable = unfinished().filter(_due() | silent(), pk=job_id)
    claimed = claimable.update(
        state=Job.State.RUNNING, heard_at=timezone.now(), attempts=F("attempts") + 1
    )
    return row.get() if claimed else None


def _attempt(job: Job) -> dict[str, Any]:
    errors = [_("Something went wrong on the server. The operator can find the cause in its log.")]
    try:
        if job.attempts <= MAX_ATTEMPTS:
            result = import_string(settings.JOBS[job.function])(job, **job.arguments)
            return {"state": Job.State.DONE, "progress": 1, "result": result}
        logger.error("Job %s was given up after %d attempts.", job.pk, MAX_ATTEMPTS)
    except TryLater:
        pause = FIRST_PAUSE * 2 ** (job.attempts - 1)
        return {"state": Job.State.QUEUED, "heard_at": timezone.now() + pause}
    except (BadInput, PermissionDenied, Refused, ValidationError) as error:
        errors = messages_of(error)
    except Exception as error:
        if disk.is_full(error):
            errors = [str(disk.NO_ROOM)]
            checkpoint()  # What was rolled back still fills SQLite's write-ahead log.
        elif isinstance(error, OperationalError):
            # The database was busy or away. The job stays unfinished, and is sent again.
            raise
        logger.exception("Job %s failed.", job.pk)
    return {"state": Job.State.FAILED, "errors": errors}


@contextmanager
def _heartbeat(job: Job, row: QuerySet[Job]) -> Iterator[None]:
    """Write progress on another connection, so that it shows before the job commits."""
    stopped = Event()

    def beat() -> None:
        while not stopped.wait(HEARTBEAT.total_seconds()):
            # On SQLite the job may hold the only write lock; then nobody can take it over either.
            with suppress(DatabaseError):
                row.filter(state=Job.State.RUNNING).update(
                    heard_at=timezone.now(), progress=job.progress
                )
        connection.close()

    Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def stored_name(code: Any, paths: Mapping[str, str]) -> str:
    """`paths` is the setting JOBS or IMPORTS. Code that it does not list cannot be stored."""
    names = {path: name for name, path in paths.items()}
    return names[f"{code.__module__}.{code.__name__}"]
