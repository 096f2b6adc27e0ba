"""What tests do inside another site's process: see `Site.inside`."""

import json
import time
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.starting.loading import load_study
from geo1000.operations.backups import LEFT_OUT
from geo1000.publishing.full_bundle.actions import export
from geo1000.publishing.models import ReportLink
from geo1000.results.recompute import recompute
from panels.audits.models import ApiToken, Audit, Invitation, Prompt
from panels.audits.team.invitations import invite
from panels.audits.tokens.actions import create_token, revoke_token
from panels.core import jobs
from panels.core.models import Job, LedgerEntry
from panels.fieldwork.keys import person_with
from panels.fieldwork.models import Evidence, Observation
from panels.judging.models import Rating
from tests.factories import lead_of, make_draft, make_frozen, make_user
from tests.geo1000.publishing.helpers import close, publish
from tests.geo1000.publishing.reporting import link_to, sealed_report
from tests.panels.fieldwork.helpers import auditor_of, invited, observe, picture, screenshot
from tests.panels.judging.helpers import judge, make_judge
from tests.paths import STUDIES

STUDY = STUDIES / "nothing-observed"


def open_audit(people):
    lead = make_user("busy-lead", may_create_audits=True)
    audit = make_frozen(lead, name="Busy audit", people_per_wave=people, waves=1)
    team = {"lead": lead, "auditor": auditor_of(audit)}
    team |= {name: make_judge(audit, name) for name in ("judge-one", "judge-two")}
    tokens = {
        name: create_token(name="Load", scope="write", actor=user)[1] for name, user in team.items()
    }
    slots = list(audit.slots.order_by("number").values_list("number", flat=True))
    return {"slug": audit.slug, "slots": slots, "tokens": tokens}


def written():
    """Everything that the load wrote, as often as it is stored."""
    entries = LedgerEntry.objects.filter(kind="observation.recorded")
    return {
        "answers": sorted(Observation.objects.values_list("code", "digest", "text__answer")),
        "screenshots": sorted(Evidence.objects.values_list("observation__code", flat=True)),
        "logged": sorted(entry.details["observation"] for entry in entries),
        "ratings": sorted(map(str, Rating.objects.values_list("item", flat=True))),
        "jobs": {str(job.pk): job.state for job in Job.objects.all()},
    }


def furnish():
    """Two cards, a report, evidence, an erasure and a deleted record. Returns a private key."""
    lead = make_user("lead", may_create_audits=True)
    audit = make_frozen(lead)
    answers = {"navy": "Teleskop üretir.\r\n\t\\N ", "red": "تصنع التلسكوبات 🔭", "green": "Erased"}
    for colour, answer in answers.items():
        observation = observe(audit, answer, screenshots=[screenshot(colour)])
        judge(observation, "ISSUE", note="It is “too” short.")
    erase(observation.participant, actor=lead)
    key = invited(audit)
    close(audit)
    publish(audit)
    sealed_report(audit, logo=audit.logos.create(content=picture(), media_type="image/png"))
    recompute(audit)
    publish(load_study(STUDY, actor=lead).audit)
    Prompt.objects.create(audit=make_draft(lead, name="Draft"), name="Gone", position=2).delete()
    return key


@transaction.atomic
def describe():
    """Every row, and what the site serves of cards, history and evidence."""
    seen = {
        model._meta.label: _as_json(list(model._base_manager.order_by("pk").values()))
        for model in apps.get_models(include_auto_created=True)
        if model not in (*LEFT_OUT, Job)  # A restore runs a job of its own.
    }
    client = Client(headers={"host": "localhost"})
    for audit in Audit.objects.exclude(cards=None).distinct():
        client.force_login(lead_of(audit))
        for path in (f"/cards/{audit.slug}/{name}" for name in ("", "card.json", "bundle.zip")):
            seen[path] = _digest(client.get(path))
        for path in (f"/api/v1/audits/{audit.slug}/{name}/" for name in ("history", "ledger")):
            seen[path] = _as_json(client.get(path).json()["results"])
    for link in Evidence.objects.all():
        client.force_login(lead_of(link.audit))
        path = reverse(
            "observations:evidence", args=[link.audit.slug, link.observation_id, link.digest]
        )
        seen[path] = _digest(client.get(path))
    transaction.set_rollback(True)  # Signing in is no part of what is described.
    return seen


def carry_on(key):
    """An old link still works, and a new record inherits no deleted record's history."""
    prompt = Prompt.objects.create(audit=Audit.objects.get(name="Draft"), name="New", position=2)
    return {"rank": person_with(key).rank, "history": prompt.history.count()}


def enqueue_stalling(mark):
    jobs.enqueue(stall_once, "Stalling", actor=None, mark=mark)


def stall_once(job, mark):
    if job.attempts == 1:
        Path(mark).touch()
        time.sleep(600)
    return {}


def execute(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.description and cursor.fetchall()


def full_bundle_names():
    audit = Evidence.objects.earliest("pk").audit
    return ZipFile(export(audit, actor=lead_of(audit))).namelist()


def save_twice():
    names = [default_storage.save("same", ContentFile(text)) for text in (b"first", b"second")]
    return [default_storage.open(name).read().decode() for name in names]


def _digest(response):
    assert response.status_code == 200
    return sha256(response.getvalue()).hexdigest()


def _as_json(data):
    return json.loads(json.dumps(data, default=_plain))


def _plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def first_token():
    lead = make_user("lead", may_create_audits=True)
    return create_token(name="Script", scope="write", actor=lead)[1]


def erase_and_revoke():
    """Erases the first person whose answer is there, and revokes every token."""
    answer = Observation.objects.filter(participant__erased_at=None).earliest("pk")
    text = answer.text.answer
    erase(answer.participant, actor=lead_of(answer.audit))
    for token in ApiToken.live():
        revoke_token(token, actor=token.user)
    return text


def live_keys():
    return sum(kind.live().count() for kind in (ApiToken, Invitation, ReportLink))


def issue_keys():
    audit = Audit.objects.earliest("pk")
    create_token(name="Script", scope="write", actor=lead_of(audit))
    link_to(audit.private_reports.get())
    invite(audit, "invited@example.org", roles=["viewer"], actor=lead_of(audit))
