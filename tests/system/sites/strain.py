"""What `test_strain` prepares inside a site, and the jobs that it has the site run."""

import gzip
from datetime import timedelta
from pathlib import Path
from random import Random

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone
from rest_framework.test import APIClient

from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.actions import publish_loaded
from geo1000.webhooks.actions import add_webhook
from geo1000.webhooks.models import Delivery, Event
from panels.audits.models import Audit
from panels.core import jobs
from panels.core.imports.base import carry_out
from panels.core.models import Job
from tests.factories import lead_of
from tests.system.sites.inside import STUDY, open_audit
from tests.system.sites.site import wait_for

HEADER = "id,country,language,outcome,answer"


def furnish():
    """An audit in the field, and another's public card."""
    published = load_study(STUDY, actor=None).audit
    publish_loaded(published)
    return open_audit(40) | {"card": f"/cards/{published.slug}/"}


def observations(count):
    rows = (f"row-{number},US,en,,Telescopes. {number:0>1000}" for number in range(count))
    return "\n".join([HEADER, *rows]).encode()


def packed_observations(size):
    """A small file whose rows take `size` bytes, and which packs no tighter than prose might."""
    random = Random(7)
    rows = (f"row-{n},US,en,,{random.randbytes(200).hex() * 10}" for n in range(size // 4000))
    return gzip.compress("\n".join([HEADER, *rows]).encode())


def queue_long_import(slug):
    client = APIClient(headers={"host": "localhost"})
    client.force_authenticate(lead_of(Audit.objects.get(slug=slug)))
    file = SimpleUploadedFile("rows.csv", observations(5000))
    reply = client.post(f"/api/v1/audits/{slug}/observations/import/", {"file": file}, "multipart")
    _send_at_start(function="long import")
    return reply.json()["id"]


def long_import(job, **arguments):
    """It keeps the write lock for as long as the test likes, as a much larger file would."""
    with transaction.atomic():
        result = carry_out(job, **arguments)
        linger(job)
    return result


def queue_slow_work(slug, receiver):
    audit = Audit.objects.get(slug=slug)
    webhook, _secret = add_webhook(audit, receiver, [Event.CARD], actor=lead_of(audit))
    for number in range(20):
        Delivery.objects.create(webhook=webhook, event=Event.CARD, number=number, payload={})
    for _ in range(10):
        jobs.enqueue(linger, "Lingering", actor=None)
    _send_at_start()


def linger(job):
    mark = Path(settings.DATA_DIR, "lingering")
    mark.touch()
    wait_for(lambda: not mark.exists(), seconds=600)
    return {}


def _send_at_start(**changes):
    Job.objects.update(heard_at=timezone.now() - timedelta(minutes=1), **changes)
