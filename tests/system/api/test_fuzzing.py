"""Schemathesis against the live site, on loopback. GEO1000_FUZZ_EXAMPLES makes it search longer."""

import os
import re
from collections import defaultdict
from itertools import cycle

import pytest
import requests
import schemathesis
from django.test import Client
from hypothesis import HealthCheck, Phase, given, seed
from hypothesis import settings as searching
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.control import SkipTest
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from panels.core import addresses
from tests.system.api.furnished import furnish

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("GEO1000_FUZZ_EXAMPLES", "10"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
ENDS_SOMETHING = re.compile("^DELETE|^POST.*/(close|freeze|erasure|withdraw|release|revoke)/")
CSRF = "x" * 32


class Fuzzer:
    def __init__(self, site, *, signed_in):
        self.site, self.faults, self.statuses = site, {}, defaultdict(set)
        self.sessions = {
            user: _session(user if signed_in else None) for user in site.users.values()
        }

    def explore(self, operation, mode, examples):
        # Most requests name real records, or they would all end at a 404.
        real = cycle([True, True, True, False])

        @seed(1000)
        @searching(
            max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(operation.as_strategy(mode))
        def send(case):
            session = self.sessions[self.site.user_for(case.path)]
            if next(real):
                self._aim(case, session, mode)
            response = case.call(session=session, allow_redirects=False)
            self.statuses[operation.label].add(response.status_code)
            try:
                case.validate_response(response, checks=CHECKS)
            except FailureGroup as found:
                causes = [f"{one.title}: {one.message[:400]}" for one in found.exceptions]
                self.faults.setdefault(operation.label, f"{causes} {case.query} {case.body!r:.300}")

        try:
            send()
        except (SkipTest, Unsatisfiable):
            assert mode == GenerationMode.NEGATIVE  # It has no input that could be wrong.

    def _aim(self, case, session, mode):
        case.path_parameters |= self.site.parameters(case.path)
        case.headers.pop("Authorization", None)
        case.headers.pop("Idempotency-Key", None)
        case.headers["Link-Key"] = self.site.link_key
        case.cookies.clear()
        if mode == GenerationMode.NEGATIVE:
            return
        for part in (case.query, case.body):
            if isinstance(part, dict):
                known = dict(self.site.fields)
                if "revision" in part or case.method == "PATCH":
                    part["revision"], known["revision"] = 0, _revision(case, session)
                part |= {k: v for k, v in known.items() if type(part.get(k)) is type(v)}


def _session(user):
    session = requests.Session()
    session.trust_env = False
    if user:
        client = Client()
        client.force_login(user)
        session.cookies.update({"sessionid": client.cookies["sessionid"].value, "csrftoken": CSRF})
        session.headers["X-CSRFToken"] = CSRF
    return session


def _revision(case, session):
    """Of the record, or of the one that the operation acts on."""
    address = case.operation.schema.get_base_url().rstrip("/") + case.formatted_path
    for candidate in (address, re.sub("[^/]+/$", "", address)):
        if (reply := session.get(candidate)).ok:
            return reply.json().get("revision", 0)
    return 0


@pytest.fixture
def operations(live_server, settings, monkeypatch):
    settings.SITE_URL, settings.API_ANONYMOUS_RATE = live_server.url, 10**6
    # Nothing that the fuzzer makes up may lead to a connection or a look-up.
    settings.WEBHOOK_TARGETS, settings.TIMESTAMP_URL = [], ""
    settings.CONNECTION_TARGETS = []
    monkeypatch.delattr(addresses, "look_up")
    document = _session(None).get(f"{live_server.url}/api/v1/schema/").json()
    schema = schemathesis.openapi.from_dict(document)
    schema.config.update(base_url=live_server.url)
    schema.config.generation.update(with_security_parameters=False)
    found = [operation.ok() for operation in schema.get_all_operations()]
    return sorted(
        found, key=lambda one: (one.method.upper() != "GET", bool(ENDS_SOMETHING.search(one.label)))
    )


def test_no_signed_in_request_breaks_the_server_or_the_schema(operations):
    fuzzer = Fuzzer(furnish(), signed_in=True)

    for operation in operations:
        for mode in GenerationMode:
            fuzzer.explore(operation, mode, EXAMPLES)

    assert not fuzzer.faults, "\n".join(map(str, fuzzer.faults.items()))
    unreached = [label for label, seen in fuzzer.statuses.items() if seen <= {401, 403, 404}]
    assert len(unreached) < len(operations) / 10, unreached


def test_no_anonymous_request_breaks_the_server_or_gets_in(operations):
    fuzzer = Fuzzer(furnish(), signed_in=False)
    public = re.compile("/api/v1/($|cards/|participation/|arrivals/)")

    for operation in operations:
        is_public = public.match(operation.path)
        for mode in GenerationMode if is_public else [GenerationMode.POSITIVE]:
            fuzzer.explore(operation, mode, EXAMPLES if is_public else 1)
        assert is_public or fuzzer.statuses[operation.label] <= {401, 404}, operation.label

    assert not fuzzer.faults, "\n".join(map(str, fuzzer.faults.items()))
