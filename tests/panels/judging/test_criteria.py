"""Criteria on their way from the design to a verified card."""

import csv
import io
import json
from dataclasses import replace
from zipfile import ZipFile

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from geo1000.lifecycle.starting.actions import Purpose, copy_audit
from geo1000.operations import figure_inputs, integrity
from geo1000.publishing.bundle.frozen_design import departures
from geo1000.publishing.bundle.verifying import verify
from geo1000.results.recompute import recompute
from geo1000.results.studies import study_of
from panels.audits.criteria.rubric import Rubric, cleaned, read, written
from panels.collecting.adapters.interface import Reply, State
from panels.fieldwork.models import Observation
from panels.judging.labelling import asking
from panels.judging.labels.drawing import draw
from panels.judging.models import Rating
from panels.judging.ratings import agree, correct
from panels.judging.reports import settled_without_a_third
from panels.judging.verdicts import Mark, Plan, Stage, last_word
from panels.method.card import compute_card
from panels.method.study_format import read_study
from panels.tables.writing import write_table
from tests.factories import make_frozen
from tests.geo1000.publishing.helpers import close, publish
from tests.pages import untouched_form
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import assessment, judge, make_judge, rate_as
from tests.panels.judging.labels.helpers import ASSISTED
from tests.panels.observations.helpers import exported, imported, listed, rating, refusal, row
from tests.question_audits import answer_all, make_question_audit
from tests.reading import words_of

SCALE = {"passing": ["Good", "Fair"], "failing": ["Bad", "=Çok kötü"]}
CRITERIA = [
    {"key": "truth", "name": "Truth", **SCALE, "guide": "Is Orion AI right?", "fails_as": "FACT"},
    {"key": "tone", "name": "Tone", **SCALE, "guide": "", "fails_as": ""},
]
RUBRIC = Rubric.of(CRITERIA)


def levels(truth="Good", tone="Good"):
    return {"truth": truth, "tone": tone}


def mark(outcome, *said, stage=Stage.FIRST):
    given = levels(*said)
    return Mark(outcome, "", "UNKNOWN", stage, written(given), written(RUBRIC.failed(given)))


def verdict(*marks):
    found = Plan("double", 1, 0.2).verdict("a", marks)
    return found and (found.outcome, read(found.levels))


def test_judges_who_differ_on_whether_a_criterion_fails_are_settled_like_others():
    good, fair, bad, unsure = (mark("PASS", "Good", t) for t in ("Good", "Fair", "Bad", "UNKNOWN"))
    assert verdict(fair, good) == ("PASS", levels("Good", "Fair"))
    assert verdict(good, bad) is verdict(good, unsure) is None
    assert verdict(bad, fair, good) == ("PASS", levels("Good", "Fair"))
    assert verdict(good, bad, unsure) == ("PASS", {"truth": "Good"})
    assert verdict(good, mark("ISSUE", "Bad"), mark("CRITICAL", "Bad")) == (
        "UNKNOWN",
        levels("Bad"),
    )
    halves = [one._replace(stage=Stage.CONSENSUS) for one in (bad, good, fair)]
    assert verdict(good, bad, *halves[:2]) is None
    assert verdict(good, bad, *halves[1:]) == ("PASS", levels())
    cut_short = last_word([good, bad])
    assert (cut_short.outcome, read(cut_short.levels)) == ("PASS", {"truth": "Good"})


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"key": "Tone!"}, "A key is"),
        ({"key": "tru_th"}, "Another criterion"),
        ({"failing": []}, "one that fails"),
        ({"failing": ["good"]}, "other letters"),
        ({"passing": ["N/A"]}, "every scale has"),
        ({"name": "a\0"}, "a name of at most"),
        ({"passing": "Good"}, "Expected `array`"),
        ({"fails_as": "RUDE"}, "Choose among"),
    ],
)
def test_a_faulty_criterion_is_refused(change, fault):
    with pytest.raises(ValidationError, match=fault):
        cleaned([CRITERIA[0], CRITERIA[1] | change])


def test_criteria_and_guides_are_designed_by_page_and_api(api, client, draft, frozen, lead):
    client.force_login(lead)
    address = f"/audits/{draft.slug}/guide/criteria/"
    first = untouched_form(client.get(address), address)
    own = {"row-0-name": "Tone of voice", "row-0-passing": "Calm\r\n", "row-0-failing": "Rude"}
    assert "one that fails" in client.post(address, first | own | {"row-0-failing": ""}).text
    assert client.post(address, first | own | {"news": ""}).status_code == 302
    assert "Someone else" in client.post(address, first | own).text
    client.post(address, untouched_form(client.get(address), address) | {"row-2-removed": "on"})
    draft.refresh_from_db()
    keys = ["tone_of_voice", "accuracy", "opinion", "editorialising", "context"]
    assert ([one.key for one in draft.rubric], draft.rubric[0].scale) == (keys, ["Calm", "Rude"])

    address = f"/audits/{draft.slug}/guide/"
    client.post(address, untouched_form(client.get(address), address) | {"guide-ar": "اقرأ"})
    assert dict(
        draft.language_set.exclude(judging_guide="").values_list("tag", "judging_guide")
    ) == {"ar": "اقرأ"}
    for audit, criteria, status in ((draft, [1], 400), (draft, "news", 200), (frozen, "news", 409)):
        audit.refresh_from_db()
        sent = {"criteria": criteria, "revision": audit.revision}
        assert api(lead).patch(f"/api/v1/audits/{audit.slug}/", sent, "json").status_code == status
    copy = copy_audit(draft, Purpose.REHEARSAL, name="Again", product="Vega", actor=lead)
    assert (len(copy.rubric), copy.language_set.get(tag="ar").judging_guide) == (5, "اقرأ")
    design = frozen.versions.get().design
    assert "criteria" not in design["audit"]
    assert "judging_guide" not in design["language"][0]


def test_levels_go_from_the_queue_to_a_verified_card(api, client, lead, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    design = {"languages": ["en"], "judging_plan": "double", "exploratory": 2}
    audit = make_question_audit(lead, criteria=CRITERIA, **design)
    answers = answer_all(audit)
    first, second = make_judge(audit, "first-judge"), make_judge(audit, "second-judge")
    sheet = api(first).post("/api/v1/judging/items/").json()
    assert sheet["criteria"][0]["guide"] == "Is [AI] right?"

    def send(**fields):
        address = f"/api/v1/judging/items/{sheet['id']}/rating/"
        return api(first).post(address, {"drift": "MATCHED_LANGUAGE"} | fields, "json")

    assert "Give tone one of" in send(levels={"truth": "Good"}).text
    assert "no criterion" in send(levels=levels() | {"wit": "Good"}).text
    assert "cannot pass" in send(levels=levels("Bad"), outcome="PASS").text
    assert "Choose an outcome" in send(levels=levels("NOT_APPLICABLE")).text
    for _again in range(2):
        rated = send(levels=levels("Bad")).json()
        assert (rated["outcome"], rated["error"], rated["levels"]) == (
            "ISSUE",
            "FACT",
            levels("Bad"),
        )

    mine = Rating.objects.get()
    disputed = mine.observation
    theirs = rate_as(second, disputed, "ISSUE", levels=levels("Bad", "Bad"))
    for user, own, tone in (
        (first, mine, "Fair"),
        (second, theirs, "Bad"),
        (second, theirs, "Good"),
    ):
        assert Observation.objects.get(pk=disputed.pk).awaits_judges
        assert not Rating.objects.agreed()
        agree(
            own.item_id,
            assessment("ISSUE", levels=levels("Bad", tone), reason="Talked."),
            actor=user,
        )
    disputed.refresh_from_db()
    assert read(disputed.levels) == levels("Bad", "Fair")
    assert settled_without_a_third(audit, 1)["settled_by_consensus"] == 1

    others = [one for one in answers if one != disputed]
    for answer in others:
        judge(answer, levels=levels(tone="=Çok kötü" if answer.repeat == 1 else "NOT_APPLICABLE"))
    changed = next(one for one in others if one.repeat == 2)
    for user in (first, second):
        item = changed.items.get(judge=user).pk
        correct(item, assessment(levels=levels("Fair"), reason="Read again."), actor=user)
    changed.refresh_from_db()
    assert read(changed.levels) == levels("Fair")
    client.force_login(first)
    assert (
        'value="Fair"'
        in client.get(f"/judging/items/{changed.items.get(judge=first).pk}/correct/").text
    )
    client.force_login(lead)
    assert "Truth Fair" in words_of(
        client.get(f"/audits/{audit.slug}/observations/{changed.pk}/").text
    )
    assert levels("Fair") in [one["levels"] for one in listed(audit)]

    close(audit)
    recompute(audit)
    assert "7 of 8" in words_of(client.get(f"/audits/{audit.slug}/judging/").text)
    bundle = publish(audit).bundle.path
    assert (verify(tmp_path / bundle).faults, list(integrity.faults())) == ([], [])
    with ZipFile(bundle) as archive:
        card = json.loads(archive.read("data/card.json"))
    scores = card["criteria"]["truth"]["waves"]["1"]["Example Instruments"]
    assert {name: one["score"]["value"] for name, one in scores.items()} == {
        name: 0.75 if name == disputed.product.name else 1 for name in ("Orion AI", "Vega Chat")
    }
    assert card["criteria"]["tone"]["levels"]["=Çok kötü"] == sum(a.repeat == 1 for a in others)

    study = read_study(tmp_path / bundle, admitted=True)
    lenient = replace(study.criteria["tone"], fails=dict.fromkeys(RUBRIC[1].scale, False))
    forged = replace(study, criteria={**study.criteria, "tone": lenient})
    found = departures(forged, [audit.versions.get().design], 1)
    assert {one.place.split(".")[0] for one in found} == {"criteria"}


def test_levels_are_imported_exported_and_checked(lead):
    audit = make_frozen(lead, criteria=CRITERIA)
    judged = {"drift": "MATCHED_LANGUAGE", "Truth": "bad", "criterion_tone": "does not apply"}
    assert "Add the column criterion_truth" in refusal(
        audit, [row(outcome="PASS", drift="UNKNOWN")]
    )
    assert "fails “Truth” cannot pass" in refusal(audit, [row(outcome="PASS", **judged)])
    assert "Use one of 'Good'" in refusal(audit, [row(**judged | {"Truth": "Fine"})])
    for missing in ("NA", "#N/A"):
        assert "Use one of" in refusal(audit, [row(**judged | {"criterion_tone": missing})])
    assert "needs the outcome" in refusal(audit, [row(criterion_truth="N/A", criterion_tone="Bad")])
    assert imported(audit, [row(**judged), row("b"), row("c")]) == (3, 0)
    assert "levels" in refusal(audit, [row(**judged | {"criterion_tone": "Bad"})])

    def rated(code, name, truth, tone):
        return rating(code, name, "", accurate=truth, Tone=tone)

    rows = [
        *(rated("b", "one", "Good", "Bad"), rated("b", "two", "Fair", "=Çok kötü")),
        *(rated("c", "one", "Good", "Good"), rated("c", "two", "Good", "Cannot tell")),
    ]
    assert "criterion_truth" in refusal(audit, rows, "import-ratings")
    mapping = {"criterion_truth": "accurate"}
    assert imported(audit, rows, "import-ratings", mapping=mapping) == (4, 0)
    assert {one["id"]: (one["outcome"], one["levels"]) for one in listed(audit)} == {
        "a": ("ISSUE", levels("Bad", "NOT_APPLICABLE")),
        "b": ("PASS", levels("Good", "Bad")),
        "c": ("", {}),
    }
    assert imported(audit, exported(audit, "csv")) == (0, 3)
    assert imported(audit, exported(audit, "csv", "export-ratings"), "import-ratings") == (0, 2)
    judge(observe(audit), levels=levels())
    tone = compute_card(study_of(audit))["criteria"]["tone"]
    assert (tone["levels"]["Bad"], tone["agreement"]["en"]["raw"]["numerator"] >= 1) == (1, True)
    assert list(integrity.faults()) == []

    audit.observations.filter(code__in="ab").update(levels=written(levels()))
    assert len(list(figure_inputs.verdicts_and_validity(audit))) == 2


def test_a_workbooks_numbered_levels_are_mapped_on_the_page(client, lead, run_jobs):
    stars = {"key": "stars", "name": "Stars", "passing": ["3", "2"], "failing": ["1"]}
    audit = make_frozen(lead, criteria=[stars])
    imported(audit, [row()])
    header = ["observation", "judge", "outcome", "drift", "STARS"]
    rows = [["a", "one", "PASS", "UNKNOWN", 2.0], ["a", "two", "PASS", "UNKNOWN", "top"]]
    file = SimpleUploadedFile("ratings.xlsx", b"".join(write_table("xlsx", header, rows)))
    client.force_login(lead)
    address = f"/audits/{audit.slug}/observations/import-ratings/"
    preview = client.post(address, {"file": file}, follow=True)
    address = preview.redirect_chain[-1][0]
    [asked] = preview.context["form"].unread
    preview = client.post(address, untouched_form(preview, address) | {asked: "3"})
    client.post(address, untouched_form(preview, address) | {"import": ""})
    run_jobs()
    assert [read(one.levels)["stars"] for one in audit.ratings.order_by("pk")] == ["2", "3"]


def test_a_model_labels_each_criterion_and_outside_judges_check_it(api, lead):
    design = {"languages": ["en"], "repeats": 6, "exploratory": 2}
    audit = make_question_audit(lead, criteria=CRITERIA, **ASSISTED | design)
    answers = answer_all(audit)
    key = answers[0].pk
    request = asking.requests_for(audit, [key])[key]
    assert request.schema["properties"]["levels"]["required"] == ["truth", "tone"]
    assert "Is [AI] right?" in request.instructions
    said = json.dumps(
        {"outcome": "PASS", "levels": {"truth": "Fair", "tone": ["?"], "wit": "Good"}}
    )
    reply = Reply(state=State.ANSWERED, text=said, model="vega-2")
    label = asking.label_from(reply, key, asking.occasions_of([key])[key], audit.rubric)
    assert read(label.levels) == {"truth": "Fair"}

    rows = [{"id": one.code, "label": "PASS", "Truth": "Good", "Tone": "Bad"} for one in answers]
    assert imported(audit, rows, "import-labels") == (24, 0)
    assert "first is final" in refusal(audit, [rows[0] | {"Tone": "Good"}], "import-labels")
    close(audit)
    draw(audit, 1, 20, actor=lead)
    text = api(lead).get(reverse("api:labels-checks", args=[audit.slug, 1, "csv"])).getvalue()
    filled = {
        "judge": "outsider",
        "drift": "UNKNOWN",
        "criterion_truth": "Good",
        "criterion_tone": "Bad",
    }
    checks = [one | filled for one in csv.DictReader(io.StringIO(text.decode("utf-8-sig")))]
    assert "criterion_tone" in text.decode()
    imported(audit, checks, "import-ratings")
    study = study_of(audit)
    assert study.observations["model_criterion_tone"].to_list() == ["Bad"] * 24
    assert study.observations["criterion_tone"].count() == len(checks)
    scores = compute_card(study)["criteria"]["tone"]["waves"]["1"]["Example Instruments"]
    assert [one["score"]["value"] for one in scores.values()] == [0, 0]
    assert list(integrity.faults()) == []
