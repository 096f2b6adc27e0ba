"""No page or list asks the database more often for a larger design."""

from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext

from geo1000.workflow.amendments.actions import mend_prompt
from geo1000.workflow.freezing.actions import freeze
from panels.audits.design.prompts import save_prompt
from panels.audits.design.registration import show_registration
from panels.audits.models import EntityName, Prompt, PromptText, ReferenceFact, Role
from sentinels.cycle.design import raise_frequency
from sentinels.models import Priority
from tests.factories import make_draft, make_member

PAGES = (
    *("", "names/", "countries/", "languages/", "frame/", "prompts/", "prompts/export.csv"),
    *("facts/", "waves/", "guide/", "cycle/", "cycle/matrix/", "cycle/priorities/", "planner/"),
    *("freeze/", "versions/", "versions/new/prompt/", "team/", "ledger/"),
)
LISTS = (
    *("names/", "countries/", "languages/", "frame/", "prompts/", "facts/", "waves/", "plan/"),
    *("priorities/", "matrix/", "freeze/", "versions/", "team/", "ledger/"),
)
SITE = ("/", "/api/v1/audits/", "/admin/audits/audit/", "/admin/audits/prompttext/")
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

    def in_audit(audit, state):
        pages = {(state, page): f"/audits/{audit.slug}/{page}" for page in PAGES}
        lists = {(state, "api", one): f"/api/v1/audits/{audit.slug}/{one}" for one in LISTS}
        return {name: count(address) for name, address in (pages | lists).items()}

    def counts(size):
        audit = designed(lead, size)
        found = in_audit(audit, "draft")
        amend(audit, lead, size)
        found["registration"] = count(f"/registrations/{audit.slug}/")
        return found | in_audit(audit, "frozen") | {address: count(address) for address in SITE}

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
