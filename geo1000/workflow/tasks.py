from celery import shared_task

from geo1000.workflow import recompute


@shared_task
def catch_up() -> None:
    recompute.catch_up()
