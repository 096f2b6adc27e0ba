from celery import shared_task

from geo1000.operations import daily, tidying


@shared_task
def tidy() -> None:
    tidying.tidy()


@shared_task
def check_if_due() -> None:
    daily.check_if_due()
