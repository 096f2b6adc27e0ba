from datetime import timedelta
from smtplib import SMTPException

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext_lazy

from geo1000.operations.daily import check_if_due
from geo1000.operations.tasks import tidy
from panels.core import jobs
from panels.core.database.guards import drop_guards
from panels.core.mail import send_mail
from panels.core.models import Job, KeptReply, Upload
from tests.factories import make_user

pytestmark = pytest.mark.django_db


def test_tidying_removes_only_what_is_finished_and_old():
    now, old = timezone.now(), timezone.now() - timedelta(days=31)
    for state, heard_at in [("done", old), ("failed", old), ("queued", old), ("done", now)]:
        Job.objects.create(arguments={}, state=state, heard_at=heard_at)
    Session.objects.create(session_key="old", expire_date=old)
    Session.objects.create(session_key="live", expire_date=now + timedelta(days=1))
    cache.set("old", 1, timeout=-5)
    cache.set("live", 1, timeout=600)
    KeptReply.objects.create(key="old", made_at=old)
    Upload.objects.create(actor=make_user("lead"), options={}, created_at=old)
    tidy()
    assert (KeptReply.objects.count(), Upload.objects.count()) == (0, 0)
    assert set(Job.objects.values_list("state", "heard_at")) == {("queued", old), ("done", now)}
    assert Session.objects.get().session_key == "live"
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM cache")
        assert cursor.fetchall() == [(":1:live",)]


def test_refused_mail_waits_and_is_then_sent(settings, monkeypatch, mailoutbox, run_jobs):
    def refuse(message):
        raise SMTPException

    settings.EMAIL_URL = "memorymail://"
    send_mail("lead@example.org", gettext_lazy("Hello"), "A link")
    with monkeypatch.context() as broken:
        broken.setattr("django.core.mail.EmailMessage.send", refuse)
        run_jobs()
    jobs.run(Job.objects.get().pk)
    assert mailoutbox == []
    Job.objects.update(heard_at=timezone.now())
    run_jobs()
    assert [message.body for message in mailoutbox] == ["A link"]
    assert Job.objects.get().arguments == {"message": None}


def test_the_check_runs_once_a_day_and_tells_administrators_of_a_fault(
    settings, lead, mailoutbox, run_jobs, caplog
):
    settings.EMAIL_URL = "memorymail://"
    make_user("administrator", is_staff=True)
    check_if_due()
    run_jobs()
    check_if_due()
    assert (Job.objects.get().result, mailoutbox) == ({"faults": 0}, [])

    Job.objects.update(created_at=timezone.now() - timedelta(hours=25))
    connection.check_constraints()
    drop_guards()
    check_if_due()
    run_jobs()
    assert [message.to for message in mailoutbox] == [["administrator@example.org"]]
    assert "guards are missing" in caplog.text
