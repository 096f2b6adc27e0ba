from celery import shared_task

from panels.collecting.runs import collector, schedule


@shared_task
def collect() -> None:
    collector.start_if_needed()


@shared_task
def keep_schedules() -> None:
    schedule.keep_schedules()
