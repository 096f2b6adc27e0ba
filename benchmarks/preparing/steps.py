"""Each site has one audit."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.test import Client
from django.utils import timezone

from benchmarks.harness import seconds_for
from benchmarks.preparing.stored import store_study
from geo1000.results.recompute import recompute
from panels.audits.models import Audit, Role, Snapshot
from panels.audits.tokens.actions import create_token
from panels.core.imports.base import Layout, carry_out, receive
from panels.core.models import Job, User
from panels.fieldwork.capture import progress
from panels.fieldwork.keys import private_key
from panels.fieldwork.models import Assignment
from panels.fieldwork.private_links import invite
from panels.judging.models import Item
from panels.judging.queue import LEASE
from panels.observations.imports.observations import ObservationImport
from tests.factories import lead_of, make_frozen, make_member, make_user
from tests.panels.judging.helpers import make_judge


def empty_audit() -> dict[str, Any]:
    lead = new_lead()
    return {"slug": make_frozen(lead).slug, "token": _token(lead)}


def audit_in_the_field(slots: int, auditors: int) -> dict[str, Any]:
    audit = make_frozen(new_lead(), people_per_wave=slots)
    team = [make_member(audit, Role.AUDITOR, f"auditor-{n}") for n in range(auditors)]
    numbers = audit.slots.filter(wave__number=1).order_by("number").values_list("number", flat=True)
    return {"slug": audit.slug, "tokens": list(map(_token, team)), "slots": list(numbers[:slots])}


def consenting_people(slots: list[int]) -> list[tuple[str, int]]:
    """The key of each slot's private link, and the prompt that it asks."""
    audit = Audit.objects.get()
    chosen = audit.slots.filter(number__in=slots)
    invite(audit, chosen, actor=lead_of(audit))
    people = Assignment.objects.filter(slot__in=chosen, rank=0).order_by("slot__number")
    people.update(consented_at=timezone.now())
    people = people.select_related("participant", "slot__wave", "slot__audit")
    return [(private_key(person), progress(person.slot)[0][0].prompt_id) for person in people]


def leased_items(count: int, judges: int) -> list[tuple[str, str]]:
    """Two for each answer, so that every second rating writes a verdict."""
    audit = Audit.objects.get()
    team = [make_judge(audit, f"judge-{n}") for n in range(judges)]
    tokens = {judge: _token(judge) for judge in team}
    answers, until = list(audit.observations.order_by("pk")), timezone.now() + LEASE
    items = Item.objects.bulk_create(
        Item(observation=answers[n // 2], judge=team[n % judges], leased_until=until)
        for n in range(count)
    )
    return [(tokens[item.judge], str(item.pk)) for item in items]


def timed_import(path: str) -> float:
    """The job alone, from the stored upload to the commit."""
    audit = Audit.objects.get()
    lead = lead_of(audit)
    with Path(path).open("rb") as file:
        upload = receive(
            ObservationImport, File(file, "rows.csv"), {"slug": audit.slug}, actor=lead
        )
    layout: Layout = {"mapping": {}, "values": {}}
    return seconds_for(lambda: carry_out(Job(actor=lead), str(upload.pk), layout))


def stored() -> list[int]:
    audit = Audit.objects.get()
    return [audit.observations.count(), audit.ratings.count()]


def stored_study(folder: str, count: int) -> dict[str, Any]:
    lead = new_lead()
    audit = store_study(Path(folder), count, lead)
    judge = make_judge(audit)
    recompute_and_rest(audit)
    return {"slug": audit.slug, "token": _token(judge), "cookie": cookie_of(lead)}


def cookie_of(user: User) -> str:
    browser, name = Client(), settings.SESSION_COOKIE_NAME
    browser.force_login(user)
    return f"{name}={browser.cookies[name].value}"


def timed_recompute(repeats: int) -> tuple[float, str]:
    audit = Audit.objects.get()
    seconds = min(seconds_for(lambda: recompute_and_rest(audit)) for _ in range(repeats))
    return seconds, Snapshot.objects.get().card_json


def recompute_and_rest(audit: Audit) -> None:
    """No further one starts while pages are timed."""
    recompute(audit)
    Snapshot.objects.update(due_at=timezone.now() + timedelta(days=1))


def new_lead() -> User:
    lead: User = make_user("lead", may_create_audits=True)
    return lead


def _token(user: User) -> str:
    return create_token(name="Benchmark", scope="write", actor=user)[1]
