from datetime import date

import pytest

from geo1000.lifecycle.amendments.facts import amend_facts
from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.design.drafts import designing
from panels.audits.design.versions import altered_sections, amending
from panels.audits.facts.actions import copies_of, follow_question, store_facts
from panels.audits.facts.tables import export_facts, read_facts
from panels.audits.models import Audit
from panels.tables.faults import BadInput

HEADER = "fact,source,entity,questions,valid_from,valid_until,corrects"
RATE = "The fee is 2%.,Price list,example instruments,Prices,2026-01-01"


@pytest.fixture
def take(tmp_path, question_draft, lead):
    """Store these rows as the audit's state allows, and give what the reader found."""

    def run(*rows, header=HEADER):
        audit = Audit.objects.get(pk=question_draft.pk)
        (path := tmp_path / "facts.csv").write_text("\n".join([header, *rows]))
        table = read_facts(audit, path)
        if not audit.frozen:
            with designing(audit, "referencefact", actor=lead):
                store_facts(audit, table.new + table.changed, actor=lead)
        elif table.new:
            with amending(audit, "The monthly update.", actor=lead) as amendment:
                amend_facts(amendment, table.new)
        return table

    return run


def faults(take, *rows):
    with pytest.raises(BadInput) as refusal:
        take(*rows)
    return [(fault.row, fault.column) for fault in refusal.value.faults]


def test_a_table_fills_a_draft_and_a_second_one_edits_it(take, question_draft, lead):
    (fact,) = take(f"{RATE},,").new
    assert (fact.entity.name, fact.questions) == ("Example Instruments", ["prices"])
    again = take(f"{RATE},,")
    assert (again.new, again.changed, len(again.missing)) == ([], [], 1)
    take("The fee is 2%.,Tariff,Example Instruments,prices; identity,2026-01-01,31.12.2026,")
    fact.refresh_from_db()
    assert (fact.source, fact.valid_until) == ("Tariff", date(2026, 12, 31))
    assert (fact.questions, fact.history.count()) == (["identity", "prices"], 2)

    follow_question(question_draft, "prices", "fees", lead)
    follow_question(question_draft, "identity", None, lead)
    fact.refresh_from_db()
    assert fact.questions == ["fees"]
    follow_question(question_draft, "fees", None, lead)
    assert question_draft.referencefact_set.get().questions == []


def test_each_fault_is_named_by_its_place_and_nothing_is_stored(take, question_draft):
    rows = ["A,,,,,,", "B,S,Nobody,,,,", "C,S,,prices; price,,,", "D,S,,,soon,,"]
    assert faults(take, *rows, f"{'E' * 2001},S,,,,,") == [
        *[(2, "source"), (3, "entity"), (4, "questions"), (5, "valid_from"), (6, "fact")]
    ]
    rows = ["A,S,,,2026-02-01,2026-01-31,", "B,S,,prices,,,", "B,T,,identity|prices,,,"]
    assert faults(take, *rows, "C,S,,,,,B") == [(2, "valid_until"), (4, "fact"), (5, "corrects")]
    assert question_draft.referencefact_set.count() == 1


def test_a_table_amends_frozen_facts_and_can_be_given_again(take, question_draft, lead):
    (old,) = take(f"{RATE},,").new
    freeze(question_draft, actor=lead)
    ended = f"{RATE},2026-01-31,"
    assert faults(take, ended) == [(2, "valid_until")]
    assert faults(take, RATE.replace("Price list", "Hearsay") + ",,") == [(2, "source")]
    assert faults(take, "New,S,,,,,No such fact") == [(2, "corrects")]

    rows = [ended, "The fee is 3%.,Price list,Example Instruments,prices,2026-02-01,,"]
    (new,) = take(*rows).new
    assert (new.series_id, old.valid_until, old.last_day) == (old.pk, None, date(2026, 1, 31))
    rows.append("The fee is 4%.,Tariff,Example Instruments,prices,2026-02-03,,The fee is 3%.")
    (right,) = take(*rows).new
    assert (right.supersedes_id, right.series_id) == (new.pk, old.pk)
    rows[0] = f"{RATE},2026-02-02,"
    assert take(*rows).new == []
    (wider,) = take(rows[2].replace("prices", "prices;identity")).new
    assert wider.questions == ["identity"]

    exported = b"".join(export_facts(question_draft, "csv")).decode("utf-8-sig").splitlines()
    table = take(*exported[1:], header=exported[0])
    assert (table.new, table.missing) == ([], [])
    assert altered_sections(Audit.objects.get(pk=question_draft.pk)) == []
    copies = copies_of(question_draft, question_draft.entities.in_bulk())
    assert [(one.statement, one.valid_until) for one in copies[1:3]] == [
        ("The fee is 2%.", date(2026, 2, 2)),
        ("The fee is 4%.", None),
    ]


def test_a_fact_about_the_only_entity_does_not_spread_to_a_later_rival(take, question_draft):
    client = question_draft.entities.get()
    assert take("It is old.,Register,,,,,").new[0].entity == client
    question_draft.entities.create(name="Rival Optics", role="rival")
    (general,) = take("It is old.,Register,,,,,", "Telescopes are taxed.,Law,,,,,").new
    assert (general.statement, general.entity) == ("Telescopes are taxed.", None)
