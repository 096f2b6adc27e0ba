"""A finding from wave to wave, by verdicts and by labels, and its fix."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from geo1000.lifecycle.erasure.actions import start_erasing_answer
from geo1000.results.recompute import recompute
from languages.findings.counting import Course, courses
from languages.findings.fixes import fixes_by_wave
from languages.findings.reading import findings_of
from languages.models import Fix
from panels.audits.models import SnapshotPart
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers
from panels.judging.labels.reading import open_labels
from panels.judging.labels.storing import NewLabel, store_labels
from tests.factories import make_member
from tests.geo1000.publishing.helpers import close
from tests.languages.reviewing import next_wave, text_of
from tests.panels.judging.helpers import judge
from tests.panels.judging.labels.helpers import ASSISTED
from tests.question_audits import answer_all, make_question_audit

CLAIM = "It is a law firm in the north"
ONE_PRODUCT = {"products": ["Orion AI"], "questions": {"identity": "What does {entity} do?"}}


@pytest.mark.parametrize(
    ("waves", "expected"),
    [
        ([(3, 8, 0), (1, 8, 0), (0, 8, 0), (0, 2, 0), (2, 8, 0)], "NEW STILL_SEEN GONE GONE BACK"),
        ([(3, 8, 0), (0, 7, 0), (0, 0, 0), (1, 4, 0)], "NEW TOO_FEW - STILL_SEEN"),
        ([(3, 8, 0), (0, 8, 1), (0, 9, 0)], "NEW TOO_FEW GONE"),
    ],
)
def test_it_is_gone_only_if_it_was_asked_as_often_and_nothing_waits(waves, expected):
    assert [one.name if one else "-" for one in courses(waves)] == expected.split()


def test_verdicts_give_a_rate_and_a_fix_marks_the_next_wave(lead, api, client, run_jobs):
    audit = make_question_audit(lead, **ONE_PRODUCT, repeats=4, exploratory=5)
    fact, root = audit.referencefact_set.get(), f"/api/v1/audits/{audit.slug}/"
    answers = answer_all(audit, text=lambda one: f"{CLAIM}, {one.repeat}.")
    wrong = [one for one in answers if one.language == "tr" and one.repeat < 4]
    for answer in answers:
        fails = {"outcome": "ISSUE", "fact": fact.pk, "claim": CLAIM} if answer in wrong else {}
        judge(answer, **fails)
    recompute(audit)
    client.force_login(make_member(audit, "viewer"))
    listed = text_of(client.get(f"/audits/{audit.slug}/findings/"))
    for shown in (CLAIM, "3 of 8 judged answers 37.5% (", "Only in Turkish: 3 of 4", "New"):
        assert shown in listed
    assert not any(CLAIM.encode() in bytes(part.data) for part in SnapshotPart.objects.all())

    sent = {"key": fact.pk, "owner": "Web team", "action": f"Remove “{CLAIM}”."}
    later = timezone.localdate() + timedelta(days=9)
    assert api(lead).post(f"{root}fixes/", sent | {"fixed_on": later}).status_code == 400
    made = api(lead).post(f"{root}fixes/", sent).json()
    address, done = f"{root}fixes/{made['id']}/", made | {"fixed_on": timezone.localdate()}
    assert [api(lead).put(address, done).status_code for _ in range(2)] == [200, 409]
    assert (Fix.history.count(), fixes_by_wave(audit, wrong[0].entity)) == (2, {})

    next_wave(audit)
    *judged, last = answer_all(audit, 2)
    for waiting, course in ((judged, Course.TOO_FEW), ([last], Course.GONE)):
        for answer in waiting:
            judge(answer)
        recompute(audit)
        assert findings_of(audit)[0].course == course
    assert findings_of(audit, last_wave=1)[0].course == Course.NEW
    assert list(fixes_by_wave(audit, last.entity)) == [2]
    table = client.get(f"/audits/{audit.slug}/findings.csv").getvalue().decode()
    assert (table.count(CLAIM), table.count('"GONE"')) == (4, 2)

    for answer in wrong:
        start_erasing_answer(answer, actor=lead)
    run_jobs()
    page = text_of(client.get(findings_of(audit)[0].get_absolute_url()))
    assert (CLAIM in page, "After the fix of" in page) == (False, True)


def test_labels_are_counted_apart_for_whoever_opened_them(lead, client):
    audit = make_question_audit(lead, **ONE_PRODUCT, **ASSISTED, repeats=3)
    fact, other = audit.referencefact_set.get(), make_member(audit, "viewer")
    answers = answer_all(audit, text=lambda one: f"Bir hukuk bürosu, {one.repeat}.")
    suspect = ("ISSUE", "FACT", fact.pk, "hukuk bürosu", "a law firm")
    labels = [NewLabel(one.pk, *(suspect if one.repeat < 3 else ["PASS"])) for one in answers]
    with transaction.atomic():
        store_labels(audit, 1, labels, actor=None)
    close(audit)
    open_labels(audit, 1, ["tr"], actor=lead)
    recompute(audit)
    assert findings_of(audit) == findings_of(audit, other) == []

    [finding] = findings_of(audit, lead)
    assert (finding.now.labels, finding.now.labelled, finding.now.scored) == (2, 3, 0)
    client.force_login(other)
    assert client.get(finding.get_absolute_url()).status_code == 404
    assert "Open the labels" in client.get(f"/audits/{audit.slug}/findings/").text
    client.force_login(lead)
    page = client.get(finding.get_absolute_url())
    for shown in ("hukuk bürosu", "a law firm", "2 of 3 model-labelled, not checked"):
        assert shown in text_of(page)
    assert ("tag alert" in page.text, "said by-model" in page.text) == (False, True)

    client.post(finding.referral_url, {"answers": [one.code for one in page.context["referable"]]})
    confirmed, refuted = audit.observations.filter(awaits_judges=True)
    judge(confirmed, "ISSUE", fact=fact.pk, claim="Bir hukuk bürosu")
    judge(refuted)
    recompute(audit)
    now = findings_of(audit, lead)[0].now
    assert (now.answers, now.scored, now.labels, now.overturned, now.rate) == (1, 2, 1, 1, None)
    client.force_login(other)
    page = text_of(client.get(finding.get_absolute_url()))
    assert ("Bir hukuk bürosu" in page, "a law firm" in page) == (True, False)


@pytest.mark.parametrize(
    ("wrong", "where"),
    [
        ({"en": 1, "tr": 2}, "Where Most in Turkish: 2 of 2"),
        ({"en": 1, "tr": 1}, "Where English, Turkish"),
        ({"en": 0, "tr": 1}, "Where Only in Turkish: 1 of 2"),
        ({"tr": 1}, "Where Turkish"),
    ],
)
def test_no_language_or_page_leads_by_a_tie_or_for_lack_of_others(lead, client, wrong, where):
    audit = make_question_audit(lead, **ONE_PRODUCT, repeats=2)
    answers = [
        Answer(one, f"{CLAIM}, {one.repeat}.", [f"https://{tag}.example/"])
        for one in missing_answers(audit, 1)
        if (tag := one.asking.language.tag) in wrong
    ]
    with transaction.atomic():
        stored = store_answers(audit, answers, "api", actor=None)
    fails = {"outcome": "ISSUE", "fact": audit.referencefact_set.get().pk}
    for answer in stored:
        judge(answer, **fails if answer.repeat <= wrong[answer.language] else {})
    recompute(audit)
    client.force_login(lead)
    page = text_of(client.get(findings_of(audit)[0].get_absolute_url()))
    assert where in page
    assert ("cite tr.example most often" in page) == (wrong["tr"] > wrong.get("en", 0))
