"""A question audit's bundle: what it discloses, and what `geo1000 verify` holds it to."""

import json
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.test import Client

from geo1000.lifecycle.amendments.additions import add_by_amendment
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.starting.loading import load_study
from geo1000.operations.integrity import faults
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.full_bundle.actions import export
from geo1000.publishing.outdated import reasons_to_correct
from geo1000.results.recompute import recompute
from panels.audits.design.registration import show_registration
from panels.audits.models import Entity, Product
from panels.audits.questions.additions import Additions, new_language
from panels.audits.questions.wordings import Question
from panels.audits.waves import open_wave
from panels.core.errors import Refused
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from tests.factories import make_user
from tests.geo1000.publishing.helpers import close, judged_questions, publish
from tests.geo1000.publishing.tampering import (
    replace,
    rewrite_card,
    rewrite_ledger,
    run_verify,
    unpack,
)
from tests.panels.judging.helpers import judge
from tests.paths import ROOT, STUDIES
from tests.question_audits import make_question_audit, make_question_draft

pytestmark = pytest.mark.django_db

RECALL, NEW_PRICE = "Was {entity} made to recall a lens?", "From 2035 a telescope costs 900."
GROWTH = {"products": ["Orion AI"], "languages": ["en"], "exploratory": 2}


def everything_in(bundle):
    with ZipFile(bundle) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode()


@pytest.fixture(scope="module")
def original(django_db_setup, django_db_blocker):
    """Its database is gone by the time a test runs."""
    with django_db_blocker.unblock(), transaction.atomic():
        lead = make_user("lead", may_create_audits=True)
        card = publish(judged_questions(make_question_audit(lead, languages=["en"])))
        transaction.set_rollback(True)
    return Path(card.bundle.path)


@pytest.fixture
def bag(original, tmp_path):
    return unpack(original, tmp_path / "bag")


def causes_once_resealed(bag):
    rewrite_card(bag)
    rewrite_ledger(bag)
    result = run_verify(bag)
    assert result.exit_code == 1
    return result.output


def test_a_text_goes_public_with_the_wave_that_used_it(lead):
    audit = make_question_draft(lead, **GROWTH)
    audit.referencefact_set.create(statement=NEW_PRICE, source="List", valid_from=date(2035, 1, 1))
    freeze(audit, actor=lead)
    show_registration(audit, public=True, actor=lead)
    additions = Additions(
        [Product(name="Vega Chat")],
        [Entity(name="Sample Optics", role="rival")],
        [new_language("de", judged=False, repeats=1)],
        [Question("recall", {"en": RECALL, "de": "Gab es bei {entity} einen Rückruf?"})],
    )
    open_wave(audit.wave_set.get(number=1), actor=lead)
    add_by_amendment(audit, additions, reason="A wider scope", actor=lead)

    def registration():
        address = f"/registrations/{audit.slug}/"
        replies = [Client().get(address + name) for name in ("", "1.json", "2.json")]
        assert [reply.status_code for reply in replies] == [200] * 3
        return "".join(reply.text for reply in replies)

    first = publish(judged_questions(audit))
    public = everything_in(first.bundle.path) + registration()
    for used in ("What does {entity} do? (en)", "makes telescopes and offers"):
        assert used in public
    for sealed in ("recall a lens", "Rückruf", NEW_PRICE, audit.versions.first().secret):
        assert sealed not in public
    assert list(first.card["products"]) == ["Orion AI"]

    open_wave(audit.wave_set.get(number=2), actor=lead)
    second = publish(judged_questions(audit), "The second month.")
    assert RECALL in everything_in(second.bundle.path)
    assert NEW_PRICE not in everything_in(second.bundle.path)
    assert "Sealed" not in registration()
    full = export(audit, actor=lead)
    assert NEW_PRICE in everything_in(full)
    for card in (first, second):
        assert run_verify(card.bundle.path, "--fingerprint", card.fingerprint).exit_code == 0
    assert verify(full).faults == []
    assert recompute(audit).card == second.card
    assert (reasons_to_correct(audit), list(faults())) == ([], [])


def test_names_as_people_type_them_verify_and_leave_the_card_current(lead):
    design = {"products": ["=Ori\u0301on  AI"], "entities": ['@Café, "Ltd"'], "languages": ["en"]}
    audit = make_question_audit(lead, questions={"+1 u\u0308": "-{entity}?\r\nWhy?"}, **design)
    card = publish(judged_questions(audit))
    assert verify(Path(card.bundle.path)).faults == []
    assert recompute(audit).card == card.card


def test_a_missing_answer_holds_nothing_up_but_an_unjudged_one_does(lead):
    audit = make_question_audit(lead, **GROWTH)
    (answer,) = store_answers(
        audit, [Answer(next(missing_answers(audit, 1)), "Lenses.")], "api", actor=None
    )
    close(audit)
    with pytest.raises(Refused, match="1 answer in these waves has no verdict"):
        publish(audit)
    judge(answer)
    card = publish(audit)
    figures = card.card["waves"]["1"]["Example Instruments"]["Orion AI"]
    assert (figures["score"], figures["unknowns"]["missing"]) == (None, 3)
    assert verify(Path(card.bundle.path)).faults == []


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("study.toml", "repeats = 2", "repeats = 3", "'repeats' is '3', but '2' was frozen"),
        ("study.toml", "exploratory = 30", "exploratory = 2", "'thresholds.exploratory'"),
        ("entities.csv", "client", "rival", "'entities.Example Instruments' is 'rival'"),
        ("questions.csv", "charge", "cost", "a wording that the design does not"),
        ("design/texts.json", "telescopes", "telephones", "not the text that the design sealed"),
    ],
)
def test_a_sealed_study_must_still_be_the_one_that_was_frozen(bag, name, old, new, cause):
    replace(bag / "data" / name, old, new)
    assert cause in causes_once_resealed(bag)


@pytest.mark.parametrize("dropped", ["Vega Chat", "prices"])
def test_no_product_or_question_drops_out(bag, dropped):
    (bag / "data/ratings.csv").unlink()
    rows = bag / "data/observations.csv"
    kept = (row for row in rows.read_text().splitlines(keepends=True) if dropped not in row)
    rows.write_text("".join(kept))
    assert "'rows.1' is '4', but '8' was frozen" in causes_once_resealed(bag)


def test_no_wording_is_kept_back(bag):
    texts = bag / "data/design/texts.json"
    texts.write_text(json.dumps(json.loads(texts.read_text())[1:]))
    assert "A wording that these waves asked is missing" in causes_once_resealed(bag)


def test_it_never_passes_for_a_population_audit(bag, tmp_path):
    population = unpack(ROOT / "tests/geo1000/publishing/released/format-1.zip", tmp_path / "other")
    for folder, other in ((bag, population), (population, bag)):
        design = (other / "data/design/v1.json").read_bytes()
        (folder / "v1.json").write_bytes(design)
    for folder, found in ((bag, "questions"), (population, "population")):
        (folder / "v1.json").replace(folder / "data/design/v1.json")
        assert f"The study's 'kind' is '{found}'" in run_verify(folder).output


def test_its_bundle_loads_elsewhere_and_can_be_corrected(original, bag, lead, client):
    loaded = load_study(original, actor=lead)
    audit = loaded.audit
    with ZipFile(original) as archive:
        assert loaded.card["waves"] == json.loads(archive.read("data/card.json"))["waves"]
    assert (audit.is_question_audit, audit.method_version) == (True, 2)
    assert loaded.card["record"]["reported_by"]["registered"]
    assert verify(Path(publish(audit).bundle.path)).faults == []
    assert verify(export(audit, actor=lead)).faults == []
    client.force_login(lead)
    for page in ("", "figures/", "figures/study.zip", "publish/", "full-bundle/"):
        assert client.get(f"/audits/{audit.slug}/{page}", follow=True).status_code == 200, page
    with pytest.raises(Refused, match="keeps the kind"):
        load_study(STUDIES / "nothing-observed", actor=lead, corrects=audit)
    for path in (bag / "data").glob("*.csv"):
        path.write_text(path.read_text().replace("Orion", "Lyra").replace("Vega", "Draco"))
    assert load_study(bag / "data", actor=lead, corrects=audit).correction
    for path in (bag / "data").glob("*.csv"):
        path.write_text(path.read_text().replace(" AI", "").replace(" Chat", "").replace("Ex", "S"))
    with pytest.raises(Refused, match="keeps the entity or the product"):
        load_study(bag / "data", actor=lead, corrects=audit)
