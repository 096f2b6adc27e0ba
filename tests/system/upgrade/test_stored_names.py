from importlib import import_module
from inspect import signature

import pytest
from django.apps import apps
from django.utils.module_loading import import_string

from geo1000.stored_names import IMPORTS, JOBS
from panels.core.models import Upload

RENAMING = import_module("panels.core.migrations.0002_stored_names")
RELEASED_ARGUMENTS = {
    "amend.fact": "audit_id reason",
    "amend.reserves": "audit_id reason wave count",
    "audit.copy": "source purpose",
    "audit.freeze": "audit",
    "card.approve": "request",
    "card.request": "audit last_wave reason",
    "check.ledger": "ledger_id",
    "check.records": "",
    "erase": "key",
    "full_bundle": "audit",
    "import": "upload layout",
    "links": "audit choice",
    "mail": "message",
    "timestamp": "audit subject which",
}


def test_each_name_leads_to_the_code_that_is_stored_under_it():
    for path in [*JOBS.values(), *IMPORTS.values()]:
        code = import_string(path)
        assert f"{code.__module__}.{code.__name__}" == path


@pytest.mark.parametrize("name", RENAMING.JOBS.values())
def test_a_job_that_the_release_queued_can_still_be_called(name):
    arguments = dict.fromkeys(RELEASED_ARGUMENTS[name].split())
    assert signature(import_string(JOBS[name])).bind("job", **arguments)


def test_an_upload_that_waits_gets_its_name(lead):
    for path in RENAMING.IMPORTS:
        Upload.objects.create(actor=lead, name="rows.csv", kind=path, options={})
    RENAMING.rename(apps, None)
    kinds = set(Upload.objects.values_list("kind", flat=True))
    assert len(kinds) == len(RENAMING.IMPORTS)
    assert kinds <= IMPORTS.keys()
