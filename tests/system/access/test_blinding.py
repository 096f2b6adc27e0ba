"""Crawls of all that someone can read, for what they must not learn.

Where no word would give a secret away, the crawl is made twice, in two worlds that differ only in
that secret, and the two must read the same.
"""

import json
import re
from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.db import connection

from geo1000.demo import script
from geo1000.results.recompute import recompute
from panels.audits.models import Membership
from panels.audits.team.invitations import invite
from panels.audits.waves import open_wave
from panels.core import jobs
from panels.core.models import Job
from panels.fieldwork.models import Contact, Evidence, ObservationText
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.judging.models import Item
from panels.judging.queue import next_item
from tests.factories import make_user
from tests.geo1000.publishing.helpers import close, publish
from tests.panels.fieldwork.helpers import observe, screenshot
from tests.panels.judging.helpers import judge, make_judge, rate_as
from tests.question_audits import make_question_audit
from tests.reading import words_of
from tests.system.access.table import ROWS
from tests.system.access.visitor import Visitor, showing, undone

# These have nothing of an audit's answers.
ELSEWHERE = ("/account/", "/admin/", "/people/", "/api/v1/schema/", "/api/v1/docs/")
READABLE = [
    row
    for row in ROWS
    if "GET" in row.allowed
    and not row.address.startswith(ELSEWHERE)
    and not row.names & {"draft", "private_key", "entry_key"}
]
PRIVATE = [row for row in READABLE if "anonymous" not in row.allowed["GET"]]
ANSWER = f"As {script.PRODUCT}, I can say that it makes kaleidoscopes and telescopes."


@contextmanager
def other_world():
    """Undone whole: PostgreSQL would otherwise give the second world's rows other ids."""
    if connection.vendor == "sqlite":
        with undone():
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT sequencename, coalesce(last_value, 1), last_value IS NOT NULL FROM pg_sequences"
        )
        sequences = cursor.fetchall()
        with undone():
            yield
        cursor.executemany("SELECT setval(%s, %s, %s)", sequences)


def crawl(world, visitor, rows=PRIVATE, **ids):
    return visitor.crawl(address for row in rows for address in world.addresses(row, **ids))


def member(world, *roles):
    user = make_user("crawler")
    for role in roles:
        Membership.objects.create(audit=world.audit, user=user, role=role)
    return user


def ids_of(answer):
    return {
        "observation": answer.pk,
        "participant": answer.participant_id,
        "digest": answer.evidence.get().digest,
        "slot": answer.slot.number,
    }


def assert_alike(first, second):
    def parting(address):
        one, other = (str(replies[address].steady()) for replies in (first, second))
        at = next(i for i, pair in enumerate(zip(one, other, strict=False)) if len(set(pair)) > 1)
        return f"{address}: {one[max(at - 60, 0) : at + 60]} / {other[at : at + 60]}"

    telling = [parting(a) for a in first if first[a].steady() != second[a].steady()]
    assert not telling, "\n".join(telling)


@pytest.fixture
def answer(world):
    capture = {"screenshots": [screenshot("teal")], "model_label": "zephyr-9"}
    return observe(world.audit, ANSWER, language="am", panel="FAIRNESS", **capture)


@pytest.mark.parametrize("also", [None, "lead", "auditor", "reviewer", "viewer"])
def test_a_judge_learns_nothing_of_an_item_but_its_masked_answer(world, answer, also):
    user = member(world, *filter(None, [also]))
    make_judge(world.audit, "crawler", languages=["am"])
    item = next_item(actor=user)
    Item.objects.filter(pk=item.pk).update(observation=answer)
    visitor, crawls = Visitor(user), []
    for outcome in ("PASS", "CRITICAL"):
        with other_world():
            rate_as(world.team.second_judge, answer, outcome, note="A private remark")
            recompute(world.audit)
            crawls.append(crawl(world, visitor, item=item.pk, **ids_of(answer)))
    assert_alike(*crawls)

    replies = crawls[1]
    sheets = [f"/judging/items/{item.pk}/", f"/api/v1/judging/items/{item.pk}/"]
    assert list(showing(replies, ["kaleidoscopes"])) == sheets
    assert showing(replies, ["A private remark", ids_of(answer)["digest"]]) == {}
    # Any other role knows the audit, but not from the judges' side of the site.
    blind = {a: r for a, r in replies.items() if not also or re.match("(/api/v1)?/judging/", a)}
    identities = [script.PRODUCT, "zephyr-9", answer.code, answer.participant.pseudonym, "Ethiopia"]
    assert showing(blind, identities) == {}


@pytest.mark.parametrize("also", [None, "lead"])
def test_a_judge_cannot_tell_a_question_audits_products_apart(world, also):
    """The worlds differ in another judge's rating and, for a mere judge, in who gave the answer."""
    audit = make_question_audit(world.team.lead, name="Blind league", judging_plan="double")
    other, user = make_judge(audit, "other-judge"), make_judge(audit, "crawler", languages=["en"])
    if also:
        audit.memberships.create(user=user, role=also)
    places = list(missing_answers(audit, 1))[:2]
    origins, labels = ("api", "import"), ("zephyr-9", "kestrel-2")
    visitor, crawls, item = Visitor(user), [], uuid4()
    rows = [
        row for row in PRIVATE if row.names & {"audit", "questions"} or "judging" in row.address
    ]
    for outcome, which in (("PASS", 0), ("CRITICAL", 0 if also else 1)):
        with other_world():
            said = f"{places[which].product} ({labels[which]}) says: it makes kaleidoscopes."
            given = Answer(places[which], said, model_label=labels[which])
            (answer,) = store_answers(audit, [given], origins[which], actor=None)
            Item.objects.filter(pk=next_item(actor=user).pk).update(id=item)
            rate_as(other, answer, outcome, note="A private remark")
            recompute(audit)
            slugs = {"audit": audit.slug, "questions": audit.slug, "code_name": audit.code_name}
            ids = {"item": item, "answer": answer.pk, "observation": answer.pk}
            crawls.append(crawl(world, visitor, rows, **slugs, **ids))
    assert_alike(*crawls)

    replies = crawls[1]
    sheets = [f"/judging/items/{item}/", f"/api/v1/judging/items/{item}/"]
    assert list(showing(replies, ["kaleidoscopes", "A private remark"])) == sheets
    blind = {a: r for a, r in replies.items() if not also or re.match("(/api/v1)?/judging/", a)}
    assert showing(blind, ["Orion", "Vega", *labels, answer.code, audit.name]) == {}


@pytest.mark.parametrize("role", ["auditor", "viewer"])
def test_a_question_audit_keeps_verdicts_from_auditors_and_records_from_viewers(world, role):
    audit, crawls = world.questions, []
    rows = [row for row in PRIVATE if row.names & {"audit", "questions"}]
    answer = audit.observations.get(pk=world.ids["answer"])
    rater = make_judge(audit, "other-judge")
    for outcome in ("PASS", "CRITICAL")[role == "viewer" :]:
        with other_world():
            rate_as(rater, answer, outcome)
            recompute(audit)
            ids = {"audit": audit.slug, "observation": answer.pk, "cited_fact": 0}
            crawls.append(crawl(world, world.callers[role], rows, **ids))
    assert showing(crawls[0], [answer.text.answer])
    assert bool(showing(crawls[0], [answer.code, answer.digest])) == (role == "auditor")
    assert_alike(crawls[0], crawls[-1])


def test_a_judge_is_invited_under_the_code_name(world, settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    invite(world.audit, "judge@example.org", roles=["judge"], by_email=True, actor=world.team.lead)
    jobs.run(Job.objects.latest("created_at").pk)
    [message] = mailoutbox
    assert script.PRODUCT not in message.subject + message.body


@pytest.mark.parametrize("also", [[], ["lead", "reviewer", "viewer"]], ids=["alone", "and more"])
def test_an_auditor_learns_no_verdict_while_the_wave_is_open(world, answer, also):
    visitor, crawls = Visitor(member(world, "auditor", *also)), []
    for outcome in ("PASS", "ISSUE" if also else "CRITICAL"):
        with other_world():
            world.agree(answer, outcome)
            recompute(world.audit)
            crawls.append(crawl(world, visitor, **ids_of(answer)))
        answer.refresh_from_db()
    assert showing(crawls[0], ["kaleidoscopes"])
    assert_alike(*crawls)


@pytest.mark.parametrize("caller", ["viewer", "anonymous"])
def test_a_viewer_and_the_public_see_no_participant_answer_or_evidence(world, caller):
    audit = world.audit
    secrets = [
        *audit.participants.values_list("pseudonym", flat=True),
        *audit.observations.values_list("code", flat=True),
        *Contact.objects.values_list("details", flat=True),
        *Evidence.objects.values_list("digest", flat=True),
        "[synthetic ",
    ]
    assert ObservationText.objects.filter(answer__contains="[synthetic ").exists()
    assert showing(crawl(world, world.callers[caller], READABLE), secrets) == {}


def scores_in(data):
    if isinstance(data, dict):
        for key, value in data.items():
            if value and re.search("(^|_)(score|unknown_range|floor|gap|difference)$", key):
                yield key, value
            yield from scores_in(value)
    elif isinstance(data, list):
        for value in data:
            yield from scores_in(value)


def test_nothing_shows_a_score_under_the_threshold(world):
    """In each of two waves one of three Turkish answers passes: 33.3 and 66.7 must not appear."""
    audit, lead = world.neighbour, world.outsider
    for number in (1, 2):
        if number > 1:
            open_wave(audit.wave_set.get(number=number), actor=lead)
        for outcome in ("PASS", "ISSUE", "ISSUE"):
            judge(observe(audit, language="tr"), outcome)
        close(audit)
    publish(audit)
    recompute(audit)
    rows = [row for row in READABLE if "audit" in row.names]
    ids = {"audit": audit.slug, "cited_fact": 0, "request": audit.publication_requests.get().pk}
    replies = crawl(world, world.callers["outsider"], rows, **ids)
    replies |= Visitor(lead).crawl([f"/audits/{audit.slug}/crossings/TR/tr/"])

    data = {a: json.loads(r.text) for a, r in replies.items() if r.text.startswith('{"')}
    assert f"/api/v1/audits/{audit.slug}/figures/" in data
    assert {a: found for a, one in data.items() if (found := list(scores_in(one)))} == {}
    pages = {a: r.text for a, r in replies.items() if r.text.startswith("<!doctype")}
    assert "2 of 6" in pages[f"/cards/{audit.slug}/"]
    for address, page in pages.items():
        lines = map(words_of, re.findall(r"<tr\b.*?</tr>|<li\b.*?</li>", page, re.DOTALL))
        scored = [line for line in lines if re.search(r"(Turkish|Türkiye).*\b(33|6[67])[.%]", line)]
        assert not scored, address
