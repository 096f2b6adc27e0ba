"""Every route against every caller, as routes.txt has it."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import get_resolver, is_valid_path, resolve
from django.views.generic import RedirectView
from django.views.generic.edit import ProcessFormView

from tests.system.access.table import ROWS
from tests.system.access.visitor import is_refusal

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE"}
CALLERS = [
    "lead",
    "auditor",
    "judge",
    "reviewer",
    "viewer",
    "coordinator",
    "outsider",
    "administrator",
    "anonymous",
]
# Writes have an empty body, except those that are refused only once their body is valid.
RATING = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE", "reason": "On second thoughts."}
BODIES = {
    "/api/v1/audits/$": {"name": "New", "entity": "Example", "product": "Example AI"},
    "/people/$": {"people": [{"pseudonym": "named"}]},
    "/(replace|revoke)/$": {"rank": 0},
    "/(rating|correction|consensus)/$": RATING,
    r"/escalations/\d+/(replication/)?$": {"people": 2, "evidence": "New people."},
    "/publish/$": {"last_wave": 2, "reason": "A correction."},
    r"/publish/requests/\d+/$": {"decision": "reject", "reason": "Not yet."},
    "/timestamps/$": {"design": 1},
    "/hand-back/$": {"reason": "tie"},
    "/removals/$": {"request": "{removal}", "decision": "reject", "note": "It is valid."},
}


def body_for(address, ids):
    body = next((body for ending, body in BODIES.items() if re.search(ending, address)), {})
    return {name: v.format(**ids) if isinstance(v, str) else v for name, v in body.items()}


def gets_through(method, reply):
    """A complaint about a write's body, or about the audit's state, comes after the door."""
    complaints = () if method == "GET" else (400, 409)
    return not is_refusal(reply) and (reply.status < 400 or reply.status in complaints)


@pytest.mark.parametrize("caller", CALLERS)
def test_a_caller_gets_what_the_table_grants_and_nothing_else(world, caller):
    surprises = []
    for row in ROWS:
        for address in world.addresses(row):
            for method, allowed in row.allowed.items():
                body = None if method == "GET" else body_for(address, world.ids)
                reply = world.callers[caller].send(method, address, body)
                if not (gets_through(method, reply) if caller in allowed else is_refusal(reply)):
                    surprises.append(f"{method} {address}: {reply.status} {reply.location}")
    assert not surprises, "\n".join(surprises)


def views_under(patterns):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from views_under(pattern.url_patterns)
        else:
            yield pattern


def methods_of(view):
    """None for a function, which does not say."""
    if actions := getattr(view, "actions", None):
        return METHODS & set(map(str.upper, actions))
    if not (kind := getattr(view, "view_class", None)):
        return None
    if kind is RedirectView:
        return {"GET"}
    taken = {name.upper() for name in kind.http_method_names if hasattr(kind, name)}
    # A Django form hands a PUT to its POST.
    is_alias = getattr(kind, "put", None) is ProcessFormView.put
    return (METHODS & taken) - ({"PUT"} if is_alias else set())


def test_the_table_has_every_route_and_method(world):
    listed = {}
    for row in ROWS:
        assert set().union(*row.allowed.values()) <= set(CALLERS), row
        for address in world.addresses(row):
            assert is_valid_path(urlsplit(address).path), f"No route has {address}"
            listed.setdefault(resolve(urlsplit(address).path).func, set()).update(row.allowed)
    gaps = [
        f"{pattern.name or pattern.pattern}: takes {taken}, and the table has {found}"
        for pattern in views_under(get_resolver().url_patterns)
        for taken, found in [(methods_of(pattern.callback), listed.get(pattern.callback))]
        if not found or (taken and taken != found)
    ]
    assert not gaps, "\n".join(gaps)
