"""Fixtures for tests in Chromium, against the live site and a real Celery worker."""

import os
import shutil
from functools import partial
from threading import Semaphore
from unittest.mock import patch

import pytest
from celery.contrib.testing.worker import start_worker
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from geo1000.celery import app

# The first has no windows of its own to draw, and takes a quarter of the time.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 700}

# Playwright keeps an event loop in the test's thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
expect.set_options(timeout=30_000)
_idle = Semaphore(0)


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def _worker_queue():
    """One worker for the run, since it takes seconds to stop. Only `worker` sends it anything."""
    queue = f"{app.conf.task_default_queue}-worker"
    with start_worker(app, perform_ping_check=False, shutdown_timeout=60, queues=[queue]):
        yield queue


@app.task
def _report_idle():
    _idle.release()


@pytest.fixture
def worker(_worker_queue, transactional_db):
    with patch.object(app, "send_task", partial(app.send_task, queue=_worker_queue)):
        yield
    # It takes one task at a time, in order, so none outlives the test.
    _report_idle.apply_async(queue=_worker_queue)
    assert _idle.acquire(timeout=60)


@pytest.fixture
def visit(browser, live_server, worker, settings):
    """`visit(path, user)` opens a page in a browser of its own. A script error fails the test."""
    settings.SITE_URL = live_server.url
    contexts, faults = [], []

    def open_page(path, user=None, viewport=DESKTOP):
        context = browser.new_context(base_url=live_server.url, viewport=viewport)
        contexts.append(context)
        if user:
            context.add_cookies([_session_cookie(user) | {"url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def _session_cookie(user):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    return {"name": name, "value": client.cookies[name].value}
