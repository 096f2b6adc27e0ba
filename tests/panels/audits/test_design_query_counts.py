"""More facts, amendments or members cost no further query."""

from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext

from geo1000.lifecycle.amendments.actions import mend_prompt
from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.design.prompts import save_prompt
from panels.audits.design.registration import show_registration
from panels.audits.models import EntityName, Prompt, PromptText, ReferenceFact, Role
from sentinels.cycle.raising import raise_frequency
from sentinels.models import Priority
from tests.factories import make_draft, make_member

ADDRESSES = (
    *(f"/audits/{{}}/{page}/" for page in ("names", "facts", "cycle/priorities", "cycle/matrix")),
    *(f"/audits/{{}}/{page}/" for page in ("countries", "prompts", "versions", "team", "ledger")),
    *(f"/api/v1/audits/{{}}/{one}/" for one in ("facts", "prompts", "versions", "team")),
    *("/registrations/{}/", "/admin/audits/prompttext/"),
)
PLACES = [("US", "en"), ("TR", "tr"), ("EG", "ar"), ("FR", "fr")]


def designed(lead, size):
    audit = make_draft(lead, cells=dict.fromkeys(PLACES[:size], 1000), waves=size)
    for country, language in PLACES[:size]:
        wordings = {tag: "Who?" for _, tag in PLACES[:size]}
        save_prompt(Prompt(audit=audit, name=country), wordings=wordings, actor=lead)
        Priority.objects.create(audit=audit, country=country, factors={})
        EntityName.objects.create(audit=audit, name=country, script="Latn")
        ReferenceFact.objects.create(audit=audit, statement="So", source="It", as_of=date.min)
        member = make_member(audit, Role.VIEWER, f"{language}{size}")
        audit.log("team.joined", actor=lead, user=member.pk)
    return audit


def amend(audit, lead, size):
    freeze(audit, actor=lead)
    show_registration(audit, public=True, actor=lead)
    for country, language in PLACES[:size]:
        raise_frequency(audit, country, "SF-3", reason="Watch it", actor=lead)
        wording = PromptText(prompt=audit.prompt_set.first(), language=language, text="What?")
        mend_prompt(audit, wording, reason="Clearer", actor=lead)


def test_a_larger_design_takes_no_more_queries(site, lead):
    def count(address):
        with CaptureQueriesContext(connection) as queries:
            assert site.get(address).status_code == 200, address
        return len(queries)

    def counts(size):
        audit = designed(lead, size)
        amend(audit, lead, size)
        return {address: count(address.format(audit.slug)) for address in ADDRESSES}

    designed(lead, 1)  # the admin shows its filter only from two audits on
    assert counts(2) == counts(4)


def test_saving_a_prompt_takes_no_query_for_each_wording(draft, lead):
    def count(name, *tags):
        with CaptureQueriesContext(connection) as queries:
            prompt = Prompt(audit=draft, name=name)
            for text in ("Who?", "What?"):
                save_prompt(prompt, wordings=dict.fromkeys(tags, text), actor=lead)
        return len(queries)

    assert count("One", "en") == count("Three", "en", "tr", "ar")
