"""What makes each form of routes.txt succeed, beyond what its page fills in."""

from collections.abc import Callable
from typing import NamedTuple

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes

from geo1000.publishing.models import PublicationRequest
from geo1000.publishing.requests import cancel
from panels.audits.team.members import set_roles
from panels.audits.waves import close_wave
from panels.core.models import User
from sentinels.alarms.actions import raise_alarm
from sentinels.alarms.escalating import CHECKLIST
from tests.factories import PASSWORD, make_user
from tests.panels.core.account_steps import (
    NEW_ACCOUNT,
    NEW_PASSWORD,
    add_authenticator,
    current_code,
    sign_in,
)
from tests.panels.fieldwork.helpers import open_slot


class File(NamedTuple):
    text: str
    name: str = "file.csv"


class Form(NamedTuple):
    typed: dict
    # Given the world and the client. It may return other values for the names in braces.
    before: Callable | None
    # Where the form is, if not at the address that it is sent to.
    page: str | None


def form(before=None, page=None, /, **typed):
    return Form(typed, before, page)


def signed_out(world, client):
    client.logout()
    make_user("holder")


def just_signed_in(world, client):
    signed_out(world, client)
    sign_in(client, "holder@example.org")


def confirmed(world, client):
    just_signed_in(world, client)
    client.post("/account/reauthenticate/", {"password": PASSWORD})


def with_second_step(world, client):
    confirmed(world, client)
    holder = User.objects.get(email="holder@example.org")
    code = current_code(add_authenticator(holder))
    RecoveryCodes.activate(holder)
    return {"code": code}


def at_second_step(world, client):
    code = with_second_step(world, client)
    client.logout()
    sign_in(client, "holder@example.org")
    return code


def code_on_the_page(page):
    return current_code(page.context["form"].secret)


def with_the_wave_closed(world, client):
    close_wave(world.audit.wave_set.get(number=3), reason="Enough.", actor=world.team.lead)


def with_the_run_over(world, client):
    close_wave(world.collecting.wave_set.get(number=1), reason="Enough.", actor=world.team.lead)


def with_no_request_waiting(world, client):
    cancel(PublicationRequest.objects.get(pk=world.ids["request"]), actor=world.team.lead)


def with_a_free_slot(world, client):
    return {"slot": open_slot(world.audit, assignments=None).number}


def with_one_judge_left(world, client):
    set_roles(world.audit, world.team.second_judge, [], actor=world.team.lead)


def with_a_prompt(world, client):
    prompt = world.audit.prompt_set.get()
    return {"prompt": prompt.pk, "name": prompt.name}


def with_a_local_fact(world, client):
    return {"fact": world.audit.referencefact_set.get(country="US").pk}


def with_an_answer(world, client):
    return {"code": world.audit.observations.get(pk=world.ids["observation"]).code}


def with_a_minor_alarm(world, client):
    code, reviewer = with_an_answer(world, client)["code"], world.team.reviewer
    return {"alarm": raise_alarm(world.audit, code, "SA-6", evidence="Odd.", actor=reviewer).number}


WHY, EVIDENCE = {"reason": "It is needed."}, {"evidence": "Read."}
PASSWORDS = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
FACT = {"statement": "It has one factory.", "source": "Register", "as_of": "2026-01-01"}
ANSWER = {"answer": "It makes telescopes.", "asker": "participant"}
RATING = {"outcome": "NO_ANSWER", "drift": "MATCHED_LANGUAGE"}
QUESTION_DRAFT, ADDING = "/audits/{question_draft}/", "/audits/{questions}/versions/new/"
QUESTION = {"name": "owner", "wording-en": "Who owns {{entity}}?"}
QUESTION_TABLE = File("question,language,wording\nowner,en,Who owns {entity}?")
DRAFT, AUDIT = "/audits/{draft}/", "/audits/{audit}/"


def third_wave(page):
    return page.context["audit"].wave_set.get(number=3).pk


SUSPECTED = "/audits/{assisted}/findings/0/"
LABELS = "/audits/{assisted}/labels/{labelled_wave}/"
FORMS = {
    "/take-part/?key={private_key}": form(**ANSWER),
    "/enter/?key={entry_key}&id=newcomer": form(agree="on"),
    "/account/name/": form(name="Renamed"),
    "/account/address/": form(confirmed, email="moved@example.org"),
    "/account/address/confirm/?key={email_key}": form(),
    "/account/link/{sign_in_key}/": form(signed_out),
    "/account/join/{invitation_key}/": form(**NEW_ACCOUNT),
    "/account/login/": form(signed_out, login="holder@example.org", password=PASSWORD),
    "/account/logout/": form(),
    "/account/reauthenticate/": form(just_signed_in, password=PASSWORD),
    "/account/password/change/": form(just_signed_in, oldpassword=PASSWORD, **PASSWORDS),
    "/account/password/set/": form(**PASSWORDS),
    "/account/password/reset/": form(signed_out, "/account/login/", email="holder@example.org"),
    "/account/password/reset/key/{reset_key}/": form(signed_out, **PASSWORDS),
    "/account/2fa/authenticate/": form(at_second_step, code="{code}"),
    "/account/2fa/reauthenticate/": form(with_second_step, code="{code}"),
    "/account/2fa/totp/activate/": form(confirmed, code=code_on_the_page),
    "/account/2fa/totp/deactivate/": form(with_second_step),
    "/account/2fa/recovery-codes/generate/": form(with_second_step),
    "/account/tokens/": form(name="Script"),
    "/account/tokens/{token}/revoke/": form(None, "/account/tokens/"),
    "/audits/new/": form(name="Vega audit", entity="Example Instruments", product="Vega AI"),
    "/audits/upload/": form(file=File("Its job will refuse this.", "study.zip")),
    "/people/{member}/": form(may_create_audits="on"),
    "/people/{member}/reset/": form(),
    "/people/{member}/email/": form(email="moved@example.org"),
    "/people/invite/": form(email="another@example.org"),
    "/people/invitations/{site_invitation}/withdraw/": form(),
    "/people/leads/{stranded}/": form(user="{member}", **WHY),
    "/admin/logout/": form(None, "/account/"),
    DRAFT + "details/": form(name="Renamed"),
    DRAFT + "waves/": form(**{"row-3-first": "", "row-3-last": ""}),
    DRAFT + "guide/": form(judging_guide="Read it twice."),
    DRAFT + "guide/criteria/": form(news="on"),
    DRAFT + "method/": form(reserves=1),
    DRAFT + "names/add/": form(name="Exemplar", script="Latn"),
    DRAFT + "names/{name}/": form(name="Пример"),
    DRAFT + "names/{name}/remove/": form(),
    DRAFT + "prompts/add/": form(name="owner", **{"wording-en": "Who owns it?"}),
    DRAFT + "prompts/{prompt}/": form(name="renamed"),
    DRAFT + "prompts/{prompt}/remove/": form(),
    DRAFT + "prompts/import/": form(file=File("prompt,language,text\nowner,en,Who owns it?")),
    DRAFT + "facts/add/": form(**FACT),
    DRAFT + "facts/import/": form(file=File("fact,source\nIt has one factory.,Register")),
    DRAFT + "facts/{fact}/": form(**FACT),
    DRAFT + "facts/{fact}/remove/": form(),
    DRAFT + "countries/": form(
        None, DRAFT + "countries/?search=Malta", chosen="{country}", status="CE-0"
    ),
    DRAFT + "countries/{country}/": form(population=500_000),
    DRAFT + "countries/paste/": form(text="Malta\nItaly"),
    DRAFT + "countries/populations/": form(file=File("country,population\nMT,500000")),
    DRAFT + "countries/import/": form(file=File("country,status\nMT,CE-0")),
    DRAFT + "frame/": form(),
    DRAFT + "frame/cell/": form(country="MT", language="en", population=1000),
    DRAFT + "frame/cldr/": form(),
    DRAFT + "frame/import/": form(file=File("country,language,population\nMT,en,1000")),
    DRAFT + "languages/": form(chosen="{language}", judging_plan="single"),
    DRAFT + "languages/add/": form(languages="de", sets="MARKET", **WHY),
    DRAFT + "languages/{language}/": form(instructions="Ask once."),
    DRAFT + "languages/{language}/remove/": form(),
    DRAFT + "cycle/": form(people_per_visit=2),
    DRAFT + "cycle/priorities/add/": form(country="ET", MARKET=1),
    DRAFT + "cycle/priorities/{priority}/": form(HIGH_RISK=1),
    DRAFT + "cycle/priorities/{priority}/remove/": form(),
    DRAFT + "planner/": form(language="am"),
    DRAFT + "freeze/": form(),
    QUESTION_DRAFT + "who/": form(products="Lyra", rival="Other Instruments"),
    QUESTION_DRAFT + "who/products/{product}/": form(surface="API"),
    QUESTION_DRAFT + "who/products/{product}/remove/": form(),
    QUESTION_DRAFT + "who/entities/{entity}/": form(domains="example.com"),
    QUESTION_DRAFT + "who/entities/{entity}/remove/": form(),
    QUESTION_DRAFT + "languages/": form(languages="de-CH", rhythm="weekly"),
    QUESTION_DRAFT + "languages/{asked_language}/": form(country="GB"),
    QUESTION_DRAFT + "what/add/": form(**QUESTION),
    QUESTION_DRAFT + "what/{question}/": form(topic="Identity"),
    QUESTION_DRAFT + "what/{question}/remove/": form(),
    QUESTION_DRAFT + "what/remove/": form(),
    QUESTION_DRAFT + "what/starters/": form(),
    QUESTION_DRAFT + "what/import/": form(file=QUESTION_TABLE),
    QUESTION_DRAFT + "details/": form(name="Renamed"),
    QUESTION_DRAFT + "method/": form(exploratory=500),
    QUESTION_DRAFT + "freeze/": form(),
    ADDING + "product/": form(name="Lyra", **WHY),
    ADDING + "entity/": form(name="Other Instruments", **WHY),
    ADDING + "language/": form(language="German", **WHY),
    ADDING + "question/": form(**QUESTION, **WHY),
    ADDING + "questions/": form(file=QUESTION_TABLE, **WHY),
    ADDING + "waves/": form(**WHY),
    "/audits/{questions}/copy/": form(purpose="rehearsal", name="A rehearsal"),
    AUDIT + "copy/": form(purpose="rehearsal", name="A rehearsal"),
    AUDIT + "waves/{next_wave}/open/": form(with_the_wave_closed),
    AUDIT + "waves/{wave}/close/": form(**WHY),
    AUDIT + "versions/": form(),
    AUDIT + "versions/new/frequency/": form(country="ET", frequency="SF-4", **WHY),
    AUDIT + "versions/new/fact/": form(**FACT, **WHY),
    AUDIT + "versions/new/fact/{cited_fact}/": form(**FACT, valid_from="2100-01-01", **WHY),
    AUDIT + "versions/new/facts/": form(file=File("fact,source\nIt is old.,Register"), **WHY),
    AUDIT + "versions/new/prompt/": form(
        with_a_prompt, prompt="{prompt}", language="en", text="What is it?", **WHY
    ),
    AUDIT + "versions/new/reserves/": form(wave=third_wave, country="ET", language="am", **WHY),
    AUDIT + "team/{member}/": form(roles="viewer"),
    AUDIT + "team/{member}/remove/": form(),
    AUDIT + "team/invite/": form(email="another@example.org", roles="viewer"),
    AUDIT + "team/import/": form(file=File("email,roles\nanother@example.org,judge")),
    AUDIT + "team/organisations/add/": form(name="South TV"),
    AUDIT + "team/organisations/{organisation}/": form(name="South TV"),
    AUDIT + "team/invitations/{invitation}/withdraw/": form(),
    AUDIT + "webhooks/": form(url="http://127.0.0.1:9/"),
    AUDIT + "webhooks/{webhook}/": form(message="{delivery}"),
    AUDIT + "webhooks/{webhook}/stop/": form(),
    AUDIT + "ledger/": form(),
    AUDIT + "capture/": form(),
    AUDIT + "capture/{slot}/": form(with_a_free_slot, **ANSWER),
    AUDIT + "slots/{slot}/people/": form(**{"row-0-contact": "someone@example.org"}),
    AUDIT + "slots/{slot}/people/0/replace/": form(),
    AUDIT + "slots/{slot}/people/0/revoke/": form(),
    AUDIT + "links/": form(),
    AUDIT + "links/contacts/": form(file=File("participant,contact\nnobody,a@example.org")),
    AUDIT + "entry-links/": form(),
    AUDIT + "entry-links/{entry_link}/": form(fixed_code="C1DONE"),
    AUDIT + "entry-links/{entry_link}/revoke/": form(),
    AUDIT + "observations/import/": form(file=File("id,country,language,answer\n1,MT,en,Yes")),
    AUDIT + "observations/import-ratings/": form(
        file=File("observation,judge,outcome\n1,Ada,PASS")
    ),
    AUDIT + "observations/{observation}/": form(reason="WRONG_PROMPT", note="Another prompt"),
    AUDIT + "observations/{observation}/tags/": form(tags="odd"),
    AUDIT + "removals/": form(decision="reject", note="It is valid."),
    AUDIT + "erasure/": form(known_as="nobody"),
    AUDIT + "erasure/{participant}/": form(confirm="on"),
    "/audits/{asking}/ask/": form(language="tr"),
    "/audits/{asking}/ask/1/{planned}/": form(answer="It makes telescopes."),
    "/audits/{questions}/observations/import/": form(
        file=File("product,question,language,answer\nOrion AI,prices,en,It makes telescopes (1).")
    ),
    "/audits/{questions}/observations/{answer}/": form(reason="WRONG_PRODUCT"),
    "/audits/{questions}/erasure/answers/{answer}/": form(confirm="on"),
    "/judging/": form(),
    "/judging/declarations/{code_name}/": form(interests="None at all."),
    "/judging/items/{item}/": form(**RATING),
    "/judging/items/{item}/release/": form(None, "/judging/items/{item}/"),
    "/judging/items/{item}/hand-back/": form(reason="tie"),
    "/judging/items/{rated_item}/correct/": form(**RATING, **WHY),
    "/judging/items/{disputed_item}/consensus/": form(**RATING, **WHY),
    "/audits/{question_draft}/assisted-judging/": form(assisted="on", label_model="vega-2"),
    "/audits/{assisted}/observations/import-labels/": form(file=File("id,label\n1,PASS")),
    LABELS + "open/": form(languages="tr"),
    SUSPECTED + "refer/": form(None, SUSPECTED, answers="{labelled}"),
    LABELS + "draw/": form(budget=5),
    LABELS + "waive/": form(),
    "/judging/declarations/{code_name}/practice/": form(None, "/judging/", language="ur"),
    "/judging/practice/{practice}/": form(**RATING),
    AUDIT + "judging/judges/{member}/pause/": form(**WHY),
    AUDIT + "judging/judges/{paused}/resume/": form(**WHY),
    AUDIT + "judging/known-answers/write/": form(
        with_a_prompt, use="gold", language="en", question="{name}", answer="Yes.", outcome="PASS"
    ),
    AUDIT + "judging/known-answers/settled/": form(
        with_an_answer, use="gold", observation="{code}"
    ),
    AUDIT + "judging/known-answers/import/": form(
        file=File("use,language,answer,outcome\ngold,en,Yes.,PASS")
    ),
    AUDIT + "judging/known-answers/{known}/withdraw/": form(),
    AUDIT + "judging/finish/": form(with_one_judge_left, language="sw", **WHY),
    AUDIT + "gates/": form(languages="en", gates="prompt", state="FAILED", **EVIDENCE),
    AUDIT + "findings/{cited_fact}/": form(languages="am", owner="AUDIT", **EVIDENCE),
    AUDIT + "findings/{cited_fact}/fix/": form(owner="Web team", action="Correct the page."),
    AUDIT + "fixes/{fix}/": form(owner="Press office"),
    AUDIT + "fixes/{fix}/remove/": form(),
    AUDIT + "crossings/US/en/": form(with_a_local_fact, fact="{fact}", **EVIDENCE),
    AUDIT + "crossings/US/en/reopen/": form(),
    AUDIT + "alarms/raise/": form(with_an_answer, observation="{code}", kind="SA-6", **EVIDENCE),
    AUDIT + "alarms/end/?alarm={alarm}": form(with_a_minor_alarm, ending="AUDIT_FAULT", **EVIDENCE),
    AUDIT + "alarms/escalate/?alarm={alarm}": form(checked=list(CHECKLIST), **EVIDENCE),
    AUDIT + "alarms/escalations/{escalation}/": form(**EVIDENCE),
    AUDIT + "alarms/escalations/{escalation}/replication/": form(**EVIDENCE),
    AUDIT + "alarms/monitoring/US/": form(),
    AUDIT + "publish/": form(with_no_request_waiting, **WHY),
    AUDIT + "publish/requests/{request}/": form(decision="approve"),
    AUDIT + "publish/v{card}/withdraw/": form(**WHY),
    "/audits/{replying}/replies/new/": form(name="entity:Example Instruments"),
    "/audits/{replying}/replies/unheard/": form(),
    "/audits/{replying}/replies/{reply}/revoke/": form(),
    "/audits/{replying}/replies/{reply}/erase-statement/": form(**WHY),
    "/reply/dispute/{failure}/?key={reply_key}": form(**EVIDENCE),
    "/reply/statement/?key={reply_key}": form(statement="We disagree."),
    "/reply/finish/?key={reply_key}": form(),
    AUDIT + "reports/": form(client="Example Instruments"),
    AUDIT + "reports/{draft_report}/": form(decision="seal"),
    AUDIT + "reports/{report}/links/new/": form(recipient="The board"),
    AUDIT + "reports/{report}/links/{report_link}/revoke/": form(),
    AUDIT + "reports/{report}/make-public/": form(with_quotes="on"),
    AUDIT + "reports/{report}/make-private/": form(),
    AUDIT + "timestamps/": form(design=1),
    AUDIT + "full-bundle/": form(),
    QUESTION_DRAFT + "connections/judge/": form(
        provider="compatible", model="vega-2", base_url="http://127.0.0.1:9/v1"
    ),
    QUESTION_DRAFT + "connections/product/{connected}/": form(key="another-key"),
    QUESTION_DRAFT + "connections/{connection}/try/": form(),
    QUESTION_DRAFT + "connections/{connection}/remove/": form(),
    QUESTION_DRAFT + "connections/translate/": form(),
    "/audits/{collecting}/collecting/cap/": form(max_cost=20),
    "/audits/{collecting}/collecting/schedule/": form(),
    "/audits/{collecting}/collecting/schedule/stop/": form(),
    "/audits/{collecting}/collecting/2/start/": form(with_the_run_over),
    "/audits/{collecting}/collecting/1/pause/": form(),
    "/audits/{collecting}/collecting/1/resume/": form(),
    "/audits/{collecting}/observations/{collected}/": form(reason="WRONG_PRODUCT"),
    "/evaluations/new/": form(name="Another evaluation"),
    "/evaluations/{evaluation}/change/": form(name="Renamed", **WHY),
    "/evaluations/{evaluation}/files/add/": form(file=File("id,outcome\n1,PASS")),
    "/evaluations/{evaluation}/files/{file}/withdraw/": form(**WHY),
}
# A search is posted only to keep it out of logs, and this judge holds their next items already.
WRITE_NOTHING = {"/judging/declarations/{code_name}/practice/", AUDIT + "erasure/", "/judging/"}
