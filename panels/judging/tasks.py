from celery import shared_task

from panels.judging.labelling import scheduled_draws, work


@shared_task
def label_arrivals() -> None:
    work.label_arrivals()
    scheduled_draws.draw_on_schedule()
