from celery import shared_task

from panels.core import jobs


@shared_task
def run_job(job_id: str) -> None:
    jobs.run(job_id)


@shared_task
def resend_jobs() -> None:
    """Pick up jobs whose message was lost or whose worker died."""
    for job_id in jobs.unfinished().filter(jobs.silent()).values_list("pk", flat=True):
        jobs.send(job_id)
