"""From a reply to a card that verifies."""

import csv
import json
from datetime import timedelta
from itertools import chain, repeat
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from django.db import connection
from django.test import Client
from django.utils import timezone

from geo1000.cli import main
from geo1000.operations.integrity import faults
from geo1000.publishing.actions import approve, ask
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.full_bundle.actions import export
from geo1000.publishing.outdated import reasons_to_correct
from geo1000.publishing.replies.models import ReplyLink, StatementText
from geo1000.publishing.replies.offering import erase_statement, revoke
from geo1000.publishing.replies.replying import finish, give_statement
from geo1000.results.recompute import recompute
from panels.audits.waves import open_wave
from panels.core.database.guards import drop_guards
from panels.core.errors import Refused
from panels.judging.models import AppealText
from tests.factories import make_frozen, make_member
from tests.geo1000.publishing.helpers import close, publish
from tests.geo1000.publishing.replies.helpers import (
    EVIDENCE,
    STATEMENT,
    disputed,
    failures,
    hear,
    judge_wave,
    judged_audit,
    offer,
)
from tests.geo1000.publishing.tampering import replace, rewrite_ledger, run_verify, unpack
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge, make_judge
from tests.reading import words_of


def page_of(card):
    return words_of(Client().get(card.get_absolute_url()).text)


def test_an_upheld_dispute_stands_beside_the_score_on_a_card_that_verifies(lead, tmp_path):
    audit = judged_audit(lead)
    link, silent = offer(audit), offer(audit, "Vega Chat")
    disputed(link, failures(audit)[0])
    give_statement(link, STATEMENT)
    hear(make_judge(audit, "fresh"))
    finish(link)
    with pytest.raises(Refused, match="Vega Chat may reply until"):
        publish(audit)
    finish(silent)

    card = publish(audit)

    [score] = card.card["right_of_reply"]["scores"]
    assert score["first"] == card.card["waves"]["1"]["Example Instruments"]["Orion AI"]["score"]
    assert (score["first"]["value"], score["applied"]["value"]) == (0.5, 0.75)
    page = page_of(card)
    for shown in (
        *("Disputes upheld by a fresh judge: 1 of 1.", "corrected <b>this</b>."),
        *("As first judged 50.0", "With upheld disputes 75.0", "No statement has come."),
        "No link was made for Example Instruments.",
    ):
        assert shown in page
    assert run_verify(card.bundle.path, "--fingerprint", card.fingerprint).exit_code == 0
    recompute(audit)
    assert (reasons_to_correct(audit), list(faults())) == ([], [])
    printed = CliRunner().invoke(main, ["card", card.bundle.path]).output
    assert all(words in printed for words in ("75.0", "Statement: “We have since corrected"))

    bag = unpack(card.bundle.path, tmp_path / "bag")
    public = "".join(path.read_text() for path in bag.rglob("*") if path.is_file())
    assert "price list" not in public
    assert failures(audit)[0].code not in public
    replace(bag / "data/record.json", '"state": "upheld"', '"state": "rejected"')
    rewrite_ledger(bag)
    assert "right_of_reply" in str(verify(bag).faults)
    with ZipFile(export(audit, actor=lead)) as full:
        table = full.read("data/evidence/reply_dispute.csv").decode("utf-8-sig")
    [row] = csv.DictReader(table.splitlines())
    assert (row["state"], row["ruling"], row["evidence"]) == ("upheld", "PASS", EVIDENCE)


def test_a_population_card_gives_its_score_with_the_disputes_applied(lead):
    audit = make_frozen(lead, exploratory=2)
    slots = audit.slots.filter(panel="POPULATION", wave__number=1)[:8]
    askers = chain(["auditor"], repeat("participant"))
    answers = [observe(audit, slot=slot, asker=next(askers)) for slot in slots]
    for answer in answers:
        judge(answer, "ISSUE" if answer == answers[0] else "PASS")
    close(audit)
    disputed(link := offer(audit, audit.entity, "entity"), answers[0])
    hear(make_judge(audit, "fresh"))
    finish(link)

    card = publish(audit)

    [score] = card.card["right_of_reply"]["scores"]
    assert score["first"]["value"] == card.card["population_score"]["value"] < 1
    assert score["applied"]["value"] == pytest.approx(1)
    assert "With upheld disputes 100" in page_of(card)
    assert run_verify(card.bundle.path).exit_code == 0


def test_neither_revoking_nor_erasing_hides_a_reply(lead):
    audit = judged_audit(lead)
    link, erased = offer(audit), offer(audit, "Vega Chat")
    disputed(link, failures(audit)[0])
    for one in (link, erased):
        give_statement(one, f"The words of {one.name}.")
        revoke(one, actor=lead)
    erase_statement(erased, "It names a customer.", actor=lead)
    hear(make_judge(audit, "fresh"), "ISSUE")
    finish(offer(audit))

    card = publish(audit)

    page = page_of(card)
    assert page.count("The link was revoked on") == 2
    for shown in ("The words of Orion AI.", "Not upheld: 1.", "given: It names a customer."):
        assert shown in page
    assert "words of Vega" not in json.dumps(card.card)
    assert list(faults()) == []


def test_a_link_holds_up_its_own_waves_until_its_deadline(lead, monkeypatch):
    audit = judged_audit(lead)
    assert "right_of_reply" not in json.dumps(publish(audit).card)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    judge_wave(audit, 2)
    reviewer = make_member(audit, "reviewer")
    request = ask(audit, reason="A new wave.", actor=lead)

    link = offer(audit)

    assert (link.first_wave, link.last_wave) == (2, 2)
    recompute(audit)
    assert reasons_to_correct(audit) == []
    with pytest.raises(Refused, match="has changed"):
        approve(request, actor=reviewer)
    monkeypatch.setattr(timezone, "now", lambda: link.expires_at + timedelta(seconds=1))
    page = page_of(approve(ask(audit, reason="A new wave.", actor=lead), actor=reviewer))
    for shown in ("No verdict has been disputed.", "Waves that no link showed: 1."):
        assert shown in page


def test_the_check_finds_an_altered_reply(lead):
    audit = judged_audit(lead)
    give_statement(link := offer(audit), STATEMENT)
    appeal = disputed(link, failures(audit)[0])
    connection.check_constraints()
    drop_guards()

    AppealText.objects.update(evidence="Nothing.")
    StatementText.objects.all().delete()
    ReplyLink.objects.update(expires_at=timezone.now())

    assert [fault.partition(": ")[2] for fault in faults()][1:] == [
        f"The reply link with id {link.pk} was altered.",
        f"The evidence of dispute {appeal.pk} is missing or altered.",
        f"The statement of reply link {link.pk} is missing or altered.",
    ]
