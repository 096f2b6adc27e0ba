import re

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from geo1000.operations.integrity import faults
from geo1000.results.conduct import conduct_record
from geo1000.results.recompute import recompute
from panels.audits.models import Membership
from panels.core.errors import Refused
from panels.judging import queue
from panels.judging.judges import declaration_of
from panels.judging.quality.pausing import pause, resume
from panels.judging.ratings import correct, rate
from tests.factories import make_member
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import assessment, judge, make_judge, rate_as
from tests.question_audits import answer_all, make_question_audit
from tests.reading import words_of


def quality(api, reader, audit):
    rows = api(reader).get(f"/api/v1/audits/{audit.slug}/judging/quality/").json()["results"]
    return {row["name"]: row for row in rows}


def test_a_lenient_judge_is_flagged_paused_and_sent_back_and_the_card_counts_it(lead, api, client):
    audit = make_question_audit(lead, judging_plan="double")
    answers = answer_all(audit)
    english = [one for one in answers if one.language == "en"]
    lenient, strict, third = (make_judge(audit, name) for name in ("lenient", "strict", "third"))
    for answer in english[:4]:
        for user, outcome in ((lenient, "PASS"), (strict, "ISSUE"), (third, "ISSUE")):
            rate_as(user, answer, outcome)
    for user in (lenient, strict):
        last = rate_as(user, next(one for one in answers if one.language == "tr"))
    rows = quality(api, lead, audit)
    assert rows["Lenient"]["flags"] == ["often_wrong", "passes_errors"]
    assert (rows["Strict"]["flags"], rows["Third"]["agreement"]) == ([], None)
    shares = [
        rows["Lenient"][name]["value"] for name in ("agreement", "pass_rate", "peers_pass_rate")
    ]
    assert shares == [0.2, 1, 0.2]

    own = f"/api/v1/audits/{audit.slug}/judging/judges/{lenient.pk}/"
    item = queue.next_item(actor=lenient)
    assert api(lead).post(own + "pause/", {"reason": "Passes all."}).json() == {"sent_back": 0}
    assert queue.next_item(actor=lenient) is None
    with pytest.raises(Refused, match="paused"):
        rate(item.pk, assessment(), actor=lenient)
    assert "ratings_sent_back" not in conduct_record(audit, 1)["conduct"]
    sending = {"reason": "Passes all.", "send_back": True}
    counts = [api(lead).post(own + "pause/", sending).json()["sent_back"] for _again in range(2)]
    assert counts == [5, 0]
    assert not audit.ratings.in_force().filter(judge=lenient).exists()
    settled = audit.observations.filter(awaits_judges=False)
    assert (set(settled), last.observation in settled) == (set(english[:4]), False)

    conduct = recompute(audit).card["record"]["conduct"]
    assert (conduct["judges_sent_back"], conduct["ratings_sent_back"]) == (1, 5)
    assert list(faults()) == []
    gates = api(lead).get(f"/api/v1/audits/{audit.slug}/gates/").json()["languages"]
    assert gates[0]["judges"] == {"qualified": 0, "gold_accuracy": None, "flagged": 1, "paused": 1}
    viewer = make_member(audit, "viewer")
    assert "flagged" not in api(viewer).get(f"/api/v1/audits/{audit.slug}/gates/").text
    client.force_login(lead)
    assert "Flagged: 1 Paused: 1" in words_of(client.get(f"/audits/{audit.slug}/gates/").text)
    assert "5 all that 1 judge had made" in words_of(
        client.get(f"/audits/{audit.slug}/figures/").text
    )

    assert api(lead).post(own + "resume/", {"reason": "Retrained."}).status_code == 204
    assert queue.next_item(actor=lenient)
    assert not audit.ratings.in_force().filter(judge=lenient).exists()


def test_a_population_audit_counts_what_was_sent_back_by_wave(frozen, lead, judges, answer):
    rating = judge(answer).ratings.get(judge=judges[0])
    assert pause(declaration_of(judges[0], frozen), "Careless.", send_back=True, actor=lead) == 1
    with pytest.raises(Refused, match="paused"):
        correct(rating.item_id, assessment("ISSUE", reason="Changed."), actor=judges[0])
    records = [conduct_record(frozen, wave)["conduct"] for wave in (0, 1)]
    assert [record.get("ratings_sent_back") for record in records] == [None, 1]


def test_no_look_tells_a_rating_of_an_answer_that_awaits_its_verdict(
    frozen, lead, judges, answer, api, client
):
    make_judge(frozen, "lead")
    judge(observe(frozen, language="en"), "ISSUE")
    client.force_login(lead)
    pages = [f"/audits/{frozen.slug}/judging/quality/{query}" for query in ("", "?language=en")]

    def look():
        gates = api(lead).get(f"/api/v1/audits/{frozen.slug}/gates/").json()
        return quality(api, lead, frozen), gates, [words_of(client.get(one).text) for one in pages]

    before = look()
    for user, outcome in ((judges[0], "CRITICAL"), (judges[1], "PASS")):
        rate_as(user, answer, outcome)
        assert look() == before
    rate_as(lead, answer, "PASS")
    assert look() != before

    Membership.objects.create(audit=frozen, user=lead, role="auditor")
    for end in ("quality/", "known-answers/"):
        address = f"/audits/{frozen.slug}/judging/{end}"
        assert (
            client.get(address).status_code == api(lead).get("/api/v1" + address).status_code == 403
        )


def test_two_real_raters_agree_as_nltk_says(shared, lead, api, run_jobs):
    from nltk.metrics.agreement import AnnotationTask  # slow to import

    rows = pl.read_csv(shared / "data/nq301/answers.csv", infer_schema=False).with_row_index()
    rows = rows.with_columns(id=pl.format("a{}", "index"))
    ratings = (
        rows.unpivot(["rater_1", "rater_2"], index="id", variable_name="judge")
        .with_columns(
            outcome=pl.col("value").replace_strict({"Yes": "PASS", "No": "ISSUE"}, default=None)
        )
        .drop_nulls()
        .filter(pl.len().over("id") == 2)
    )
    answers = rows.select(
        "id",
        "answer",
        product=pl.format("System {}", pl.col("index") % 8),
        question=pl.format("q{}", pl.col("index") // 8 % 10),
        repeat=pl.col("index") // 80 + 1,
        outcome=pl.col("human").replace_strict({"Yes": "PASS", "No": "ISSUE"}),
    )
    audit = make_question_audit(
        lead,
        products=[f"System {n}" for n in range(8)],
        questions={f"q{n}": f"Question {n} on {{entity}}?" for n in range(10)},
        languages=["en"],
        repeats=answers["repeat"].max(),
        judging_plan="double",
    )
    for end, table in {
        "import/": answers,
        "import-ratings/": ratings.select("judge", "outcome", observation="id"),
    }.items():
        error = pl.when(pl.col("outcome") == "ISSUE").then(pl.lit("FACT"))
        text = table.with_columns(error=error, drift=pl.lit("MATCHED_LANGUAGE")).write_csv()
        body = {"file": SimpleUploadedFile("table.csv", text.encode())}
        job = api(lead).post(f"/api/v1/audits/{audit.slug}/observations/{end}", body, "multipart")
        run_jobs()
        assert api(lead).get(f"/api/v1/jobs/{job.json()['id']}/").json()["errors"] == []

    task = AnnotationTask(ratings.select("judge", "id", "outcome").rows())
    recompute(audit)
    overview = api(lead).get(f"/api/v1/audits/{audit.slug}/judging/").json()
    found = overview["languages"][0]["agreement"]
    assert found["raw"]["denominator"] == ratings.height / 2 > 1400
    expected = task.avg_Ao(), task.kappa(), task.alpha()
    assert (found["raw"]["value"], found["kappa"], found["alpha"]) == pytest.approx(expected)
    judges = quality(api, lead, audit)
    assert [row["agreement"]["value"] for row in judges.values()] == pytest.approx(
        [expected[0]] * 2
    )
    assert [row["flags"] for row in judges.values()] == [[], []]


def test_a_judge_who_was_sent_back_is_not_measured_by_their_outvoted_ratings_alone(lead, api):
    audit = make_question_audit(lead, languages=["en"], repeats=10, judging_plan="double")
    careful, peer, third = (make_judge(audit, name) for name in ("careful", "peer", "third"))
    answers = answer_all(audit)
    for number, answer in enumerate(answers):
        rate_as(careful, answer, "ISSUE" if number < 4 else "PASS")
        rate_as(peer, answer)
    for answer in answers[:4]:
        rate_as(third, answer)

    def standing():
        row = quality(api, lead, audit)["Careful"]
        return row["agreement"] and row["agreement"]["value"], row["flags"]

    assert standing()[0] == 0.9
    assert "often_wrong" not in standing()[1]
    pause(declaration_of(careful, audit), "Has left.", send_back=True, actor=lead)
    assert standing()[0] is None
    assert "often_wrong" not in standing()[1]
    for answer in answers[4:]:
        rate_as(third, answer)
    assert standing()[0] == 0.9


def test_an_old_page_sends_no_ratings_back_and_a_paused_judge_is_told(frozen, lead, judges, client):
    judge(observe(frozen, language="en"))
    declaration = declaration_of(judges[0], frozen)
    address = f"/audits/{frozen.slug}/judging/judges/{judges[0].pk}/pause/"
    pause(declaration, "Careless.", actor=lead)
    client.force_login(judges[0])
    told = words_of(client.get("/judging/").text)
    assert ("has paused your judging" in told, "No answer is waiting" in told) == (True, False)

    client.force_login(lead)
    page = client.get(address)
    assert "<h1>Send all their ratings back</h1>" in page.text
    shown = re.search(r'name="shown" value="([^"]*)"', page.text)[1]
    sent = {"reason": "Careless.", "shown": shown, **page.context["form"].initial}
    resume(declaration, "Retrained.", actor=lead)
    assert "Nothing was saved" in client.post(address, sent).text
    pause(declaration, "Careless again.", actor=lead)
    assert (
        "Ratings sent back: 1." in client.post(address, sent | {"reason": "Yes."}, follow=True).text
    )
