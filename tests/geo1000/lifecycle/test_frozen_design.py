"""Every way to change a frozen design fails."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event
from time import sleep
from uuid import uuid4

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import ProtectedError
from django.urls import reverse

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.design import drafts
from panels.audits.design.versions import design_models
from panels.audits.models import (
    Audit,
    DesignVersion,
    Entity,
    EntityName,
    Language,
    Product,
    ReferenceFact,
)
from panels.collecting.models import ModelChoice
from panels.core.errors import Refused
from panels.countries.models import Country
from panels.fieldwork.models import Slot
from sentinels.cycle.raising import raise_frequency
from sentinels.models import Priority
from tests.factories import make_draft

MODELS = [*design_models(), Slot]


@pytest.fixture
def whole(draft, lead):
    """Frozen, with a row in every table of the design."""
    EntityName.objects.create(audit=draft, name="Example Instruments", script="Latn")
    Priority.objects.create(audit=draft, country="MT", factors={"MARKET": 1})
    product = Product.objects.create(audit=draft, name="Orion AI")
    Entity.objects.create(audit=draft, name="Example Instruments")
    ModelChoice.objects.create(audit=draft, product=product, provider="openai", model="orion-1")
    freeze(draft, actor=lead)
    raise_frequency(draft, "MT", "SF-3", reason="A new office", actor=lead)
    return draft


def refused(write):
    with pytest.raises(IntegrityError, match=r"frozen|never"), transaction.atomic():
        write()


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.mark.parametrize("model", MODELS)
def test_no_row_can_be_added_changed_or_removed(whole, lead, model):
    elsewhere = make_draft(lead)
    rows = model.objects.filter(audit=whole)
    table, twin = model._meta.db_table, rows.first()
    twin.pk = None
    refused(lambda: model.objects.bulk_create([twin]))
    refused(lambda: rows.update(audit=elsewhere))
    refused(lambda: sql(f"UPDATE {table} SET id = id + 100000 WHERE audit_id = {whole.pk}"))
    refused(lambda: sql(f"DELETE FROM {table} WHERE audit_id = {whole.pk}"))
    with pytest.raises((IntegrityError, ProtectedError)), transaction.atomic():
        rows.delete()


def test_a_drafts_row_cannot_be_moved_into_a_frozen_design(whole, lead):
    facts = ReferenceFact.objects.filter(audit=make_draft(lead))
    refused(lambda: facts.update(audit=whole))


@pytest.mark.parametrize("change", [{"frozen_at": None}, {"seed": 2}, {"estimate": 50}])
def test_the_audit_cannot_be_thawed_or_reseeded(whole, change):
    refused(lambda: Audit.objects.update(**change))


def test_a_version_cannot_be_rewritten(whole):
    refused(lambda: DesignVersion.objects.update(design={}))
    refused(lambda: sql("DELETE FROM audits_designversion"))


def test_a_row_cannot_slip_in_under_an_old_or_a_missing_version(whole):
    def add_fact(version):
        ReferenceFact.objects.create(
            audit=whole, statement="Late", source="?", as_of="2027-01-01", amendment_id=version
        )
        connection.check_constraints()

    refused(lambda: add_fact(whole.versions.last().pk))
    with pytest.raises(IntegrityError, match="foreign key"), transaction.atomic():
        add_fact(uuid4())


def test_pages_api_and_admin_refuse(whole, lead, client, api):
    lead.is_staff = True
    lead.save()
    client.force_login(lead)
    fact = ReferenceFact.objects.get()
    fields = {"revision": 0, "statement": "Changed", "source": "?", "as_of": "2027-01-01"}
    page = client.post(reverse("audits:facts-edit", args=[whole.slug, fact.pk]), fields)
    assert "The design is frozen" in page.text
    reply = api(lead).patch(f"/api/v1/audits/{whole.slug}/facts/{fact.pk}/", fields)
    assert (reply.status_code, reply.json()["rule"]) == (409, "CH07-N07")
    admin = reverse("admin:audits_referencefact_change", args=[fact.pk])
    assert (client.get(admin).status_code, client.post(admin, fields).status_code) == (200, 403)
    assert ReferenceFact.objects.get().statement == fact.statement


def on_own_connection(work):
    def run():
        try:
            return work()
        finally:
            connection.close()

    return run


def edit_by_action(audit, lead):
    language = Language(audit=audit, tag="de", reason="Late")
    drafts.save_record(language, actor=lead)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    "write",
    [
        lambda audit, lead: Country.objects.create(audit=audit, code="DE", population=1),
        lambda audit, lead: Country.objects.update(status="CE-1"),
        edit_by_action,
    ],
)
def test_a_write_that_races_the_freeze_fails(draft, lead, write):
    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            freeze(draft, actor=lead)
            racing = pool.submit(on_own_connection(lambda: write(draft, lead)))
            sleep(0.3)
        with pytest.raises((IntegrityError, Refused), match="frozen"):
            racing.result()


@pytest.mark.django_db(transaction=True)
def test_a_write_that_wins_the_race_is_in_the_frozen_design(draft, lead):
    written = Event()

    @on_own_connection
    @transaction.atomic
    def write_slowly():
        Country.objects.create(audit=draft, code="DE", population=1)
        written.set()
        sleep(0.3)

    with ThreadPoolExecutor() as pool:
        pool.submit(write_slowly)
        written.wait(30)
        version = freeze(draft, actor=lead)
    assert "DE" in [country["code"] for country in version.design["country"]]
