from celery import shared_task

from panels.judging.labelling import work


@shared_task
def label_arrivals() -> None:
    work.label_arrivals()
