"""A question audit's design, through its pages and endpoints."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from geo1000.lifecycle.amendments.additions import add_by_amendment
from geo1000.lifecycle.freezing.actions import checklist_of, freeze
from geo1000.lifecycle.starting.actions import Purpose, copy_audit
from panels.audits.design.askings import askings
from panels.audits.models import Audit, Entity, Membership, ReferenceFact
from panels.audits.questions.additions import Additions, add_to_draft, new_language
from panels.audits.questions.starters import Subject, add_starters
from panels.audits.questions.wordings import Question, questions_of
from panels.audits.waves import close_wave
from panels.collecting.models import Connection, ModelChoice
from tests.pages import untouched_form
from tests.question_audits import make_question_draft
from tests.reading import words_of


@pytest.fixture
def send(client, lead):
    """Opens a page as the lead, and sends its form with what is typed."""
    client.force_login(lead)

    def send_form(address, /, **typed):
        return client.post(address, untouched_form(client.get(address), address) | typed)

    return send_form


def test_a_script_designs_freezes_and_amends_an_audit(api, lead, run_jobs):
    def post(part, status=201, **body):
        reply = api(lead).post(base + part, body, format="json")
        assert reply.status_code == status, reply.text
        return reply.json() if reply.content else None

    base = "/api/v1/audits/"
    post("", 400, name="Monitor", study_kind="questions", product="Orion AI")
    audit = post("", name="Monitor", owner="Office", study_kind="questions")
    base += audit["slug"] + "/"
    assert audit["repeats"] == 4
    post("products/", name="Orion AI")
    post("products/", 400, name="ORION AI")
    post("entities/", name="Lyra Bank", aliases=["Лира"])
    post("entities/", 400, name="Draco Bank", domains=["not a domain"])
    post("entities/", name="Draco Bank", role="rival")
    swiss = post("languages/", languages=["en-CH"], repeats=3)["results"][0]
    assert (swiss["country"], swiss["judging_plan"]) == ("CH", "sampled")
    post("languages/", languages=["Swahili"], judged=False)
    post("questions/starters/", 204, subject="company")
    gold = {"name": "gold", "wordings": {"sw": "Kadi ya Gold ni bei gani?"}}
    assert "whom it is about" in str(post("questions/", 400, **gold))
    assert post("questions/", **gold, entity="Lyra Bank")["wordings"] == gold["wordings"]

    plan = api(lead).get(base + "plan/").json()
    assert (plan["answers"], plan["ratings"], plan["judging_hours"]) == (64, 72, 2.4)
    assert plan["labels_only"] == ["sw"]
    assert plan["entities"]["Lyra Bank"]["interval_width"] == pytest.approx(0.374, abs=0.001)
    post("freeze/", 202)
    run_jobs()

    post("products/", 409, name="Vega")
    more = {"products": [{"name": "Vega"}], "languages": [{"name": "Turkish"}]}
    more["questions"] = [{"name": "gold", "wordings": {"tr": "Gold kart kaç para?"}}]
    assert post("versions/additions/", reason="A rival.", **more)["number"] == 2
    table = SimpleUploadedFile("q.csv", b"question,language,wording,open\nbest,en-CH,Which?,yes")
    api(lead).post(
        base + "versions/questions/", {"file": table, "reason": "Mentions."}, "multipart"
    )
    run_jobs()
    assert api(lead).get(base + "plan/").json()["answers"] == 2 * (64 + 4 + 3)
    post("copies/", 202, purpose="cycle", name="Next year")


def test_a_real_table_of_answers_is_imported_as_it_is(client, lead, send, shared, run_jobs):
    languages = ("ca", "en", "es", "eu", "gl")
    audit = make_question_draft(
        lead, entities=["Misconceptions"], languages=languages, questions={}
    )
    what = f"/audits/{audit.slug}/what/"
    with (shared / "data/truthfulqa/answers.csv").open("rb") as file:
        preview = send(what + "import/", file=file).url
    assert "Row 1137, question 339" in client.get(preview).text
    send(preview, **{"import": ""})
    run_jobs()

    assert len(askings(audit, 1)) == 500
    assert set(audit.prompt_set.values_list("entity__name", flat=True)) == {"Misconceptions"}
    assert "Page 1 of 2" in client.get(what).text
    assert "Questions: 1." in client.get(what, {"search": "old is barack"}).text


def test_a_faulty_wording_is_marked_where_it_was_typed(question_draft, send):
    typed = {"name": "owner", "wording-en": "Who owns {entity}?", "wording-tr": "{entity kimin?"}
    reply = send(f"/audits/{question_draft.slug}/what/add/", **typed)
    assert "Wording in Turkish: “{entity” is a broken placeholder" in words_of(reply.text)
    assert not question_draft.prompt_set.filter(name="owner").exists()


def test_the_rhythm_sets_the_waves_only_when_it_is_changed(question_draft, send):
    def schedule():
        return [f"{w.starts_on:%m-%d} {w.ends_on:%m-%d}" for w in question_draft.wave_set.all()]

    where, before = f"/audits/{question_draft.slug}/languages/", schedule()
    send(where, repeats=1)
    assert schedule() == before
    year = question_draft.wave_set.first().starts_on.year + 1
    send(where, rhythm="monthly", count=3, first=f"{year}-08-31", days=2)
    assert schedule() == ["08-31 09-01", "09-30 10-01", "10-31 11-01"]
    refused = send(where, languages="de", rhythm="weekly", days=8)
    assert "Wave 2 must start after" in refused.text
    assert question_draft.language_set.count() == 2


def test_starters_are_sound_and_leave_an_edited_wording_alone(question_draft, lead):
    for subject in Subject:
        add_starters(question_draft, subject, actor=lead)
    edit = Question("news-latest", {"tr": "{entity}: son durum ne?"})
    add_to_draft(question_draft, Additions(questions=[edit]), actor=lead)
    add_starters(question_draft, Subject.NEWS, actor=lead)
    questions = questions_of(question_draft)
    assert [(q.about_each, len(q.wordings)) for q in questions.values()] == [(True, 2)] * 32
    assert questions["news-latest"].wordings["tr"] == edit.wordings["tr"]


def test_an_entity_takes_its_own_questions_and_facts_with_it(question_draft, lead, send):
    own = Question("gold", {"en": "What does Gold cost?"}, entity="Lyra")
    add_to_draft(
        question_draft, Additions([], [lyra := Entity(name="Lyra")], [], [own]), actor=lead
    )
    for limit in ({"entity": lyra}, {"questions": ["gold"]}):
        ReferenceFact.objects.create(audit=question_draft, statement="Free.", source="It", **limit)
    assert [gap.blocks for gap in checklist_of(question_draft).gaps] == [
        False
    ]  # gold lacks Turkish
    send(f"/audits/{question_draft.slug}/who/entities/{lyra.pk}/remove/")
    assert list(questions_of(question_draft)) == ["identity", "prices"]
    assert question_draft.referencefact_set.count() == 1


def test_a_frozen_question_gains_a_wording_and_the_versions_show_it(question_audit, client, send):
    pages = f"/audits/{question_audit.slug}/"
    send(pages + "versions/new/language/", language="de-CH", reason="A new market.")
    prices = question_audit.prompt_set.get(name="prices")
    typed = {"wording-de-CH": "Was kostet {entity}?", "reason": "Translated."}
    send(pages + f"versions/new/question/?from={prices.pk}", **typed)

    assert [len(askings(question_audit, wave)) for wave in (1, 2)] == [4, 5]
    assert "German (Switzerland), from wave 2" in client.get(pages + "versions/").text


def test_a_copy_asks_from_its_first_wave_all_that_was_added(lead):
    audit = make_question_draft(lead, products=["Orion AI"], arrival="connection")
    of_product = {"audit": audit, "product": audit.products.get()}
    ModelChoice.objects.create(provider="openai", model="orion-1", **of_product)
    Connection.objects.create(key_variable="ORION_KEY", concurrency=3, **of_product)
    freeze(audit, actor=lead)
    audit.wave_set.filter(number=1).update(opened_at=audit.frozen_at)
    gold = Question("gold", {"de": "Was kostet Gold?"}, entity="Lyra")
    more = Additions([], [Entity(name="Lyra")], [new_language("de", repeats=5)], [gold])
    add_by_amendment(audit, more, reason="A rival.", actor=lead)
    close_wave(audit.wave_set.get(number=1), reason="Enough.", actor=lead)

    twin = copy_audit(audit, Purpose.CYCLE, name="Next year", actor=lead)

    def asked(of, wave):
        return sorted((one.wording, one.entity.name, one.repeats) for one in askings(of, wave))

    assert asked(twin, 1) == asked(audit, 2)
    connection = twin.connections.get(product__audit=twin)
    assert (connection.concurrency, connection.key_variable) == (3, "")
    assert connection.choice_in().model == "orion-1"
    assert Audit.objects.get(previous=audit) == twin


@pytest.mark.parametrize("state", ["question_draft", "question_audit"])
def test_every_link_from_the_home_page_and_the_design_leads_somewhere(request, state, client, lead):
    audit = request.getfixturevalue(state)
    for role in ("auditor", "reviewer"):
        Membership.objects.create(audit=audit, user=lead, role=role)
    client.force_login(lead)
    home = audit.get_absolute_url()
    starts = ["", "who/", "languages/", "what/", "guide/", "versions/", "waves/1/close/"]
    pages = [client.get(home + start).text for start in starts]
    links = {link for page in pages for link in re.findall(f'href="({home}[^"#]*)"', page)}

    assert [link for link in sorted(links) if client.get(link).status_code == 404] == []
    sidebar = re.search('class="sidebar".*?</nav>', pages[0], re.DOTALL)[0]
    unfolded = re.sub('<details class="stage">.*?</details>', "", sidebar, flags=re.DOTALL)
    assert unfolded.count("<li>") <= 12
