import subprocess
import sys
from datetime import timedelta
from hashlib import sha256
from io import BytesIO

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, transaction
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from geo1000.results.studies import observation_frame
from panels.audits.models import Wave
from panels.core.errors import Refused
from panels.fieldwork import capture, evidence, slots
from panels.fieldwork.capture import Capture, record_observation
from panels.fieldwork.erasure import erase_participant
from panels.fieldwork.funnel import funnel
from panels.fieldwork.models import Evidence, Observation, ObservationText, Slot
from panels.fieldwork.people import Person, name_people
from panels.fieldwork.search import with_reuse_flags
from panels.fieldwork.tags import set_tags
from panels.fieldwork.texts import seal
from panels.fieldwork.validity import check_validity
from panels.method.digests import digest
from panels.tables.spelling import fold
from tests.panels.fieldwork.helpers import (
    ANSWER,
    auditor_of,
    close_first_wave,
    frozen_with_two_prompts,
    observe,
    open_slot,
    picture,
    screenshot,
)
from tests.panels.observations.helpers import ids

HOSTILE = '\n  =HYPERLINK("x") <script>alert(1)</script>\r\n\u202eمرحبا ﬁ e\u0301\t '
LONG = "Example Instruments is a maker of telescopes and other optical goods, based in Valletta."


def test_an_answer_is_stored_exactly_as_captured(frozen):
    seen = observe(frozen, HOSTILE, links=["https://example.org/a?b=ü"], model_label="Orion 2")
    text = ObservationText.objects.get(observation=seen)
    assert (text.answer, text.links) == (HOSTILE, ["https://example.org/a?b=ü"])
    assert seen.digest == digest([text.prompt, HOSTILE, text.links, []], text.salt)
    assert frozen.ledger.entries.latest("sequence").details["digest"] == seen.digest


@given(st.text(), st.text(), st.lists(st.text(), max_size=3))
def test_the_quick_digest_is_the_canonical_one(prompt, answer, links):
    row, sealed = seal(prompt, answer, links)
    assert sealed == digest([prompt, answer, links, []], row.salt)


def test_the_endpoint_tells_a_retry_from_a_different_answer(frozen, api):
    client = api(auditor_of(frozen))
    address = f"/api/v1/audits/{frozen.slug}/slots/{open_slot(frozen).number}/observations/"

    def send(answer=ANSWER, colour="navy"):
        return client.post(
            address, {"answer": answer, "screenshots": [screenshot(colour)]}, "multipart"
        )

    first, again = send(), send()
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    for different in (send(answer="Something else"), send(colour="red")):
        assert different.status_code == 409
        assert "The first one stands" in different.json()["detail"]
    assert (Observation.objects.count(), Evidence.objects.count()) == (1, 1)


def test_a_late_retry_is_not_taken_for_the_reserves_answer(frozen, lead):
    seen = observe(frozen)
    check_validity(seen, "WRONG_PRODUCT", actor=lead)
    again = record_observation(
        frozen, seen.slot.number, Capture(answer=ANSWER), actor=auditor_of(frozen)
    )
    assert again == (seen, False)


def test_recording_takes_few_queries(frozen, api, django_assert_max_num_queries):
    client, number = api(auditor_of(frozen)), open_slot(frozen).number
    address = f"/api/v1/audits/{frozen.slug}/slots/{number}/observations/"
    with django_assert_max_num_queries(15):
        assert client.post(address, {"answer": ANSWER}).status_code == 201


def test_only_an_auditor_records(frozen, lead):
    with pytest.raises(PermissionDenied):
        observe(frozen, actor=lead)


def test_prompts_are_answered_in_order(lead):
    audit = frozen_with_two_prompts(lead)
    with pytest.raises(Refused, match="order"):
        observe(audit, prompt=audit.prompt_set.get(position=2).pk)
    first = observe(audit)
    second = observe(audit)
    assert (first.slot.state, second.slot.state) == ("started", "finished")
    assert first.participant == second.participant
    assert first.code < second.code


def test_an_access_failure_ends_the_turn_and_calls_no_reserve(lead):
    seen = observe(frozen_with_two_prompts(lead), "", access_failure=True)
    assert (seen.outcome, seen.awaits_judges) == ("ACCESS_FAILURE", False)
    assert (seen.slot.state, seen.slot.turn) == ("finished", 0)
    assert capture.progress(seen.slot)[1] == 2


def test_an_odd_cited_link_is_kept_with_its_answer(frozen, api):
    links = ["https://my_shop.example.org/", "http://intranet/a", "sandbox:/mnt/data/a.csv"]
    links.append(f"https://example.org/?q={'a' * 3_000}")
    address = f"/api/v1/audits/{frozen.slug}/slots/{open_slot(frozen).number}/observations/"
    api(auditor_of(frozen)).post(address, {"answer": ANSWER, "links": links})
    assert list(ObservationText.objects.values_list("answer", "links")) == [(ANSWER, links)]


def test_a_bad_value_is_named_and_nothing_is_stored(frozen):
    for field, value in [
        ("answer", " \n"),
        ("answer", "a\0b"),
        ("answer", "a" * 200_001),
        ("links", ["http://"]),
        ("links", ["javascript:alert(1)"]),
        ("links", ["https://example.org/\0"]),
        ("model_label", "m" * 101),
        ("model_label", "Orion, as someone@example.org"),
        ("plan", "+90 555 010 00 00"),
        ("prompt", 0),
        ("observed_at", timezone.now() + timedelta(days=1)),
        ("observed_at", timezone.now() - timedelta(days=1)),
    ]:
        with pytest.raises(ValidationError) as refusal:
            observe(frozen, **{field: value})
        assert list(refusal.value.message_dict) == [field]
        assert not Observation.objects.exists()


def huge_picture():
    content = BytesIO()
    Image.new("1", (7_000, 7_000)).save(content, "PNG")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"<svg onload='alert(1)'/>", "not a whole"),
        (lambda: b"", "not a whole"),
        (lambda: picture(kind="GIF"), "not a whole"),
        (lambda: picture()[:60], "not a whole"),
        (lambda: picture(kind="JPEG")[:-20], "not a whole"),
        (lambda: picture() + bytes(evidence.FILE_BYTES), "larger than 10 MB"),
        (huge_picture, "too many pixels"),
    ],
)
def test_a_file_that_is_not_a_fit_picture_is_refused(content, message):
    with pytest.raises(ValidationError, match=message):
        evidence.inspect(SimpleUploadedFile("screen.png", content(), "image/png"))


def test_a_screenshot_is_stored_under_its_digest_as_what_it_is(frozen):
    content = picture(kind="JPEG")
    link = observe(frozen, screenshots=[SimpleUploadedFile("screen.png", content)]).evidence.get()
    assert (link.digest, link.media_type) == (sha256(content).hexdigest(), "image/jpeg")
    with default_storage.open(link.path) as stored:
        assert stored.read() == content


def test_nothing_is_acknowledged_if_the_file_cannot_be_stored(frozen, settings, tmp_path):
    (tmp_path / "evidence").write_text("A file stands where the folder should be")
    settings.MEDIA_ROOT = tmp_path
    with pytest.raises(OSError, match="evidence"):
        observe(frozen, screenshots=[screenshot()])
    assert not Observation.objects.exists()


def test_a_closed_wave_takes_a_retry_but_nothing_new(frozen):
    seen, other = observe(frozen), open_slot(frozen)
    close_first_wave(frozen)
    assert observe(frozen, slot=seen.slot) == seen
    with pytest.raises(Refused, match="has closed"):
        observe(frozen, slot=other)


def test_a_wave_that_closes_after_it_was_read_still_refuses(frozen):
    person = slots.person_at(slots.lock(open_slot(frozen).pk), 0)
    Wave.objects.filter(pk=person.slot.wave_id).update(closed_at=timezone.now())
    with pytest.raises(Refused, match="has closed"), transaction.atomic():
        capture.record(person, Capture(answer=ANSWER), [], actor=None)


def test_the_database_takes_no_observation_before_the_freeze(draft):
    person = draft.participants.create(pseudonym="early")
    with pytest.raises(IntegrityError, match="before the freeze"):
        draft.observations.create(participant=person, wave=1, origin="import")


@pytest.mark.parametrize(
    ("stored", "sought"),
    [
        ("İSTANBUL ÜLKE", "istanbul ülke"),
        ("ışık", "IŞIK"),
        ("Straße", "STRASSE"),
        ("ＯＲＩＯＮ ﬁrm", "orion  firm"),
        ("ΟΔΟΣ", "οδος"),
        ("cafe\u0301", "CAFÉ"),
        ("망원경을 만듭니다", "망원경"),
    ],
)
def test_folding_works_in_every_script(stored, sought):
    assert fold(sought) in fold(stored)
    assert fold(fold(stored)) == fold(stored)


@pytest.mark.parametrize(
    ("stored", "sought"),
    [
        ("تَصْنَعُ الشَّرِكَةُ التلسكوبات", "تصنع الشركة"),
        ("تصنع الشركة", "الشَّرِكَةُ"),
        ("أجهزة بصـــرية", "اجهزة بصرية"),
        ("הַחֶבְרָה", "החברה"),
    ],
)
def test_a_search_passes_over_vowel_marks(frozen, stored, sought):
    seen = observe(frozen, stored)
    observe(frozen)
    assert ids(frozen, search=sought) == [seen.code]


def test_an_answer_of_nothing_but_marks_holds_nobody_up():
    """Sorting them in the usual way takes time by the square of their number."""
    code = """from panels.fieldwork.texts import seal
for _ in range(10): seal("", "a" + "\\u0301\\u0316" * 99_999)"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


def test_text_and_screenshots_that_two_people_sent_are_flagged(frozen):
    observe(frozen, LONG)
    observe(frozen, f" {LONG.upper()}\n", screenshots=[screenshot("red")])
    observe(frozen, "I cannot help.", screenshots=[screenshot("red")])
    observe(frozen, "I cannot help.", screenshots=[screenshot("green")])
    flagged = with_reuse_flags(frozen.observations.order_by("pk"))
    assert list(flagged.values_list("reused_text", "reused_screenshot")) == [
        (True, False),
        (True, True),
        (False, True),
        (False, False),
    ]


def test_tags_leave_the_role_alone(frozen, lead):
    seen = observe(frozen, panel="SENTINEL")
    assert set_tags(seen, ["low  resource", "small", "small", ""], actor=lead) == [
        "low resource",
        "small",
    ]
    set_tags(seen, ["small"], actor=lead)
    assert frozen.observations.get(tags__name="small").panel == "SENTINEL"
    assert seen.tags.count() == 1


def test_the_funnel_counts_each_cell(frozen, lead):
    cell = {"panel": "POPULATION", "country": "US", "language": "en"}
    check_validity(observe(frozen, **cell), "DUPLICATE", actor=lead)
    observe(frozen, **cell)
    observe(frozen, access_failure=True, **cell)
    rows = funnel(frozen, observation_frame(frozen.observations.all())).to_dicts()
    assert sum(row["planned"] for row in rows) == Slot.objects.count()
    assert [row for row in rows if row["recorded"]] == [
        {
            "wave": 1,
            **cell,
            "planned": 6,
            "invitations": 0,
            "started": 0,
            "finished": 2,
            "unfilled": 0,
            "replaced": 1,
            "recorded": 3,
            "valid": 2,
            "judged": 1,
            "awaiting_judges": 2,
        }
    ]


def test_an_erasure_leaves_no_tag_behind_and_admits_no_new_one(frozen, lead):
    seen = observe(frozen)
    set_tags(seen, ["the baker in Tartu"], actor=lead)
    erase_participant(seen.participant, actor=lead)
    assert not seen.tags.exists()
    assert "baker" not in str(list(frozen.ledger.entries.values_list("details")))
    with pytest.raises(Refused, match="erased"):
        set_tags(seen, ["the baker"], actor=lead)


def test_what_names_a_person_is_no_pseudonym_since_no_erasure_removes_it(frozen, lead):
    for name in ["someone@example.org", "(555) 010-0000", "Ayşe Yılmaz"]:
        with pytest.raises(ValidationError, match="Use a pseudonym"):
            name_people(open_slot(frozen), [Person(name)], actor=lead)


def test_a_models_dates_and_versions_are_not_taken_for_contact_details():
    for label in ("orion-4.1-2025-04-14", "orion-3-5@20240620", "Orion 2.5 (0125)", "Pro+ 200"):
        assert capture.check(Capture(answer=ANSWER, model_label=label)) == []


def test_two_captures_of_one_screenshot_at_once_leave_one_file(frozen, monkeypatch):
    link = observe(frozen, screenshots=[screenshot()]).evidence.get()
    # The other capture's file arrives just after this one has looked for it.
    looks, exists = [False], default_storage.exists
    monkeypatch.setattr(
        default_storage, "exists", lambda name: looks.pop() if looks else exists(name)
    )
    observe(frozen, screenshots=[screenshot()])
    assert default_storage.listdir(link.path.rpartition("/")[0]) == ([], [link.digest])
