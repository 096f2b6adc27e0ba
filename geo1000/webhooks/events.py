"""Events come from the ledger, so one that committed is never missed, and one undone never sent."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet

from geo1000.publishing.bundle.layout import PUBLISHED
from geo1000.publishing.models import ReportDecision
from geo1000.webhooks.models import Delivery, Event, Webhook
from panels.core.keys import site_link
from panels.core.models import LedgerEntry
from panels.method.vocabulary import EscalationStep

DECIDED = Q(kind="escalation.stepped", details__step=EscalationStep.DECISION.value)


def collect() -> None:
    behind = Webhook.objects.filter(ended_at=None, last_entry__lt=F("audit__ledger__length"))
    for webhook in list(behind.select_related("audit__ledger")):
        _collect(webhook)


def _collect(webhook: Webhook) -> None:
    ledger = webhook.audit.ledger
    entries = ledger.entries.filter(sequence__range=(webhook.last_entry + 1, ledger.length))
    # One entry stands for all the alarms of a recompute, so they are told by their numbers.
    alarms = list(_alarms(webhook))
    found = [*alarms, *_decisions(webhook, entries), *_cards(webhook, entries)]
    found += [*_reports(webhook, entries), *_waves(webhook, entries)]
    last_alarm = alarms[-1].number if alarms else webhook.last_alarm
    unmoved = Webhook.objects.filter(pk=webhook.pk, last_entry=webhook.last_entry, ended_at=None)
    with transaction.atomic():
        if unmoved.update(last_entry=ledger.length, last_alarm=last_alarm):
            Delivery.objects.bulk_create(one for one in found if one.event in webhook.events)


def _alarms(webhook: Webhook) -> Iterator[Delivery]:
    for alarm in webhook.audit.alarms.filter(number__gt=webhook.last_alarm).order_by("number"):
        data = {"type": alarm.type, "country": alarm.country, "language": alarm.language}
        url = site_link("api:alarm-detail", webhook.audit.slug, alarm.number)
        yield _delivery(webhook, Event.ALARM, alarm.number, alarm.raised_at, **data, url=url)


def _decisions(webhook: Webhook, entries: QuerySet[LedgerEntry]) -> Iterator[Delivery]:
    for entry in entries.filter(DECIDED).order_by("sequence"):
        escalation = webhook.audit.escalations.get(number=entry.details["escalation"])
        data = {
            "finding": escalation.steps.get(kind=EscalationStep.DECISION).details["finding"],
            "alarms": sorted(escalation.alarms.values_list("number", flat=True)),
            "url": site_link("api:escalation-detail", webhook.audit.slug, escalation.number),
        }
        yield _delivery(webhook, Event.DECISION, escalation.number, entry.at, **data)


def _cards(webhook: Webhook, entries: QuerySet[LedgerEntry]) -> Iterator[Delivery]:
    for entry in entries.filter(kind=PUBLISHED).order_by("sequence"):
        version = entry.details["version"]
        url = site_link("api:card-version-detail", webhook.audit.slug, version)
        yield _delivery(webhook, Event.CARD, version, entry.at, fingerprint=entry.hash, url=url)


def _reports(webhook: Webhook, entries: QuerySet[LedgerEntry]) -> Iterator[Delivery]:
    for entry in entries.filter(kind=Event.REPORT).order_by("sequence"):
        key = ReportDecision.objects.get(fingerprint=entry.hash).report_id
        url = site_link("api:report-detail", webhook.audit.slug, key)
        yield _delivery(webhook, Event.REPORT, key, entry.at, fingerprint=entry.hash, url=url)


def _waves(webhook: Webhook, entries: QuerySet[LedgerEntry]) -> Iterator[Delivery]:
    for entry in entries.filter(kind=Event.WAVE).order_by("sequence"):
        url = site_link("api:figures", webhook.audit.slug)
        yield _delivery(webhook, Event.WAVE, entry.details["wave"], entry.at, url=url)


def _delivery(webhook: Webhook, event: Event, number: int, at: datetime, **data: Any) -> Delivery:
    payload = {
        "type": event.value,
        "timestamp": at.astimezone(UTC).isoformat(),
        "data": {"audit": webhook.audit.slug, "number": number, **data},
    }
    return Delivery(webhook=webhook, event=event, number=number, payload=payload)
