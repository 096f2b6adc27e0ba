"""Fixtures for tests in Chromium, against the live site and a real Celery worker."""

import os
import shutil

import pytest
from celery.contrib.testing.worker import start_worker
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from geo1000.celery import app

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 700}

# Playwright keeps an event loop in the test's thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def worker(transactional_db):
    with start_worker(app, perform_ping_check=False, shutdown_timeout=60) as running:
        yield running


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
