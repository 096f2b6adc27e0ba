"""Requests to a grown site, through the whole of Django. Each is rolled back."""

import json
import re
import statistics
import time
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from django.db import connection, reset_queries
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.answers import RARE_WORD
from benchmarks.harness import seconds_for
from benchmarks.preparing.growing import WORLD_FILE
from geo1000.publishing import actions as publication
from geo1000.results.recompute import recompute
from panels.audits.models import Audit
from panels.core import jobs
from panels.core.models import Job, User
from panels.fieldwork.api.participants import LINK_HEADER
from panels.fieldwork.models import Participant
from tests.system.access.table import ROWS
from tests.system.access.visitor import undone

WORLD = json.loads(WORLD_FILE.read_text())
ROUNDS = 3
# An erasure's files cannot be rolled back, so it gets someone who has none.
ERASED = Participant.objects.get(pseudonym="p0")
WORLD["ids"]["participant"] = ERASED.pk
ANSWER = {"prompt": 1, "answer": "It makes telescopes. " * 30}
RATING = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE", "reason": "Read again."}
WHY = {"reason": "To time it.", "evidence": "Read.", "note": "Read."}
AUDIT, DRAFT = "/api/v1/audits/{audit}/", "/api/v1/audits/{draft}/"
# The writes that frequent tasks make, and those whose work could grow with the audit.
WRITES: dict[str, dict[str, Any]] = {
    "/api/v1/participation/answers/?key={private_key}": ANSWER,
    "/api/v1/judging/items/": {},
    "/api/v1/judging/items/{item}/rating/": RATING,
    "/api/v1/judging/items/{rated_item}/correction/": RATING | {"outcome": "NO_ANSWER"},
    "/api/v1/judging/items/{disputed_item}/consensus/": RATING,
    DRAFT + "freeze/": {},
    AUDIT + "copies/": {"purpose": "product", "name": "A copy", "product": "Another"},
    AUDIT + "waves/{wave}/close/": WHY,
    AUDIT + "versions/fact/": WHY | {"statement": "New.", "source": "A", "as_of": "2026-01-01"},
    AUDIT + "versions/prompt/": WHY | {"prompt": 1, "language": "en", "text": "Who?"},
    AUDIT + "versions/reserves/": WHY | {"wave": 3, "count": 1},
    AUDIT + "ledger/check/": {},
    AUDIT + "slots/take/": {},
    AUDIT + "slots/invite/": {"wave": 3},
    AUDIT + "observations/{observation}/validity/": WHY | {"reason": "WRONG_PROMPT"},
    AUDIT + "removals/{removal}/decision/": WHY | {"approve": True},
    AUDIT + "participants/{participant}/erasure/": {"confirm": ERASED.pseudonym},
    AUDIT + "escalations/{escalation}/replication/": WHY,
    AUDIT + "full-bundle/": {},
}
SEARCHES = [f"{AUDIT}observations/?search={word}" for word in (RARE_WORD, "nowhere")]
# Building the full bundle is timed, and undone.
NOTHING_TO_FETCH = [("GET", f"{AUDIT}full-bundle/"), ("GET", "/audits/{audit}/full-bundle.zip")]
LONG = re.compile(r"\.csv|\.zip|/export|POST .*(freeze|check|full-bundle)/")


class Request(NamedTuple):
    method: str
    route: str
    caller: str

    def __str__(self) -> str:
        return f"{self.method} {self.route}"


def long_requests() -> list[str]:
    """Downloads and jobs. Each gets a process of its own, which shows its memory."""
    return [str(request) for request in _requests() if LONG.search(str(request))]


def long_request(name: str) -> float:
    [request] = [one for one in _requests() if str(one) == name]
    return _send(request)[0]


def short_requests() -> dict[str, tuple[float, int]]:
    """The median seconds of each, and its number of queries."""
    found = {}
    for request in _requests():
        if not LONG.search(str(request)):
            runs = [_send(request)]
            if runs[0][0] < 2:
                runs = [_send(request) for _ in range(ROUNDS)]
            found[str(request)] = statistics.median(seconds for seconds, _ in runs), runs[-1][1]
    return found


def recomputing() -> float:
    return seconds_for(lambda: recompute(_audit()))


def asking() -> float:
    return seconds_for(lambda: publication.ask(_audit(), reason="More", actor=_user("lead")))


def approving() -> float:
    request = _audit().publication_requests.latest("pk")
    return seconds_for(lambda: publication.approve(request, actor=_user("reviewer")))


def public_bundle() -> str:
    return str(_audit().cards.latest("version").bundle.path)


def _requests() -> Iterator[Request]:
    for row in ROWS:
        for method in ["GET", "POST"] if row.address in WRITES else ["GET"]:
            caller = row.usual_caller(method)
            if caller and (method, row.address) not in NOTHING_TO_FETCH:
                yield Request(method, row.address, caller)
    yield from (Request("GET", address, "lead") for address in SEARCHES)


def _send(request: Request) -> tuple[float, int]:
    client = _client(request.caller)
    address = request.route.format(**WORLD["ids"], **WORLD["admin_records"][0])
    body = json.dumps(WRITES[request.route]) if request.method == "POST" else ""
    link = {LINK_HEADER: address.partition("?key=")[2]}
    earlier = list(Job.objects.values_list("pk", flat=True))
    reset_queries()
    with undone(), CaptureQueriesContext(connection) as queries:
        start = time.perf_counter()
        reply: Any = client.generic(request.method, address, body, "application/json", headers=link)
        if reply.status_code >= 400:
            raise SystemExit(f"{request} gave {reply.status_code}: {reply.content[:500]!r}")
        for _chunk in reply:
            pass
        seconds, made = time.perf_counter() - start, len(queries)
        for job in Job.objects.exclude(pk__in=earlier) if reply.status_code == 202 else []:
            jobs.run(job.pk)
            seconds = time.perf_counter() - start
            if errors := Job.objects.get(pk=job.pk).errors:
                raise SystemExit(f"{request} failed: {errors}")
    return seconds, made


@cache
def _client(caller: str) -> Client:
    client = Client(headers={"Host": "127.0.0.1"})
    if caller in WORLD["users"]:
        client.force_login(_user(caller))
    return client


def _user(caller: str) -> User:
    return User.objects.get(pk=WORLD["users"][caller])


def _audit() -> Audit:
    return Audit.objects.get(slug=WORLD["ids"]["audit"])
