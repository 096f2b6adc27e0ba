"""A few clients that write to a site, and send each request again until it is acknowledged."""

import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from threading import Event

import httpx
from PIL import Image

from tests.system.sites.site import wait_for

RATING = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE"}
AUDITORS = 3


class Load:
    def __init__(self, site, audit):
        self.site, self.tokens = site, audit["tokens"]
        self.api = f"/api/v1/audits/{audit['slug']}"
        self.slots = iter(audit["slots"])
        self.answers, self.ratings, self.jobs = [], [], []
        self.stopped, self.abandoned = Event(), False

    def __enter__(self):
        work = [("auditor", self.capture)] * AUDITORS
        work += [("judge-one", self.rate), ("judge-two", self.rate), ("lead", self.start_job)]
        self.pool = ThreadPoolExecutor(len(work))
        self.clients = [self.pool.submit(self.repeat, *each) for each in work]
        return self

    def __exit__(self, kind, *_):
        self.abandoned = kind is not None
        self.stopped.set()
        self.pool.shutdown()
        if not kind:
            self.raise_failures()

    def raise_failures(self):
        for client in self.clients:
            if client.done():
                client.result()

    def goes_on(self):
        """Waits until more captures are acknowledged than can have been under way."""
        enough = len(self.answers) + 2 * AUDITORS
        wait_for(lambda: self.raise_failures() or len(self.answers) >= enough)

    def judging_goes_on(self):
        """Ratings resume later than captures, since a new process loads its language detector."""
        before = len(self.ratings)
        wait_for(lambda: self.raise_failures() or len(self.ratings) > before)

    def repeat(self, role, step):
        with self.site.client(self.tokens[role]) as client:
            while not self.stopped.is_set():
                step(client)

    def post(self, client, path, **body):
        def reply():
            assert not self.abandoned
            try:
                response = client.post(path, **body)
            except httpx.TransportError:
                return None
            return None if response.status_code == 429 else response

        response = wait_for(reply, seconds=900)  # One request can meet many kills in a row.
        assert response.is_success, f"{path}: {response.status_code} {response.text[:500]}"
        return response

    def capture(self, client):
        number = next(self.slots)
        answer, picture = f"Example Instruments makes telescope {number}.", BytesIO()
        Image.new("RGB", (40, 30), number).save(picture, "PNG")
        receipt = self.post(
            client,
            f"{self.api}/slots/{number}/observations/",
            data={"answer": answer},
            files={"screenshots": ("screen.png", picture.getvalue())},
        ).json()
        self.answers.append([receipt["code"], receipt["digest"], answer])
        time.sleep(0.05)  # so that the slots last on a fast machine

    def rate(self, client):
        handed = self.post(client, "/api/v1/judging/items/")
        if handed.status_code == 204:
            self.stopped.wait(0.2)
            return
        item = handed.json()["id"]
        self.post(client, f"/api/v1/judging/items/{item}/rating/", json=RATING)
        self.ratings.append(item)

    def start_job(self, client):
        self.jobs.append(self.post(client, f"{self.api}/ledger/check/").json()["id"])
        self.stopped.wait(2)
