"""Importing and exporting through the API, as a client does."""

import csv
import io
import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from rest_framework.test import APIClient

from panels.core import jobs
from panels.core.models import Job
from panels.fieldwork import capture, slots
from tests.factories import lead_of
from tests.panels.fieldwork.helpers import ANSWER, open_slot

MATCHED = "MATCHED_LANGUAGE"


def address(audit, rest="observations/"):
    return f"/api/v1/audits/{audit.slug}/{rest}"


def client_of(user):
    client = APIClient()
    client.force_authenticate(user)
    return client


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def row(code="a", **cells):
    return {"id": code, "country": "US", "language": "en", "outcome": "", "answer": ANSWER} | cells


def rating(observation="a", judge="one", outcome="PASS", **cells):
    return {
        "observation": observation,
        "judge": judge,
        "outcome": outcome,
        "drift": MATCHED,
    } | cells


def send(audit, rows, what="import", *, user=None, name="rows.csv", **options):
    content = rows if isinstance(rows, bytes) else as_csv(rows)
    fields = {k: json.dumps(v) if isinstance(v, dict) else v for k, v in options.items()}
    return client_of(user or lead_of(audit)).post(
        address(audit, f"observations/{what}/"),
        {"file": SimpleUploadedFile(name, content), **fields},
        format="multipart",
    )


def run_import(audit, rows, what="import", **options):
    """The finished job."""
    response = send(audit, rows, what, **options)
    assert response.status_code == 202, response.data
    jobs.run(response.data["id"])
    return Job.objects.get(pk=response.data["id"])


def imported(audit, rows, what="import", **options):
    """How many rows were added, and how many skipped."""
    job = run_import(audit, rows, what, **options)
    assert job.state == "done", job.errors
    return job.result["added"], job.result["skipped"]


def refusal(audit, rows, what="import", **options):
    before = audit.observations.count(), audit.ratings.count()
    job = run_import(audit, rows, what, **options)
    assert job.state == "failed"
    assert (audit.observations.count(), audit.ratings.count()) == before
    return " ".join(job.errors)


def exported(audit, extension="json", what="export", *, user=None, **filters):
    client = client_of(user or lead_of(audit))
    response = client.get(address(audit, f"observations/{what}/{extension}/"), filters)
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def listed(audit, user=None, **filters):
    response = client_of(user or lead_of(audit)).get(address(audit), filters)
    assert response.status_code == 200, response.data
    return response.json()["results"]


def ids(audit, user=None, **filters):
    return sorted(found["id"] for found in listed(audit, user, **filters))


@transaction.atomic
def sent_by_participant(audit, answer=ANSWER, *, language="en", **fields):
    given = capture.Capture(answer=answer, **fields)
    person = slots.person_at(slots.lock(open_slot(audit, language=language).pk), 0)
    return capture.record(person, given, capture.check(given), actor=None).observation
