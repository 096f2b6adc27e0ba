from celery import shared_task

from geo1000.operations import daily, tidying
from geo1000.results import recompute
from geo1000.webhooks import delivering, events


@shared_task
def tidy() -> None:
    tidying.tidy()


@shared_task
def check_if_due() -> None:
    daily.check_if_due()


@shared_task
def catch_up() -> None:
    recompute.catch_up()


@shared_task
def send_webhooks() -> None:
    events.collect()
    delivering.deliver_due()
