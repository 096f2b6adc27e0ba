import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job
from panels.core.tasks import resend_jobs
from tests.factories import make_user


def double(job, number):
    return {"number": number * 2, "url": "/healthz"}


def refuse(job):
    raise Refused("Not now.", rule="N08")


def crash(job):
    raise KeyError("private detail")


def finished(job):
    for _ in range(300):
        job.refresh_from_db()
        if job.finished:
            break
        time.sleep(0.1)
    return job


def test_a_worker_runs_a_job_once_it_is_committed(worker):
    job = jobs.enqueue(double, "Doubling", actor=None, number=4)
    assert finished(job).result["number"] == 8


@pytest.mark.parametrize("state", [Job.State.QUEUED, Job.State.RUNNING])
def test_a_job_whose_message_or_worker_was_lost_is_run_again(worker, state):
    job = Job.objects.create(
        function="double",
        arguments={"number": 1},
        language="en",
        state=state,
        heard_at=timezone.now() - timedelta(minutes=1),
    )
    resend_jobs()
    assert finished(job).result["number"] == 2


def test_a_job_with_a_live_worker_is_not_taken_over(db):
    job = jobs.enqueue(double, "Doubling", actor=None, number=1)
    Job.objects.update(state=Job.State.RUNNING)
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts) == (Job.State.RUNNING, 0)


def test_jobs_of_one_kind_leave_workers_for_the_others(db):
    *slow, waiting = (jobs.enqueue(refuse, "Trying", actor=None) for _ in range(4))
    Job.objects.filter(pk__in=[job.pk for job in slow]).update(state=Job.State.RUNNING)
    other = jobs.enqueue(double, "Doubling", actor=None, number=1)
    for job in (waiting, other):
        jobs.run(job.pk)
        job.refresh_from_db()
    assert (waiting.state, other.state) == (Job.State.QUEUED, Job.State.DONE)


def test_a_job_that_ends_calls_the_next_of_its_kind(worker):
    kind = {"function": "double", "arguments": {"number": 1}, "language": "en"}
    first, second = Job.objects.create(**kind), Job.objects.create(**kind)
    jobs.run(first.pk)
    assert finished(second).state == Job.State.DONE


def fall_silent(job):
    """As when SQLite is locked: no heartbeat gets through, and the job is sent again."""
    Job.objects.update(heard_at=timezone.now() - timedelta(minutes=1))
    if job.attempts == 1:
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(lambda: (jobs.run(job.pk), connection.close())).result()
    return {}


def test_a_process_does_not_start_a_job_that_it_is_still_running(transactional_db):
    job = Job.objects.create(function="fall_silent", arguments={}, language="en")
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts) == (Job.State.DONE, 1)


def test_a_job_that_keeps_killing_its_worker_is_given_up(db, run_jobs):
    jobs.enqueue(double, "Doubling", actor=None, number=1)
    Job.objects.update(attempts=jobs.MAX_ATTEMPTS)
    run_jobs()
    assert Job.objects.get().state == Job.State.FAILED


def test_a_refusal_is_shown_and_a_crash_is_not(lead, client, run_jobs):
    refused = jobs.enqueue(refuse, "Trying", actor=lead)
    crashed = jobs.enqueue(crash, "Trying", actor=lead)
    run_jobs()
    client.force_login(lead)
    assert "Not now. (CH07-N08)" in client.get(f"/jobs/{refused.pk}/").text
    page = client.get(f"/jobs/{crashed.pk}/").text
    assert "Something went wrong" in page
    assert "private detail" not in page


def test_only_its_owner_sees_a_job(lead, api):
    job = jobs.enqueue(double, "Doubling", actor=lead, number=1)
    assert api(lead).get(f"/api/v1/jobs/{job.pk}/").json()["state"] == "queued"
    assert api(make_user("outsider")).get(f"/api/v1/jobs/{job.pk}/").status_code == 404


def test_the_progress_page_outlasts_a_restart_and_moves_on_when_the_job_is_done(lead, visit):
    job = Job.objects.create(function="double", arguments={"number": 1}, language="en", actor=lead)
    page = visit(f"/jobs/{job.pk}/", lead)
    assert page.get_by_role("progressbar").is_visible()
    page.route("**/api/**", lambda route: route.fulfill(status=502, body="Bad gateway"), times=1)
    page.wait_for_event("response", lambda response: response.status == 502)
    jobs.send(job.pk)
    page.wait_for_url("**/healthz")
