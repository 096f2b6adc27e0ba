"""A private report: from its draft to a file and a bundle, and what an erasure leaves of it."""

import json
import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from geo1000.lifecycle.erasure.actions import erase, start_erasing_answer
from geo1000.lifecycle.starting.loading import load_study
from geo1000.operations.integrity import faults
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.models import Logo, ReportExcerpt, ReportLink
from geo1000.publishing.reports import preparing, sealing
from geo1000.publishing.reports.excerpts import quotable
from geo1000.webhooks.events import collect
from geo1000.webhooks.models import Delivery, Webhook
from languages.findings.fixes import save_fix
from languages.models import Fix
from panels.audits.waves import open_wave
from panels.core.database.guards import drop_guards, install_guards
from panels.core.errors import Refused
from panels.fieldwork.capture import Capture
from panels.fieldwork.participation import submit
from tests.factories import make_member
from tests.geo1000.publishing.helpers import close, publish, remove_an_answer
from tests.geo1000.publishing.reporting import (
    CLAIM,
    PAGE,
    fetch,
    link_to,
    saved,
    sealed_report,
    wave_with_a_claim,
)
from tests.geo1000.publishing.tampering import replace, rewrite_ledger, run_verify, unpack
from tests.panels.fieldwork.helpers import consenting, observe, open_slot
from tests.panels.judging.helpers import judge
from tests.panels.judging.labels.helpers import QUOTE, check_all, labelled_audit
from tests.paths import STUDIES
from tests.question_audits import answer_all, make_question_audit
from tests.reading import words_of

pytestmark = pytest.mark.django_db

ESCAPED = "It gives &lt;b&gt;legal&lt;/b&gt; advice"


@pytest.fixture
def audit(lead):
    audit = make_question_audit(lead, languages=["en"], exploratory=2)
    wave_with_a_claim(audit)
    return audit


def logo_with_a_note():
    content, notes = BytesIO(), PngInfo()
    notes.add_text("Author", "Drawn at home")
    Image.new("RGB", (40, 30), "navy").save(content, "PNG", pnginfo=notes)
    return SimpleUploadedFile("logo.png", content.getvalue())


def test_a_lead_prepares_it_and_a_reviewer_seals_it(audit, lead, client, run_jobs, tmp_path):
    reviewer, reports = make_member(audit, "reviewer"), f"/audits/{audit.slug}/reports/"
    told = {"url": "/", "events": ["report.sealed"], "last_entry": 0, "last_alarm": 0}
    Webhook.objects.create(audit=audit, made_by=lead, **told)
    client.force_login(lead)
    client.post(reports, {"last_wave": 1, "client": "Example Bank", "logo": logo_with_a_note()})
    run_jobs()
    page = audit.private_reports.get().get_absolute_url()
    draft = client.get(page).text
    assert "Draft: not sealed" in draft
    assert ESCAPED in draft
    assert client.get(f"{page}report.html").status_code == 404
    assert "Only a sealed report" in client.get(f"{page}links/new/").text
    assert client.post(page, {"decision": "approve"}).status_code == 403

    client.force_login(reviewer)
    client.post(page, {"decision": "approve"})
    client.post(page, {"decision": "approve"})  # while the first still waits
    run_jobs()
    assert audit.ledger.entries.filter(kind="report.sealed").count() == 1
    assert "no longer a draft" in client.post(page, {"decision": "reject", "reason": "No."}).text

    file = client.get(f"{page}report.html").text
    said = words_of(file.partition("<main")[2])
    for words in ("Example Audit Office", "Prepared for Example Bank", "Approved by a reviewer"):
        assert words in said
    assert "4 of 8 answers to its questions" in said
    assert PAGE in said
    assert ESCAPED in file
    assert "<script" not in file
    assert not re.findall(r'(?:href|src)="(?!#|data:)|url\((?!#)|@import', file)
    [picture] = map(b64decode, re.findall('src="data:image/png;base64,(.*?)"', file))
    assert Image.open(BytesIO(picture)).size == (40, 30)
    assert b"Drawn at home" not in picture

    fingerprint = re.search('class="digest">(.*?)<', file)[1]
    bundle = saved(client.get(f"{page}bundle.zip"), tmp_path / "report.zip")
    output = run_verify(bundle, "--fingerprint", fingerprint).output
    assert "VERIFIED: this is the bundle of the report" in output
    assert "a second person approved it" in output
    assert "Of the 2 excerpts that it sealed, 2 came with it" in output
    collect()
    assert Delivery.objects.get().payload["data"]["fingerprint"] == fingerprint
    assert list(faults()) == []


def test_it_is_no_card_and_takes_no_version(audit, client):
    report = sealed_report(audit)
    assert audit.name not in client.get("/cards/").text
    assert client.get(f"/cards/{audit.slug}/").status_code == 404
    assert client.get(f"/registrations/{audit.slug}/").status_code == 404
    assert client.get(f"/reports/{report.sealing.fingerprint}/").status_code == 404
    assert "Not independently approved" in fetch(link_to(report)).text
    card = publish(audit)
    assert (card.version, verify(Path(card.bundle.path)).faults) == (1, [])


def test_it_needs_what_a_card_needs(question_audit, lead, client):
    audit = question_audit
    answer_all(audit)
    with pytest.raises(Refused, match="Close a wave first"):
        preparing.prepare(audit, actor=lead)
    close(audit)
    with pytest.raises(Refused, match="16 answers in these waves have no verdict"):
        preparing.start_preparing(audit, actor=lead)
    client.force_login(lead)
    page = client.get(f"/audits/{audit.slug}/reports/").text
    assert "have no verdict" in page
    assert "No report can cover wave 1" in page
    assert "Prepare a draft" not in page


def test_labels_wait_for_their_checks_and_are_never_verdicts(lead):
    audit = labelled_audit(lead, languages=["en"])
    with pytest.raises(Refused, match="model-labelled and not checked"):
        preparing.prepare(audit, actor=lead)
    check_all(audit, 8)
    said = words_of(fetch(link_to(sealed_report(audit))).text.partition('id="fixes"')[2])
    judged = audit.observations.exclude(outcome="")
    assert f"in {judged.exclude(outcome='PASS').count()} of {judged.count()} answers" in said
    assert "Model-labelled: 4 of 8." in said
    assert re.search(f"{QUOTE}.*Model-labelled quote", said)


def test_a_draft_is_sealed_only_as_it_was_read(audit, lead):
    report = preparing.prepare(audit, actor=lead)
    audit.memberships.create(user=lead, role="reviewer")
    with pytest.raises(PermissionDenied, match="Another reviewer"):
        sealing.seal(report, approving=True, actor=lead)
    audit.memberships.filter(role="reviewer").delete()
    remove_an_answer(audit)
    with pytest.raises(Refused, match="figures have changed"):
        sealing.seal(report, approving=False, actor=lead)
    assert audit.private_reports.get().decision.result == "outdated"


def test_a_later_wave_is_a_new_report_and_the_old_link_keeps_its_own(audit, lead):
    old = link_to(sealed_report(audit))
    before = fetch(old).text
    fix = Fix(audit=audit, fact=audit.referencefact_set.get(), entity=audit.entities.get())
    day = audit.wave_set.get(number=1).starts_on
    save_fix(fix, owner="Web team", action="Correct the directory.", fixed_on=day, actor=lead)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    wave_with_a_claim(audit, wrong=lambda planned: False)

    new = words_of(fetch(link_to(sealed_report(audit))).text)
    summary = "No finding is open. 1 is gone. One that is gone concerned this fact"
    for words in (summary, "Correct the directory.", "0 of 8 answers"):
        assert words in new
    assert "Fixed before wave 2" in new
    assert fetch(old).text == before
    assert "1 finding is open." in fetch(link_to(sealed_report(audit, last_wave=1))).text


def test_an_erasure_takes_its_words_and_the_bundle_still_verifies(audit, lead, run_jobs, tmp_path):
    fix = Fix(audit=audit, fact=audit.referencefact_set.get(), entity=audit.entities.get())
    save_fix(fix, owner="Web team", action=f"Deny “{CLAIM}”.", fixed_on=None, actor=lead)
    report = sealed_report(audit)
    link = link_to(report)
    assert report.excerpts.count() == 3
    for answer in audit.observations.filter(pk__in=report.excerpts.values("observation")):
        start_erasing_answer(answer, actor=lead)
    run_jobs()

    page = fetch(link).text
    assert "Erased" in page
    assert not any(words in page for words in (ESCAPED, PAGE))
    assert not ReportExcerpt.objects.exists()
    bag = unpack(saved(fetch(link, "bundle.zip"), tmp_path / "report.zip"), tmp_path / "bag")
    everything = b"".join(path.read_bytes() for path in bag.rglob("*") if path.is_file()).decode()
    assert not any(words in everything for words in ("<b>legal", PAGE, "Web team"))
    found = verify(bag, report.sealing.fingerprint)
    assert (found.faults, found.excerpts) == ([], (0, 3))
    assert list(faults()) == []


def test_a_changed_report_fails_to_verify_and_to_check(audit, tmp_path):
    report = sealed_report(audit)
    bundle = saved(fetch(link_to(report), "bundle.zip"), tmp_path / "report.zip")
    for name, old, new, cause in [
        ("excerpts.json", "legal", "medical", "words that the report did not seal"),
        ("data/report/content.json", '"answers": 4', '"answers": 1', "does not match its checksum"),
    ]:
        bag = unpack(bundle, tmp_path / new)
        replace(bag / name, old, new)
        assert cause in run_verify(bag).output

    drop_guards()
    report.excerpts.update(words={"quote": "Something worse"})
    ReportLink.objects.update(expires_at="2099-01-01T00:00Z")
    install_guards()
    assert [fault.split(": ")[1].split()[0] for fault in faults()] == ["Report", "Link"]


def test_a_participant_is_quoted_only_as_their_consent_allows(frozen, lead, client, tmp_path):
    against = {"fact": frozen.referencefact_set.get().pk}
    slot = open_slot(frozen)
    sent = Capture(answer="It sells kettles.", prompt=frozen.prompt_set.get().pk)
    submit(consenting(frozen, slot), sent)
    promised = judge(slot.observations.get(), "CRITICAL", claim="sells kettles", **against)
    recorded = judge(observe(frozen, "It sells kites."), "ISSUE", claim="sells kites", **against)
    close(frozen)
    open_wave(frozen.wave_set.get(number=2), actor=lead)
    judge(observe(frozen, language="tr"))
    close(frozen)
    assert promised not in quotable(frozen, consent_covers=True)

    assert "sells ki" not in fetch(link_to(sealed_report(frozen))).text
    report = sealed_report(frozen, consent_covers=True)
    link = link_to(report)
    page = fetch(link).text
    assert "sells kites" in page
    assert "kettles" not in page
    assert not set(re.findall('href="#(.*?)"', page)) - set(re.findall(' id="(.*?)"', page))
    client.force_login(make_member(frozen, "viewer"))
    for part in ("", "report.html"):
        assert "sells kites" not in client.get(report.get_absolute_url() + part).text

    bag = unpack(saved(fetch(link, "bundle.zip"), tmp_path / "report.zip"), tmp_path / "bag")
    assert verify(bag).faults == []
    content = json.loads((path := bag / "data/report/content.json").read_text())
    content["waves"]["2"]["population"]["people"] = 99
    path.write_text(json.dumps(content))
    rewrite_ledger(bag)
    assert "2.population.people" in run_verify(bag).output

    publish(frozen)
    client.force_login(lead)
    client.post(f"{report.get_absolute_url()}make-public/", {"with_quotes": "on"})
    public = fetch(f"/reports/{report.sealing.fingerprint}/")
    assert (public.status_code, "sells kites" in public.text) == (200, False)
    erase(recorded.participant, actor=lead)
    assert "sells kites" not in fetch(link).text


def test_a_loaded_study_has_a_report_without_a_fix_list(lead):
    audit = load_study(STUDIES / "five-languages", actor=lead).audit
    page = fetch(link_to(sealed_report(audit))).text
    assert "loaded from a finished study" in page
    assert "What to fix" not in page


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "is not a whole PNG, JPEG or WebP picture"),
        (bytes(preparing.LOGO_BYTES + 1), "is larger than 1 MB"),
    ],
    ids=["drawing", "large"],
)
def test_a_logo_must_be_a_small_picture(judged, lead, api, content, cause):
    body = {"logo": SimpleUploadedFile("logo.png", content)}
    reply = api(lead).post(f"/api/v1/audits/{judged.slug}/reports/", body, format="multipart")
    assert (reply.status_code, cause in reply.text) == (400, True)
    assert not Logo.objects.exists()


def test_by_the_api(audit, lead, api, run_jobs):
    client, reports = api(lead), f"/api/v1/audits/{audit.slug}/reports/"

    def prepared(**body):
        job = client.post(reports, body, format="multipart").json()["id"]
        run_jobs()
        return f"{reports}{client.get(f'/api/v1/jobs/{job}/').json()['result']['report']}/"

    first, second, third = (
        prepared(logo=logo_with_a_note()),
        prepared(),
        prepared(without_logo=True),
    )
    logos = [
        client.get(f"{one}content/").json()["report"]["logo"] for one in (first, second, third)
    ]
    assert logos == [Logo.objects.get().digest] * 2 + [None]
    assert client.post(f"{third}discard/").json()["result"] == "discarded"
    rejected = api(make_member(audit, "reviewer")).post(f"{second}reject/", {"reason": "Not yet."})
    assert (rejected.json()["result"], rejected.json()["note"]) == ("rejected", "Not yet.")
    assert client.post(f"{second}seal/").status_code == 409
    assert client.post(f"{first}links/", {"recipient": "Board"}).status_code == 409

    client.post(f"{first}seal/")
    run_jobs()
    assert client.get(first).json()["fingerprint"] in client.get(f"{first}file/").text
    assert {"quote": CLAIM, "gloss": ""} in client.get(f"{first}content/").json()[
        "excerpts"
    ].values()
    link = client.post(f"{first}links/", {"recipient": "Board", "days": 7}).json()
    assert fetch(link["address"]).status_code == 200
    assert client.delete(f"{first}links/{link['id']}/").status_code == 204
    [listed] = client.get(f"{first}links/").json()["results"]
    assert (listed["state"], listed["address"]) == ("revoked", None)
    assert client.post(f"{first}make-public/").status_code == 409


def test_the_fix_list_leaves_rivals_out_and_shows_the_wave_before(lead):
    entities = ["Example Instruments", "Sample Optics"]
    audit = make_question_audit(lead, languages=["en"], entities=entities, repeats=1)
    wave_with_a_claim(audit, wrong=lambda planned: True)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    wave_with_a_claim(audit)
    page = fetch(link_to(sealed_report(audit))).text
    said = words_of(page.partition('id="fixes"')[2].partition("</section>")[0])
    assert re.search("1 finding is open.*left out: 1.*Wave 1.* 4 of 4 .*Wave 2.* 2 of 4 ", said)
    assert "Sample Optics" not in said
