import pytest
from django.urls import reverse

from geo1000.results.recompute import recompute
from languages.crossings.actions import explain
from panels.core.errors import Refused
from panels.method.card import compute_card
from tests.languages.reviewing import add_fact, wrong
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.panels.method.figures.made_up import rows, scoring, study

FRAME = {("DE", "de"): 8000, ("AT", "de"): 1000, ("CH", "de"): 500}


def crossings(observations):
    return compute_card(study(observations, FRAME))["crossings"]


def test_a_cell_has_a_score_only_when_it_earns_one():
    sentinels = rows(50, country="CH", panel="SENTINEL")
    found = crossings(scoring(90, 100) + scoring(15, 30, country="AT") + sentinels)
    austria, switzerland, germany = found["cells"]
    assert (germany["score"]["value"], germany["exploratory"]) == (pytest.approx(0.9), False)
    assert (austria["score"]["value"], austria["exploratory"]) == (pytest.approx(0.5), True)
    assert (switzerland["score"], switzerland["outcomes"]["PASS"]) == (None, 50)


def test_a_cell_below_the_rest_of_its_language_is_one_open_difference():
    found = crossings(scoring(90, 100) + scoring(50, 100, country="AT"))
    [lower] = found["differences"]
    assert (found["compared"], found["open"], found["explained"]) == (2, 1, 0)
    assert (lower["country"], lower["difference"]["value"]) == ("AT", pytest.approx(-0.4))


@pytest.mark.parametrize(
    "austria",
    [
        pytest.param(scoring(0, 29, country="AT"), id="too few people"),
        pytest.param(scoring(82, 100, country="AT"), id="within chance"),
        pytest.param(scoring(0, 50, country="AT") + rows(20, "UNKNOWN", "AT"), id="withheld"),
    ],
)
def test_no_difference_is_claimed_without_the_data(austria):
    assert crossings(scoring(90, 100) + austria)["differences"] == []


@pytest.mark.parametrize(("others", "named"), [(["DE"], 1), (["DE", "CH", "BE", "LU", "IT"], 0)])
def test_the_more_countries_are_compared_the_more_it_takes_to_name_one(others, named):
    each = 1000 // len(others)
    answers = [one for code in others for one in scoring(each * 8 // 10, each, country=code)]
    frame = {(code, "de"): 1000 for code in [*others, "AT"]}
    card = compute_card(study(answers + scoring(68, 100, country="AT"), frame))
    assert card["crossings"]["open"] == named


def test_only_a_local_fact_explains_a_difference(audit, reviewer):
    with pytest.raises(Refused, match=r"Style or personalisation.*CH07-N27"):
        explain(audit, "DE", "tr", None, "Only a matter of style.", actor=reviewer)
    everywhere = audit.referencefact_set.get()
    for fact in (
        everywhere,
        add_fact(audit, country="TR"),
        add_fact(audit, country="DE", language="en"),
    ):
        with pytest.raises(Refused, match="CH07-N26"):
            explain(audit, "DE", "tr", fact, "It differs.", actor=reviewer)


def test_a_difference_is_explained_until_it_is_reopened_or_its_fact_falls(audit, reviewer, api):
    def counted():
        found = recompute(audit).card["crossings"]
        return found["open"], found["explained"]

    def explain_with(fact):
        revision = client.get(address).data["revision"]
        sent = {"fact": fact.pk, "evidence": "Not sold there.", "revision": revision}
        assert client.put(address, sent, format="json").data["explained"]

    for _ in range(6):
        judge(observe(audit, country="TR"))
        wrong(audit, "tr", country="DE")
    client, address = api(reviewer), reverse("api:crossing-detail", args=[audit.slug, "DE", "tr"])
    fact = add_fact(audit, country="DE")
    assert counted() == (1, 0)
    explain_with(fact)
    assert counted() == (0, 1)
    assert client.delete(address).status_code == 204
    assert counted() == (1, 0)
    explain_with(fact)
    add_fact(audit, "They are sold here after all.", country="DE", supersedes=fact)
    assert counted() == (1, 0)
