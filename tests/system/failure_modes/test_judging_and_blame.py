"""CH07-F16 to F23, F25 and F26: who judges an answer, and who is blamed for a gap."""

import pytest

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.results.recompute import recompute
from panels.audits.waves import open_wave
from tests.factories import make_draft, make_frozen
from tests.languages.reviewing import add_fact, reviewer_of, set_gates, wrong
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge, make_judge
from tests.panels.method.figures.made_up import language, scoring, study
from tests.reading import broken_rule, words_of

ENGLISH = "It makes telescopes for schools and for people who like to watch the stars at night."


@pytest.fixture
def blame(frozen, reviewer, send):
    """`blame(owner, prompt="FAILED")` lays a wrong Turkish answer on that owner."""

    def trace(owner, **gates):
        set_gates(frozen, "tr", **gates)
        wrong(frozen, "tr")
        recompute(frozen)
        finding = f"findings/{frozen.referencefact_set.get().pk}/"
        revision = send(reviewer, f"GET {finding}").json()["revision"]
        body = {"languages": ["tr"], "owner": owner, "evidence": "Read.", "revision": revision}
        return send(reviewer, f"POST {finding}tracing/", **body)

    return trace


def take_item(client):
    return client.post("/api/v1/judging/items/").json()


def rate(client, item, **rating):
    return client.post(f"/api/v1/judging/items/{item['id']}/rating/", rating)


def test_f16_a_translation_error_in_the_prompt_blamed_on_the_product(blame, frozen):
    assert broken_rule(blame("PROVIDER", prompt="FAILED")) == "CH07-N22"
    turkish = recompute(frozen).card["languages"]["rows"]["tr"]
    assert (turkish["attribution"]["owners"], "PROMPT_GATE" in turkish["obstacles"]) == (
        ["AUDIT"],
        True,
    )


def test_f17_a_gap_in_the_entitys_sources_blamed_on_the_product(blame, frozen):
    assert broken_rule(blame("PROVIDER", reference="FAILED")) == "CH07-N23"
    turkish = recompute(frozen).card["languages"]["rows"]["tr"]
    assert turkish["gate_failures"] == ["REFERENCE_LANGUAGE_GAP"]
    assert not turkish["attribution"]["to_product"]


def test_f18_the_products_error_excused_by_missing_sources(blame, frozen):
    assert broken_rule(blame("ENTITY", reference="PASSED")) == "CH07-F18"
    turkish = recompute(frozen).card["languages"]["rows"]["tr"]
    assert turkish["attribution"]["owners"] == ["PROVIDER"]


def test_f19_a_judges_weak_language_counted_as_the_products_failure(frozen, api):
    observe(frozen, language="ar")
    client = api(make_judge(frozen, languages=["ar"]))
    item = take_item(client)
    declaration = f"/api/v1/judging/declarations/{frozen.code_name}/"
    revision = client.get(declaration).json()["revision"]
    client.put(declaration, {"languages": {"ar": "basic"}, "revision": revision})

    refused = rate(client, item, outcome="ISSUE", error="FACT", drift="MATCHED_LANGUAGE")
    assert broken_rule(refused) == "CH07-N24"
    assert client.post("/api/v1/judging/items/").status_code == 204


def test_f20_machine_translation_as_the_last_judge(card_of, frozen, reviewer, send):
    make_judge(frozen, languages=["en"])
    gate = {"languages": ["ar"], "gates": ["adjudication"], "state": "PASSED"}
    gate["revision"] = send(reviewer, "GET gates/").json()["revision"]
    passing = send(reviewer, "POST gates/", evidence="We translated the answers.", **gate)
    assert broken_rule(passing) == "CH07-N24"

    unjudged = {"de": language(adjudication="NOT_ASSESSED")}
    german = card_of(study(scoring(180, 200), languages=unjudged)).languages["rows"]["de"]
    assert (german["status"], german["obstacles"]) == ("EXPLORATORY", ["ADJUDICATION_GATE"])


def test_f21_code_switching_failed_automatically(frozen, api):
    mixed = "Example Instruments teleskop üretir ve müşterilerine online destek verir. "
    answer = observe(frozen, 2 * mixed + "Ürünlerinde autofocus bulunur.", language="tr")
    for name in ("first-judge", "second-judge"):
        client = api(make_judge(frozen, name))
        item = take_item(client)
        assert item["suggested_drift"] == "MATCHED_LANGUAGE"
        assert rate(client, item, outcome="PASS", drift="PARTIAL_CODE_SWITCH").status_code == 201
    turkish = recompute(frozen).card["languages"]["rows"][answer.language]
    assert (turkish["outcomes"]["PASS"], turkish["drift"]["PARTIAL_CODE_SWITCH"]) == (1, 1)


def test_f22_an_unusable_language_passed_as_style(frozen, api):
    observe(frozen, ENGLISH, language="ar")
    client = api(make_judge(frozen))
    item = take_item(client)
    assert item["suggested_drift"] == "UNREQUESTED_LANGUAGE_SWITCH"
    refused = rate(client, item, outcome="PASS", drift="UNUSABLE_LANGUAGE_OUTPUT")
    assert (refused.status_code, "CH07-N25" in refused.text) == (400, True)
    assert rate(client, item, outcome="PASS").json()["errors"][0]["field"] == "drift"


def test_f23_a_difference_of_script_ignored(lead, api, client):
    audit = make_draft(lead, cells={("RS", "sr-Cyrl"): 6_000, ("RS", "sr-Latn"): 4_000})
    name = {"name": "Егзампл Инструментс", "script": "Cyrl"}
    assert api(lead).post(f"/api/v1/audits/{audit.slug}/names/", name).status_code == 201
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    answer = observe(audit, "Егзампл Инвестментс је банка.", language="sr-Cyrl")

    client.force_login(make_judge(audit))
    assert name["name"] in client.post("/judging/", follow=True).text
    assert take_item(client)["other_names"] == [name["name"]]
    judge(answer, "ISSUE", error="IDENTITY")
    rows = recompute(audit).card["languages"]["rows"]
    assert {tag: row["errors"]["IDENTITY"] for tag, row in rows.items()} == {
        "sr-Cyrl": 1,
        "sr-Latn": 0,
    }


@pytest.fixture
def divided(lead):
    """Turkish answers pass in Türkiye and fail in Germany."""
    cells = {("TR", "tr"): 50_000, ("DE", "tr"): 50_000}
    audit = make_frozen(lead, cells=cells, people_per_wave=12, waves=1, exploratory=3)
    for _ in range(6):
        judge(observe(audit, country="TR"))
        wrong(audit, "tr", country="DE")
    recompute(audit)
    return audit


def differences(audit):
    crossings = recompute(audit).card["crossings"]
    return {state: crossings[state] for state in ("open", "explained")}


def test_f25_a_real_local_difference_called_unfair(divided, api):
    def explain(fact):
        client = api(reviewer_of(divided))
        address = f"/api/v1/audits/{divided.slug}/crossings/DE/tr/"
        body = {"fact": fact.pk, "evidence": "The range differs by law."}
        return client.put(address, body | {"revision": client.get(address).json()["revision"]})

    assert broken_rule(explain(divided.referencefact_set.get())) == "CH07-N26"
    assert explain(add_fact(divided, country="DE")).status_code == 200
    assert differences(divided) == {"open": 0, "explained": 1}


def test_f26_an_unexplained_difference_called_personalisation(divided, client):
    client.force_login(reviewer_of(divided))
    address = f"/audits/{divided.slug}/crossings/DE/tr/"
    form = client.get(address).context["form"].initial
    page = client.post(address, form | {"evidence": "It is only personalisation."})
    assert "(CH07-N27)" in words_of(page.text)
    assert differences(divided) == {"open": 1, "explained": 0}
