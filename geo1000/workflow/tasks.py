from celery import shared_task

from geo1000.workflow.figures import recompute
from geo1000.workflow.webhooks import delivering, events


@shared_task
def catch_up() -> None:
    recompute.catch_up()


@shared_task
def send_webhooks() -> None:
    events.collect()
    delivering.deliver_due()
