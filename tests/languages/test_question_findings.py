"""Gates and findings in a question audit."""

from geo1000.lifecycle.amendments.facts import add_fact
from geo1000.results.recompute import recompute
from languages.findings.counting import Course
from languages.findings.reading import findings_of
from panels.audits.models import ReferenceFact
from sentinels.alarms.raising import raise_alarms
from tests.languages.reviewing import next_wave, reviewer_of, set_gates, text_of
from tests.panels.judging.helpers import judge
from tests.question_audits import answer_all, make_question_audit

CLIENT, RIVAL = "Example Instruments", "Rival Optics"


def test_a_finding_is_about_one_entity_and_counts_by_product(lead, api, client):
    audit = make_question_audit(lead, entities=[CLIENT, RIVAL], languages=["en"])
    fact = audit.referencefact_set.get()
    for answer in answer_all(audit):
        about = (answer.entity.name, answer.product.name, answer.prompt.name)
        if about[::2] == (CLIENT, "prices") and (answer.repeat == 1 or "Vega Chat" in about):
            judge(answer, "CRITICAL", fact=fact.pk)
        elif about == (RIVAL, "Orion AI", "identity"):
            judge(answer, "ISSUE", fact=fact.pk)
        else:
            judge(answer, "PASS")
    recompute(audit)
    raise_alarms(audit)
    assert not audit.alarms.exists()

    rest, root = api(reviewer_of(audit)), f"/api/v1/audits/{audit.slug}/"
    ours, theirs = rest.get(f"{root}findings/").json()["results"]
    assert (ours["entity_name"], ours["products"]) == (CLIENT, {"Vega Chat": 2, "Orion AI": 1})
    assert (theirs["entity_name"], theirs["products"]) == (RIVAL, {"Orion AI": 2})
    [wave] = ours["waves"]
    assert (wave["answers"], wave["scored"], wave["rate"]) == (3, 4, None)
    assert rest.get(f"{root}findings/{fact.pk}/").status_code == 404

    tracing = {"languages": ["en"], "owner": "PROVIDER", "evidence": "Read."}
    tracing["revision"] = rest.get(f"{root}findings/{fact.pk}/?entity={ours['entity']}").json()[
        "revision"
    ]
    address = f"{root}findings/{fact.pk}/tracing/?entity={ours['entity']}"
    assert rest.post(address, tracing).status_code == 409
    set_gates(audit, "en")
    assert rest.post(address, tracing).json()["owners"] == {"PROVIDER": 3}
    card = recompute(audit).card
    assert (card["tracing"]["en"]["product"], card["tracing"]["en"]["not_traced"]) == (3, 2)
    assert set(card["languages"]["en"]["gates"].values()) == {"PASSED"}

    client.force_login(reviewer_of(audit))
    pages = [f"/audits/{audit.slug}/{page}/" for page in ("findings", "gates", "judging")]
    listed, gates, judging, detail = (
        text_of(client.get(page)) for page in (*pages, findings_of(audit)[0].get_absolute_url())
    )
    assert "3 of 4 judged answers" in listed
    assert "Vega Chat 2 of 2 Orion AI 1 of 2" in detail
    assert ("Single-rated" in gates, "First judge" in judging) == (True, True)
    assert "Country" not in listed + detail


def test_a_finding_is_not_called_gone_because_its_fact_has_ended(lead, run_jobs):
    audit = make_question_audit(lead, products=["Orion AI"], languages=["en"])
    fact = audit.referencefact_set.get()
    for answer in answer_all(audit):
        judge(answer, "ISSUE", fact=fact.pk)
    next_wave(audit)
    for answer in answer_all(audit, 2):
        judge(answer, "PASS")
    recompute(audit)
    assert findings_of(audit)[0].course == Course.GONE

    changed = ReferenceFact(statement="It offers legal services.", source="Register")
    changed.valid_from = audit.wave_set.get(number=2).starts_on
    add_fact(audit, changed, follows=fact.pk, reason="It bought a law firm.", actor=lead)
    run_jobs()
    assert findings_of(audit)[0].course == Course.FACT_ENDED
