from celery import shared_task

from panels.core import jobs
from panels.core.api import idempotency
from panels.core.imports import base as imports


@shared_task
def run_job(job_id: str) -> None:
    jobs.run(job_id)


@shared_task
def resend_jobs() -> None:
    """Pick up jobs whose message was lost or whose worker died."""
    for job_id in jobs.unfinished().filter(jobs.silent()).values_list("pk", flat=True):
        jobs.send(job_id)


@shared_task
def discard_uploads() -> None:
    imports.discard_abandoned()


@shared_task
def discard_replies() -> None:
    idempotency.discard_expired()
