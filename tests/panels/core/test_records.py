import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import IntegrityError, connection, transaction

from panels.audits.design import drafts
from panels.audits.models import Language
from panels.core.database.guards import drop_guards, require_guards
from panels.core.errors import Conflict
from panels.method.digests import first_broken


def test_an_edit_is_in_the_history_with_its_author(draft, lead):
    language = Language.objects.get(tag="tr")
    language.reason = "Home market"
    drafts.save_record(language, actor=lead)
    latest = language.history.latest()
    assert (latest.history_user, latest.reason) == (lead, "Home market")
    assert latest.prev_record.reason == "A main market"


def test_the_second_of_two_edits_is_a_conflict(draft, lead):
    first, second = Language.objects.get(tag="tr"), Language.objects.get(tag="tr")
    first.reason, second.reason = "First", "Second"
    drafts.save_record(first, actor=lead)
    with pytest.raises(Conflict):
        drafts.save_record(second, actor=lead)
    assert Language.objects.get(tag="tr").reason == "First"


@pytest.mark.parametrize("field", ["sequence", "at", "kind", "digest", "hash"])
def test_the_chain_shows_a_changed_entry(draft, lead, field):
    for number in range(3):
        draft.log("test.event", actor=lead, number=number)
    chain = [entry.link for entry in draft.ledger.entries.order_by("sequence")]
    assert first_broken(chain) is None
    chain[1][field] = chain[0][field]
    assert first_broken(chain) == 2


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE core_ledgerentry SET kind = 'other'",
        "DELETE FROM core_ledgerentry",
        "UPDATE core_ledger SET length = 0",
        "UPDATE core_ledger SET head = 'other'",
        "UPDATE audits_historicallanguage SET reason = 'other'",
        "DELETE FROM audits_historicallanguage",
        "DELETE FROM core_user",
    ],
)
def test_sql_cannot_rewrite_the_record(draft, statement):
    with pytest.raises(IntegrityError, match=r"never|only grows"), transaction.atomic():
        connection.cursor().execute(statement)


def test_a_table_cannot_be_replaced_or_emptied_whole(draft):
    connection.check_constraints()
    statement = {
        "sqlite": "INSERT OR REPLACE INTO core_ledgerentry SELECT * FROM core_ledgerentry",
        "postgresql": "TRUNCATE core_ledgerentry CASCADE",
    }[connection.vendor]
    with pytest.raises(IntegrityError, match="never deleted"), transaction.atomic():
        connection.cursor().execute(statement)


def test_the_site_does_not_start_without_its_guards(db):
    require_guards()
    drop_guards()
    with pytest.raises(ImproperlyConfigured, match="guards are missing"):
        require_guards()
