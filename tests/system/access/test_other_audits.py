"""To a member of one audit, another audit and its records are exactly what does not exist."""

from uuid import UUID
from zlib import crc32

import pytest

from completion_eval.actions import create_evaluation
from completion_eval.models import Evaluation
from geo1000.demo import script
from panels.audits.models import Membership
from panels.judging.queue import next_item
from tests.factories import make_draft
from tests.panels.fieldwork.helpers import auditor_of, observe, open_slot
from tests.panels.judging.helpers import make_judge
from tests.sentinels.alarming import seen
from tests.system.access.table import ROWS
from tests.system.access.visitor import Visitor, showing

# Names in routes.txt whose value every audit has.
COMMON = {"audit", "draft", "history", "model", "tag"}
PRIVATE = [row for row in ROWS if not any("anonymous" in who for who in row.allowed.values())]


def unused(name, value):
    if isinstance(value, UUID):
        return UUID(int=1, version=4)
    if isinstance(value, int):
        return 900_000 + crc32(name.encode()) % 99_999  # Each name has its own, to tell its echo.
    return "0" * 64 if name == "digest" else f"no-such-{name}"


def difference(visitor, method, address, real, missing, body=None):
    """How the reply to real ids differs from that to missing ones, but for an echo of the ids."""

    def reply_to(ids):
        filled = {name: _filled(value, ids) for name, value in (body or {}).items()}
        return visitor.send(method, address.format(**ids), filled)

    one, other = reply_to(real), reply_to(missing)
    assert one.status < 500, (method, address)
    for name in (name for name in missing if missing[name] != real[name]):
        one_id, other_id = str(real[name]), str(missing[name])
        other = other._replace(
            location=other.location.replace(other_id, one_id),
            text=other.text.replace(other_id, one_id),
        )
    if one.steady() != other.steady():
        return [f"{method} {address} {body or ''}: {one.status} against {other.status}"]
    return []


def _filled(value, ids):
    if isinstance(value, list):
        return [_filled(one, ids) for one in value]
    return value.format(**ids) if isinstance(value, str) else value


@pytest.fixture
def own(world):
    """The outsider's own audits, in which they hold every role but the auditor's."""
    audit, user = world.neighbour, world.outsider
    Membership.objects.create(audit=audit, user=user, role="reviewer")
    make_judge(audit, "outsider", languages=["tr"])
    return {"audit": audit.slug, "draft": make_draft(user, name="Own draft").slug}


def test_an_address_in_another_audit_is_one_that_does_not_exist(world):
    visitor, found = world.callers["outsider"], []
    missing = world.ids | {"audit": "no-such-audit", "draft": "no-such-draft"}
    for row in (row for row in PRIVATE if row.names & {"audit", "draft"}):
        found += difference(visitor, next(iter(row.allowed)), row.address, world.ids, missing)
    assert not found, "\n".join(found)


def test_another_audits_id_in_an_address_is_one_that_does_not_exist(world, own):
    visitors = {
        "outsider": world.callers["outsider"],
        "auditor": Visitor(auditor_of(world.neighbour)),
    }
    found = []
    for row in (row for row in PRIVATE if row.names - COMMON):
        for record in world.admin_records if "model" in row.names else [{}]:
            real = world.ids | own | record
            missing = real | {name: unused(name, real[name]) for name in row.names - COMMON}
            for method, allowed in row.allowed.items():
                visitor = visitors["auditor" if allowed == {"auditor"} else "outsider"]
                found += difference(visitor, method, row.address, real, missing)
    assert not found, "\n".join(found)


API, PAGES = "/api/v1/audits/{audit}/", "/audits/{audit}/"
FACT = {"reason": "Wrong.", "statement": "New.", "source": "Register", "as_of": "2026-01-01"}
WORDING = {"reason": "Wrong.", "prompt": "{prompt}", "language": "en", "text": "What?"}
RATING = {"outcome": "ISSUE", "error": "FACT", "drift": "MATCHED_LANGUAGE", "fact": "{cited_fact}"}
ALARM = {"observation": "{code}", "type": "SA-2", "kind": "SA-2", "evidence": "Read."}
IN_BODIES_AND_FILTERS = [
    ("GET", API + "observations/?id={code}", {}),
    ("GET", API + "observations/?participant={pseudonym}", {}),
    ("GET", API + "observations/export/csv/?id={code}", {}),
    ("GET", API + "observations/export-ratings/csv/?id={code}", {}),
    ("GET", API + "ratings/?observation={code}", {}),
    ("GET", API + "comparison/?other={other}", {}),
    ("GET", PAGES + "observations/?participant={pseudonym}", {}),
    ("GET", PAGES + "alarms/raise/?observation={code}", {}),
    ("GET", PAGES + "compare/?other={other}", {}),
    ("GET", API + "observations/{own_observation}/evidence/{digest}/", {}),
    ("GET", PAGES + "observations/{own_observation}/evidence/{digest}/", {}),
    ("GET", "/api/v1/evaluations/{own_evaluation}/files/{file}/", {}),
    ("GET", "/evaluations/{own_evaluation}/files/{file}/", {}),
    ("GET", "/admin/audits/prompt/?audit__id__exact={other_id}", {}),
    ("POST", API + "versions/fact/", FACT | {"supersedes": "{cited_fact}"}),
    ("POST", PAGES + "versions/new/fact/", FACT | {"supersedes": "{cited_fact}"}),
    ("POST", API + "versions/prompt/", WORDING),
    ("POST", PAGES + "versions/new/prompt/", WORDING),
    ("POST", API + "alarms/", ALARM),
    ("POST", PAGES + "alarms/raise/", ALARM),
    ("POST", API + "participants/find/", {"known_as": "{pseudonym}"}),
    ("POST", API + "participants/find/", {"known_as": "{contact}"}),
    ("POST", PAGES + "erasure/", {"known_as": "{contact}"}),
    ("POST", PAGES + "removals/", {"request": "{removal}", "decision": "approve"}),
    ("PUT", API + "crossings/US/en/", {"fact": "{cited_fact}", "evidence": "Read.", "revision": 0}),
    ("POST", "/api/v1/judging/items/{own_item}/rating/", RATING),
    ("POST", "/judging/items/{own_item}/", RATING),
    ("POST", "/api/v1/evaluations/", {"name": "Mine", "audit": "{other}"}),
    ("POST", "/evaluations/new/", {"name": "Mine", "audit": "{other_id}"}),
    ("POST", "/api/v1/tokens/", {"name": "Mine", "audit": "{other}"}),
    ("POST", "/account/tokens/", {"name": "Mine", "audit": "{other_id}"}),
]


def test_another_audits_id_in_a_body_or_filter_is_one_that_does_not_exist(world, own):
    audit, user = world.neighbour, world.outsider
    evaluation = Evaluation(name="Own evaluation", audit=audit)
    create_evaluation(evaluation, actor=user)
    own |= {"own_observation": seen(audit).pk, "own_evaluation": evaluation.pk}
    observe(audit, language="tr")
    own |= {"own_item": next_item(actor=user).pk, "own_slot": open_slot(audit).number}
    observation = world.audit.observations.get(pk=world.ids["observation"])
    foreign = {
        name: world.ids[name] for name in ("cited_fact", "prompt", "removal", "file", "digest")
    }
    foreign |= {
        "code": observation.code,
        "pseudonym": observation.participant.pseudonym,
        "contact": "demo-participant@example.org",
        "other": world.draft.slug,
        "other_id": world.draft.pk,
    }
    real, found = own | foreign, []
    missing = own | {name: unused(name, value) for name, value in foreign.items()}
    for method, address, body in IN_BODIES_AND_FILTERS:
        found += difference(world.callers["outsider"], method, address, real, missing, body)
    capture = {"prompt": "{prompt}", "answer": "Telescopes.", "rank": 0}
    for address in (API + "slots/{own_slot}/observations/", PAGES + "capture/{own_slot}/"):
        found += difference(Visitor(auditor_of(audit)), "POST", address, real, missing, capture)
    assert not found, "\n".join(found)


def test_no_list_or_page_of_ones_own_names_another_audit(world, own):
    rows = [row for row in PRIVATE if "GET" in row.allowed and row.names <= COMMON]
    addresses = [address for row in rows for address in world.addresses(row, **own)]
    secrets = [script.PRODUCT, world.draft.product, world.audit.code_name, world.evaluation.name]
    secrets += ["demo-lead", "Demo lead", "bicycles", "Stranded audit"]
    assert showing(world.callers["outsider"].crawl(addresses), secrets) == {}
