"""What the site's clock runs."""

from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import PROTECT, Exists, ForeignObjectRel, OuterRef, Q
from django.utils import timezone

from geo1000.lifecycle.erasure.erasure_log import log_erasures
from geo1000.operations import daily
from geo1000.results import recompute
from geo1000.webhooks import delivering, events
from panels.audits.models import Audit
from panels.core.api import idempotency
from panels.core.database.sqlite import checkpoint
from panels.core.imports import base as imports
from panels.core.models import Job
from panels.fieldwork import evidence
from panels.fieldwork.models import ErasedAnswer, Participant

JOBS_KEPT_FOR = timedelta(days=30)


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


@shared_task
def tidy() -> None:
    """Remove what only served its moment. No record of an audit is among it."""
    _clear_jobs()
    idempotency.discard_expired()
    imports.discard_abandoned()
    evidence.settle_all()
    people = Participant.objects.exclude(erased_at=None).values("audit")
    answers = ErasedAnswer.objects.values("observation__audit")
    for audit in Audit.objects.filter(Q(pk__in=people) | Q(pk__in=answers)):
        log_erasures(audit)  # those from before there was a log, or from a site that lost it
    call_command("clearsessions")
    with connection.cursor() as cursor:
        table = settings.CACHES["default"]["LOCATION"]
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        cursor.execute(f'DELETE FROM "{table}" WHERE expires < %s', [now])  # noqa: S608
    transaction.on_commit(checkpoint)


def _clear_jobs() -> None:
    old = Job.objects.filter(
        state__in=[Job.State.DONE, Job.State.FAILED], heard_at__lt=timezone.now() - JOBS_KEPT_FOR
    )
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is PROTECT:
            holders = relation.field.model._base_manager
            old = old.exclude(Exists(holders.filter(**{relation.field.name: OuterRef("pk")})))
    old.delete()
