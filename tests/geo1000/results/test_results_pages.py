"""From the list of audits down to one answer, on pages, in files and through the API."""

import csv
import html
import io
import re

import pytest
from django.db import transaction
from django.urls import reverse

from geo1000.cards.kinds import headline
from geo1000.lifecycle.erasure.actions import start_erasing_answer
from geo1000.lifecycle.starting.loading import load_study
from geo1000.results import parts
from geo1000.results.reading import TABLES
from geo1000.results.recompute import recompute
from panels.audits.models import SnapshotPart
from panels.audits.waves import open_wave
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.judging.labels.reading import open_labels
from tests.factories import make_member
from tests.geo1000.publishing.helpers import close
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge, make_judge
from tests.panels.judging.labels.helpers import check_all, labelled_audit
from tests.paths import SECOND_STUDIES, STUDIES
from tests.question_audits import make_question_audit
from tests.reading import words_of

ENTITY, CLAIM = "Example Instruments", "<b>sells loans</b>"


def is_wrong(answer):
    """From wave 2 on, Vega Chat fails all but one of its answers."""
    first = (answer.repeat, answer.language, answer.prompt.name) == (1, "en", "identity")
    return answer.wave > 1 and answer.product.name == "Vega Chat" and not first


@transaction.atomic
def run_wave(audit, number):
    answers = [
        Answer(
            one,
            f"It {CLAIM}, says answer {one.repeat}.",
            ["https://example.org/old"],
            model_label=f"{one.product} {number if one.product.name == 'Vega Chat' else 1}",
        )
        for one in missing_answers(audit, number)
    ]
    fact = audit.referencefact_set.get().pk
    for answer in store_answers(audit, answers, "api", actor=None):
        wrong = {"outcome": "ISSUE", "claim": CLAIM, "fact": fact, "note": "A private remark"}
        judge(answer, **wrong if is_wrong(answer) else {"outcome": "PASS"})
    close(audit)


@pytest.fixture
def monitor(lead):
    """Two waves with scores, and a third that has just opened."""
    audit = make_question_audit(lead, waves=3, repeats=3, exploratory=6)
    for number in (1, 2):
        run_wave(audit, number)
        open_wave(audit.wave_set.get(number=number + 1), actor=lead)
    recompute(audit)
    return audit


def follow(client, page, words):
    links = re.findall(r'<a\b[^>]*href="([^"]+)"[^>]*>(.*?)</a>', page.text, re.DOTALL)
    address = html.unescape(next(to for to, text in links if re.search(words, words_of(text))))
    reply = client.get(page.request["PATH_INFO"] + address if address[0] == "?" else address)
    assert reply.status_code == 200
    return reply


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.getvalue().decode("utf-8-sig"))))


def test_the_overviews_findings_follow_the_chosen_wave(monitor, lead, client):
    client.force_login(lead)
    pages = [client.get(monitor.get_absolute_url(), query) for query in ({}, {"wave": 1})]
    pages += [follow(client, pages[1], f"^{wave}$") for wave in (2, 3)]
    assert [html.escape(CLAIM) in page.text for page in pages] == [True, False, True, True]


def test_sources_and_mentions_open_on_the_last_wave_with_answers(monitor, lead, client, api):
    client.force_login(lead)
    root = monitor.get_absolute_url()
    for part in ("sources", "mentions"):
        assert '<option value="2" selected>' in client.get(f"{root}{part}/").text
        assert '<option value="3" selected>' in client.get(f"{root}{part}/?wave=3").text
    assert "example.org/old" in client.get(f"{root}sources/").text
    assert "example.org/old" not in client.get(f"{root}sources/?wave=3").text
    assert api(lead).get(f"/api/v1{root}sources/").json()["results"][0]["answers"] == 24


def test_a_viewer_goes_from_the_list_to_the_answers_behind_a_number(
    monitor, lead, client, api, run_jobs
):
    viewer = make_member(monitor, "viewer")
    client.force_login(viewer)
    audits = client.get("/")
    assert "Orion AI is ahead on these questions." in audits.text
    assert (audits.text.count('step down" d="M'), audits.text.count('step up" d="M')) == (1, 0)

    overview = follow(client, audits, monitor.name)
    for said in (
        "Since wave 1, Vega Chat fell by 92 points on these questions.",
        "Served by Vega Chat 2, and before by Vega Chat 1",
        "Wave 3 has no score yet.",
    ):
        assert said in words_of(overview.text)
    assert "12 unknown" in follow(client, overview, "See its counts").text
    assert "No product is shown to be ahead." in follow(client, overview, "^1$").text

    behind = words_of(follow(client, overview, r"^16\.7").text)
    assert "These answers 16.7" in behind
    assert (behind.count("says answer"), behind.count("The fact")) == (6, 5)

    questions = follow(client, follow(client, overview, "Results by question"), "Turkish")
    assert questions.text.count('<td class="no-score">') == 4
    answers = follow(client, questions, "0 of 3 passed")
    assert answers.text.count(f"<mark>{html.escape(CLAIM)}</mark>") == 3
    assert answers.text.count("https://example.org/old") == 6
    assert not re.search("A private remark|/observations/", answers.text)

    table = rows_of(follow(client, questions, "CSV"))
    address = f"/api/v1/audits/{monitor.slug}/results/"
    same = api(viewer).get(f"{address}charts/questions/?language=tr").json()
    assert [row["passes"] for row in table] == [str(row["passes"]) for row in same["rows"]]
    assert (same["wave"], [row["passes"] for row in same["rows"]]) == (2, [3, 3, 0, 0])
    trend = api(viewer).get(f"{address}charts/trend/").json()["rows"]
    changes = {row["product"]: row["cautions"] for row in trend if row["figure"] == "change"}
    assert changes == {"Orion AI": "NOT_ESTABLISHED", "Vega Chat": ""}

    cell = f"{address}answers/?language=tr&question=prices&product=Vega+Chat"
    first, *others = api(viewer).get(cell).json()["results"]
    assert (len(others), first["verdict"], first["claim"]) == (2, "ISSUE", CLAIM)
    start_erasing_answer(monitor.observations.get(pk=first["key"]), actor=lead)
    run_jobs()
    assert api(viewer).get(cell).json()["results"][0] == first | {
        **dict.fromkeys(("wording", "claim"), ""),
        "text": None,
        "links": [],
    }

    page = reverse("results:answers", args=[monitor.slug])
    for query in [
        "wave=9",
        "wave=x",
        "entity=X",
        "product=X",
        "language=xx",
        "question=X",
        "topic=%00",
    ]:
        assert client.get(f"{page}?{query}").status_code == 404, query


def test_a_wave_is_computed_again_only_when_its_answers_change(monitor, lead, monkeypatch):
    def kept():
        found = SnapshotPart.objects.filter(audit=monitor, name=parts.CELLS)
        return dict(found.values_list("wave", "pk"))

    before, computed, cell_files = kept(), [], parts.cell_files
    monkeypatch.setattr(
        parts, "cell_files", lambda study, waves: computed.append(waves) or cell_files(study, waves)
    )
    recompute(monitor)
    run_wave(monitor, 3)
    recompute(monitor)
    assert computed == [[], [3]]
    assert [wave for wave, key in kept().items() if key == before[wave]] in ([1, 2], [2, 1])


def test_labels_are_counted_for_whoever_opened_them_and_never_as_verdicts(lead, client):
    audit = labelled_audit(lead, exploratory=2)
    recompute(audit)
    home, answers = audit.get_absolute_url(), reverse("results:answers", args=[audit.slug])
    questions = reverse("results:questions", args=[audit.slug])
    client.force_login(lead)
    assert "See what is probably wrong" in client.get(home).text
    assert "Draw the checks" in client.get(home).text
    assert "Draw the checks" in client.get("/").text
    assert not any("Model-labelled" in client.get(one).text for one in (home, questions, answers))

    open_labels(audit, 1, ["tr"], actor=lead)
    overview = client.get(home).text
    assert overview.count("Model-labelled: 2 of 4 pass") == 2 * 2  # in league and map
    assert not re.search('<td class="(under|around|over)', overview)
    assert client.get(questions).text.count("Model-labelled: 1 of 2 pass") == 4
    page = client.get(answers).text
    assert (page.count("Model-labelled, not checked: Pass"), page.count("tag good")) == (4, 0)

    check_all(audit, 100)
    recompute(audit)
    assert "Each scores 50.0 out of 100." in client.get(home).text


def test_a_judge_reads_no_answer_that_they_may_rate_and_an_auditor_no_result(monitor, client):
    store_answers(
        monitor, [Answer(one, "Unrated") for one in missing_answers(monitor, 3)], "api", actor=None
    )
    recompute(monitor)
    rater = make_judge(monitor, "client-and-judge", languages=["en"])
    monitor.memberships.create(user=rater, role="viewer")
    client.force_login(rater)
    answers = reverse("results:answers", args=[monitor.slug], query={"wave": 3})
    assert client.get(f"{answers}&language=tr").text.count("Unrated") == 12
    assert "Unrated" not in client.get(f"{answers}&language=en").text

    monitor.memberships.create(user=rater, role="auditor")
    assert client.get(answers).status_code == 403
    assert not any("is ahead" in client.get(one).text for one in ("/", monitor.get_absolute_url()))


def test_a_population_audits_numbers_lead_to_observations_but_not_for_a_viewer(
    frozen, lead, client
):
    client.force_login(lead)
    assert "Results appear here" in client.get(frozen.get_absolute_url()).text
    for outcome in ("PASS", "ISSUE"):
        judge(observe(frozen, language="tr"), outcome)
    recompute(frozen)
    overview = client.get(frozen.get_absolute_url())
    assert "Too few people for an overall score." in overview.text
    assert follow(client, overview, "^Turkish").text.count("/observations/") > 2
    prompts = follow(client, overview, "Results by prompt")
    assert "Pass 1 · Issue 1" in prompts.text
    assert [row["figure"] for row in rows_of(follow(client, prompts, "CSV"))] == ["prompt"]
    assert "Choose participants" in follow(client, overview, "The sixteen steps").text

    client.force_login(make_member(frozen, "viewer"))
    for page in (overview, prompts):
        assert "/observations/?" not in client.get(page.request["PATH_INFO"]).text


@pytest.mark.parametrize(
    "folder", [STUDIES / "five-languages", SECOND_STUDIES / "two-waves-assisted"]
)
def test_a_loaded_study_has_results_and_no_links_to_answers(folder, lead, client):
    audit = load_study(folder, actor=lead).audit
    client.force_login(lead)
    first = html.escape(headline(audit.loaded_study.card)[0])
    assert first in client.get("/").text
    overview = client.get(audit.get_absolute_url())
    assert first in overview.text
    questions = client.get(reverse("results:questions", args=[audit.slug]))
    assert ('class="heat-map"' in questions.text) == audit.is_question_audit
    assert not re.search("/answers/|/observations/", overview.text + questions.text)
    files = {name: client.get(f"{audit.get_absolute_url()}results/{name}.csv") for name in TABLES}
    assert {name for name in TABLES if rows_of(files[name])} >= {"scores", "languages", "trend"}
