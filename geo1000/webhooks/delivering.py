"""Sending what is due, and trying again for three days."""

import random
import time
from datetime import timedelta
from http import HTTPStatus

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from geo1000.webhooks.actions import end, visible_deliveries
from geo1000.webhooks.models import Delivery
from geo1000.webhooks.sending import send

PAUSES = (
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
)
REST = timedelta(minutes=2)
# Rounds overlap, so one receiver that hangs holds up no other. Short ones keep their number small.
SECONDS_A_ROUND = 3


def deliver_due() -> None:
    stop = time.monotonic() + SECONDS_A_ROUND
    deliveries = Delivery.objects.select_related("webhook__audit", "webhook__made_by")
    while time.monotonic() < stop:
        due = deliveries.filter(due_at__lte=timezone.now()).order_by("due_at", "pk").first()
        if due is None:
            return
        # Only one worker moves it. If that one dies, the delivery falls due again.
        unclaimed = Delivery.objects.filter(pk=due.pk, due_at=due.due_at)
        if unclaimed.update(due_at=timezone.now() + REST):
            _deliver(due)


def _deliver(delivery: Delivery) -> None:
    webhook = delivery.webhook
    visible = visible_deliveries(webhook.made_by, webhook)
    if not visible.filter(pk=delivery.pk).exists():
        # All at once, or a paused webhook's messages would take every round to pass over.
        _rest(webhook.deliveries.exclude(pk__in=visible.values("pk")))
        return
    attempt = send(delivery)
    row = Delivery.objects.filter(pk=delivery.pk)
    with transaction.atomic():
        attempt.save()
        tried = delivery.attempts.count()
        if attempt.status and 200 <= attempt.status < 300:
            row.update(state=Delivery.State.DELIVERED, due_at=None)
        elif attempt.status == HTTPStatus.GONE:
            end(webhook, actor=None)
        elif tried > len(PAUSES):
            row.update(state=Delivery.State.FAILED, due_at=None)
        else:
            pause = PAUSES[tried - 1] * random.uniform(1, 1.1)  # noqa: S311
            row.filter(state=Delivery.State.WAITING).update(due_at=timezone.now() + pause)
    if attempt.status is None:
        # A receiver that is away would cost the full wait for each of its other messages.
        _rest(webhook.deliveries.all())


def _rest(deliveries: QuerySet[Delivery]) -> None:
    now = timezone.now()
    deliveries.filter(due_at__lte=now).update(due_at=now + REST)
