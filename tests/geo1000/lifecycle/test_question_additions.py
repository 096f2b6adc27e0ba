from collections import Counter

import pytest
from django.core.exceptions import ValidationError

from geo1000.lifecycle.amendments.additions import add_by_amendment
from geo1000.lifecycle.freezing.actions import checklist_of, freeze
from geo1000.lifecycle.starting.actions import start_audit
from panels.audits.design.askings import askings
from panels.audits.design.versions import altered_sections
from panels.audits.models import Audit, Entity, Product
from panels.audits.questions.additions import Additions, add_to_draft, new_language
from panels.audits.questions.rhythm import following_period
from panels.audits.questions.size import size_of
from panels.audits.questions.wordings import Question
from panels.audits.waves import close_wave, open_wave
from panels.core.errors import Refused
from panels.fieldwork.questions.planned import planned_answers
from tests.question_audits import answer_all


def test_an_audit_grows_from_nothing_and_its_first_wave_stays_as_it_was(lead):
    audit = Audit(name="Monitor", owner="Office", study_kind="questions", repeats=2)
    start_audit(audit, actor=lead)
    assert len(checklist_of(audit).blockers) == 4
    design = Additions(
        [Product(name="Orion AI")],
        [Entity(name="Lyra Bank", domains=["https://www.Lyra.example/about"])],
        [new_language("en")],
        [
            Question("fees", {"en": "What does {entity} charge?"}),
            Question("card", {"en": "What does the Lyra Gold card cost?"}),
        ],
    )
    add_to_draft(audit, design, actor=lead)
    assert audit.entities.get().domains == ["lyra.example"]
    freeze(audit, actor=lead)
    open_wave(wave := audit.wave_set.get(), actor=lead)
    first = list(planned_answers(audit, 1))

    with pytest.raises(Refused, match="Add a wave"):
        add_by_amendment(audit, Additions([Product(name="Vega")]), reason="More.", actor=lead)
    more = Additions(
        [Product(name="Vega")],
        [Entity(name="Draco Bank", role="rival")],
        [new_language("de-CH", repeats=1)],
        [Question("FEES", {"de-CH": "Was kostet {entity}?"})],
        [following_period(audit)],
    )
    add_by_amendment(audit, more, reason="A rival.", actor=lead)

    assert list(planned_answers(audit, 1)) == first
    assert Counter(one.question.name for one in askings(audit, 2)) == {"fees": 4, "card": 1}
    assert size_of(audit, 2).answers == len(list(planned_answers(audit, 2))) == 16
    assert audit.language_set.get(tag="de-CH").country == "CH"
    assert (audit.versions.count(), altered_sections(audit)) == (2, [])
    with pytest.raises(ValidationError, match="before its last day"):
        close_wave(wave, actor=lead)
    answer_all(audit)
    close_wave(wave, actor=lead)


def test_an_amendment_neither_rewords_nor_repeats(question_audit, lead):
    def amend(**additions):
        add_by_amendment(question_audit, Additions(**additions), reason="Why not.", actor=lead)

    with pytest.raises(Refused, match=r"would change: prices \(topic, English\)"):
        amend(questions=[Question("prices", {"en": "Is {entity} dear?"}, "Money")])
    with pytest.raises(ValidationError, match="nothing to amend"):
        amend(questions=[Question("prices", {"en": "What does {entity} charge? (en)"})])
    with pytest.raises(ValidationError, match="“orion ai” is listed already"):
        amend(products=[Product(name="orion ai")])
    assert question_audit.versions.count() == 1


def test_a_draft_takes_all_of_an_addition_or_none(question_draft, lead):
    def add(**additions):
        add_to_draft(question_draft, Additions(**additions), actor=lead)

    with pytest.raises(ValidationError, match=r"Question “new”, Turkish: “\{Entity}” is a broken"):
        add(products=[Product(name="Lyra")], questions=[Question("new", {"tr": "{Entity} ne?"})])
    many = [Question(f"q{n}", {"de": "{entity}?"}) for n in range(1000)]
    with pytest.raises(ValidationError, match="at most 200,000 planned answers a wave"):
        add(languages=[new_language("de", repeats=100)], questions=many)
    assert (question_draft.products.count(), question_draft.language_set.count()) == (2, 2)
    add(questions=[Question("prices", {"en": "Is {entity} dear?"}, "Money")])
    add(questions=[Question("fees", {"en": "Has {entity} fees?"}, "MONEY")])
    assert question_draft.prompt_set.filter(topic="Money").count() == 2
    prices = question_draft.prompt_set.get(name="prices")
    assert (prices.topic, prices.wordings["en"]) == ("Money", "Is {entity} dear?")


def test_the_pages_of_a_population_audit_do_not_exist(client, question_audit, lead):
    client.force_login(lead)
    for page in ("countries", "frame", "slots", "funnel", "alarms", "conformance", "crossings"):
        for root in ("", "/api/v1"):
            assert client.get(f"{root}/audits/{question_audit.slug}/{page}/").status_code == 404
    assert client.get(f"/audits/{question_audit.slug}/team/").status_code == 200
