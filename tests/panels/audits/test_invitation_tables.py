import csv

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.starting.actions import Purpose, copy_audit
from panels.audits.models import Invitation
from panels.audits.team import invitations
from panels.audits.team.members import get_member, set_roles
from panels.audits.tokens.actions import create_token
from panels.core.errors import Refused
from panels.core.models import Job
from panels.fieldwork.capture import Capture
from panels.fieldwork.questions.holds import left_for, take_next
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.recording import record_answer
from panels.judging.judges import declared_before, judges_by_language
from tests.factories import make_member, make_user
from tests.panels.judging.helpers import make_judge, rate_as
from tests.question_audits import make_question_audit
from tests.reading import words_of

HEADER = "email,roles,languages,organisation,repeat\n"
PARTNERS = HEADER + (
    "North@Example.org,auditor; coordinator,English,North Radio,2\n"
    "north-judge@example.org,Judge,en; tr,north radio,\n"
    "south@example.org,auditor,en,South TV,1\n"
    "late@example.org,judge,en,North Radio,\n"
)


def send(api, audit, lead, text, **options):
    body = {"file": SimpleUploadedFile("people.csv", text.encode()), **options}
    return api(lead).post(f"/api/v1/audits/{audit.slug}/invitations/import/", body, "multipart")


def links(client, audit):
    text = client.get(f"/api/v1/audits/{audit.slug}/invitations/links/csv/").getvalue()
    rows = csv.DictReader(text.decode("utf-8-sig").splitlines())
    return {row["email"]: row["link"] for row in rows}


def join(link, name):
    user = make_user(name)
    invitations.accept(link.split("/")[-2], actor=user)
    return user


def test_271_people_are_invited_in_one_step_and_once(api, client, frozen, lead, run_jobs):
    table = HEADER + "".join(f"j{n}@example.org,judge,tr,Partner {n % 22},\n" for n in range(271))
    for _again in range(2):
        assert send(api, frozen, lead, table).status_code == 202
        run_jobs()
    assert (Invitation.objects.count(), frozen.organisations.count()) == (271, 22)
    found = links(api(lead), frozen)
    assert len(set(found.values())) == 271
    key = found["j23@example.org"].split("/")[-2]
    assert key not in str([*Job.objects.values(), *Invitation.objects.values()])

    judge = join(found["j23@example.org"], "j23")
    assert get_member(frozen, judge.pk).affiliation.organisation.name == "Partner 1"
    assert declared_before(judge, frozen)["languages"] == {"tr": "high"}
    assert judges_by_language(frozen)["tr"] == []
    assert len(links(api(lead), frozen)) == 270
    assert links(api(make_member(frozen, "lead", "other-lead")), frozen) == {}
    bearer = {"Authorization": f"Bearer {create_token(name='Script', actor=lead)[1]}"}
    address = f"/api/v1/audits/{frozen.slug}/invitations/links/csv/"
    assert client.get(address, headers=bearer).status_code == 403
    too_many = send(api, frozen, lead, table.replace("@", "-b@"), preview=True)
    assert "500 invitations a day" in too_many.text


def test_links_that_go_by_mail_are_in_no_file(api, draft, lead, run_jobs, settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    send(api, draft, lead, "email,role\nguest@example.org,judge", by_email=True)
    run_jobs()
    assert [message.to for message in mailoutbox] == [["guest@example.org"]]
    assert links(api(lead), draft) == {}


def test_an_organisations_name_is_one_line(api, draft, lead, run_jobs):
    rows = 'a@example.org,judge,,"North\n\tRadio",\nb@example.org,judge,,North\u00a0Radio,'
    send(api, draft, lead, HEADER + rows)
    run_jobs()
    assert [one.name for one in draft.organisations.all()] == ["North Radio"]


def test_a_faulty_table_names_each_row(api, question_draft, lead):
    for rows, faults in {
        "nobody,judge,,,\nb@example.org,jugde,de,,\nB@example.org,judge,,,": [
            "row 2, column email",
            "Did you mean judge?",
            "row 3, column languages",
            "already in row 3",
        ],
        "a@example.org,coordinator,,,\nb@example.org,auditor,en,A,3\n"
        "c@example.org,auditor,en,A,1\nd@example.org,auditor,en,B,1\n"
        "e@example.org,auditor,en,A,2\nf@example.org,judge,en,A\0B,": [
            "row 2: A coordinator needs an organisation.",
            "row 3: The design has no repeat 3 in English.",
            "row 5: Repeat 1 in English belongs to A.",
            "row 6: This organisation has another repeat",
            "row 7: Null characters are not allowed.",
        ],
    }.items():
        reply = send(api, question_draft, lead, HEADER + rows, preview=True)
        assert reply.status_code == 400
        assert [fault for fault in faults if fault not in reply.text] == []


def test_organisations_ask_their_own_repeats_and_see_their_own_people(api, client, lead, run_jobs):
    audit = make_question_audit(lead, arrival="auditors", repeats=3)
    send(api, audit, lead, PARTNERS)
    run_jobs()
    found, wave = links(api(lead), audit), audit.wave_set.get(number=1)
    north, judge, south = (
        join(found[f"{name}@example.org"], name) for name in ("north", "north-judge", "south")
    )
    asked = []
    for _question in range(8):
        planned = take_next(audit, "en", actor=north)
        receipt = record_answer(wave, planned, Capture(answer="Telescopes."), actor=north)
        asked.append(planned.repeat)
    assert asked == [2] * 4 + [3] * 4
    assert (left_for(wave, north)["en"], left_for(wave, south)["en"]) == (0, 4)
    with pytest.raises(Refused, match="other organisations"):
        take_next(audit, "en", actor=north)
    with pytest.raises(Refused, match="another organisation"):
        record_answer(wave, next(missing_answers(audit, 1)), Capture(answer="No."), actor=north)
    assert take_next(audit, "en", actor=south).repeat == 1
    rate_as(make_judge(audit, "north-judge"), receipt.observation, "CRITICAL")

    set_roles(audit, north, ["coordinator"], actor=lead)
    [progress] = api(north).get("/api/v1/coordinating/").json()["results"]
    assert [(one["asked"], one["rated"]) for one in progress["people"]] == [(8, 0), (0, 1)]
    assert progress["invited"] == ["late@example.org"]
    assert progress["repeats"] == [{"language": "en", "repeat": 2, "stored": 4, "planned": 4}]
    client.force_login(north)
    page = words_of(client.get("/", follow=True).text)
    assert "4 of 4 asked" in page
    assert not [word for word in ("Orion", "Critical", "south", audit.name) if word in page]
    assert client.get(audit.get_absolute_url()).status_code == 404
    assert api(south).get("/api/v1/coordinating/").json()["results"] == []

    copy = copy_audit(audit, Purpose.REHEARSAL, name="Again", actor=lead)
    freeze(copy, actor=lead)
    assert judges_by_language(copy)["tr"] == [judge]
    organisation = get_member(copy, judge.pk).affiliation.organisation
    assert (organisation.audit, organisation.repeats) == (copy, {"en": 2})


def test_a_member_is_moved_to_an_organisation_of_this_audit_only(api, draft, frozen, lead):
    def organisation_in(audit):
        address = f"/api/v1/audits/{audit.slug}/organisations/"
        return api(lead).post(address, {"name": "North Radio"})

    own, foreign = (organisation_in(audit).json()["id"] for audit in (draft, frozen))
    assert organisation_in(draft).status_code == 400
    address = f"/api/v1/audits/{draft.slug}/team/{lead.pk}/"
    read = {"roles": ["lead"], "revision": get_member(draft, lead.pk).revision}
    assert api(lead).put(address, read | {"organisation": foreign}).status_code == 400
    assert api(lead).put(address, read | {"organisation": own}).json()["organisation"] == own
    assert api(lead).put(address, read | {"organisation": None}).status_code == 409


def test_a_pasted_address_loses_its_unseen_characters(api, draft, lead, run_jobs):
    send(api, draft, lead, "email,role\n\u200eone@example.org,judge\ntwo@example.org\u200b,judge")
    run_jobs()
    assert list(links(api(lead), draft)) == ["one@example.org", "two@example.org"]
