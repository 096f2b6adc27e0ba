from contextlib import nullcontext
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from panels.audits.models import Audit, Wave
from panels.core.database.prepared import ROWS_IN_AN_INSERT, insert, prepared, update
from panels.fieldwork.models import Participant, Slot


@prepared
def _slots(slug, number):
    return Slot.objects.filter(audit__slug=slug, number__lte=number).select_related("wave")


def fields_of(record):
    return {field.name: getattr(record, field.attname) for field in record._meta.concrete_fields}


def test_a_prepared_query_reads_what_the_orm_reads(frozen, django_assert_num_queries):
    for number in (0, 1, 3, 1):
        with django_assert_num_queries(1):
            found = {s.pk: (fields_of(s), fields_of(s.wave)) for s in _slots(frozen.slug, number)}
        expected = frozen.slots.filter(number__lte=number)
        assert found == {s.pk: (fields_of(s), fields_of(s.wave)) for s in expected}
        assert len(found) == number


def test_an_argument_stays_a_value(frozen):
    assert _slots("' OR ''='%s", 5) == []


def test_a_number_beyond_the_database_matches_no_record(frozen):
    numbered = prepared(lambda number: Slot.objects.filter(number=number))
    assert numbered(10**30) == []


def test_times_are_compared_as_the_database_stores_them(frozen):
    opened_before = prepared(
        lambda time: Wave.objects.filter(opened_at__lt=time).values_list("number", "opened_at")
    )
    opened_at = frozen.wave_set.get(number=1).opened_at
    assert opened_before(opened_at) == []
    assert opened_before(opened_at + timedelta(microseconds=1)) == [(1, opened_at)]


def test_each_inserted_record_gets_its_own_id(frozen):
    count = 2 * ROWS_IN_AN_INSERT + 1
    people = [Participant(audit=frozen, pseudonym=f"p{n}") for n in range(count)]
    insert(*people)
    stored = dict(Participant.objects.values_list("pk", "pseudonym"))
    assert stored == {person.pk: person.pseudonym for person in people}
    assert len(stored) == count


def test_an_update_says_whether_the_record_is_there(frozen):
    person, now = Participant.objects.create(audit=frozen, pseudonym="p"), timezone.now()
    assert update(person, erased_at=now)
    assert Participant.objects.get().erased_at == person.erased_at == now
    assert not update(Participant(pk=person.pk + 1), erased_at=now)


def test_a_record_with_history_is_refused(draft):
    with pytest.raises(AssertionError, match="history"):
        update(draft, name="Unrecorded")
    assert Audit.objects.get().name != "Unrecorded"


@pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL keeps plans")
@pytest.mark.parametrize("counted", [False, True])
def test_the_server_keeps_the_statement(frozen, counted, django_assert_num_queries):
    alias = f"kept_{counted}"
    slots = prepared(lambda pk: Slot.objects.filter(pk=pk).annotate(**{alias: F("number")}))
    with django_assert_num_queries(3) if counted else nullcontext():
        for _ in range(3):
            slots(1)
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        assert any(alias in statement for (statement,) in cursor.fetchall())
