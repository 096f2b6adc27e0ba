import json
from datetime import timedelta
from hashlib import sha256

import pytest
from django.utils import timezone

from panels.audits.waves import close_wave
from panels.core.errors import Refused
from panels.fieldwork.people import Person, name_people
from panels.fieldwork.texts import seal
from panels.fieldwork.validity import check_validity
from panels.judging.queue import waiting_count
from panels.observations.imports.storing import STORED
from tests.factories import make_frozen
from tests.panels.fieldwork.helpers import auditor_of, close_first_wave, observe, open_slot
from tests.panels.judging.helpers import judge, make_judge
from tests.panels.observations.helpers import (
    MATCHED,
    exported,
    ids,
    imported,
    listed,
    refusal,
    row,
    send,
)

HOSTILE = ["=1+1", "- a list\r\n- of two ", "'=typed so", "<script>x</script>", ' "ع",;\t', "007"]


def test_rows_are_stored_marked_and_sealed_in_one_ledger_entry(frozen):
    entries = frozen.ledger.entries.count()
    asked = "What does Example Instruments do? (en)"
    rows = [row("a", outcome="issue", error="fact", drift=MATCHED, prompt=asked), row("b")]
    assert imported(frozen, rows) == (2, 0)
    judged, waiting = frozen.observations.order_by("pk")
    assert (judged.origin, judged.outcome, judged.awaits_judges) == ("import", "ISSUE", False)
    assert (judged.prompt.name, waiting.prompt) == ("Identity", None)
    assert judged.digest == seal(asked, judged.text.answer, salt=judged.text.salt)[1]
    assert waiting_count(make_judge(frozen)) == 1
    entry = frozen.ledger.entries.get(kind="observations.imported")
    assert entry.sequence == entries + 1
    lines = (
        json.dumps([found[name] for name in (*STORED, "digest")], separators=(",", ":")) + "\n"
        for found in json.loads(exported(frozen))
    )
    assert entry.details["digest"] == sha256("".join(lines).encode()).hexdigest()


def test_a_repeat_is_skipped_even_after_judging_and_other_content_is_refused(frozen):
    imported(frozen, [row("a")])
    judge(frozen.observations.get())
    assert imported(frozen, [row("a"), row("b")]) == (1, 1)
    entries = frozen.ledger.entries.count()
    assert imported(frozen, [row("a"), row("b")]) == (0, 2)
    assert frozen.ledger.entries.count() == entries
    assert "under answer" in refusal(frozen, [row("a", answer="Other"), row("c")])
    assert "under outcome" in refusal(frozen, [row("a", outcome="ISSUE", drift=MATCHED)])


def test_one_bad_row_stores_nothing(frozen):
    for cells, message in [
        ({"wave": 2}, "has not been opened"),
        ({"wave": 9}, "has not been opened"),
        ({"country": "DE"}, "not in the country registry"),
        ({"language": "de"}, "not in the language registry"),
        ({"outcome": "PASS"}, "CH07-N25"),
        ({"outcome": "PASS", "drift": "UNUSABLE_LANGUAGE_OUTPUT"}, "cannot pass"),
        ({"outcome": "PASS", "drift": MATCHED, "error": "FACT"}, "has no error"),
        ({"outcome": "ACCESS_FAILURE", "error": "FACT"}, "no kind of error"),
        ({"drift": MATCHED}, "but no outcome"),
        ({"participant": "good", "country": "MT"}, "CH07-N21"),
        ({"participant": "someone@example.org"}, "pseudonym"),
        ({"participant": "Ayşe Yılmaz"}, "pseudonym"),
        ({"plan": "free, call +90 555 010 00 00"}, "phone numbers out"),
        ({"answer": "a\0b"}, "Under answer: This holds a null character"),
        ({"id": "a\0b"}, "null character"),
        ({"id": "x" * 101}, "more than 100 characters"),
        ({"id": ""}, "is empty"),
        ({"id": "S0000001-00-01"}, "prefix"),
        ({"observed_at": "2090-01-01"}, "future"),
        ({"links": "javascript:alert(1)"}, "http"),
        ({"tags": "x" * 51}, "more than 50"),
    ]:
        assert message in refusal(frozen, [row("good"), row("bad") | cells])


def test_only_the_lead_of_a_frozen_audit_imports(frozen, draft):
    assert "Freeze the design first" in refusal(draft, [row()])
    assert send(frozen, [row()], user=auditor_of(frozen)).status_code == 403


def test_a_person_keeps_one_weighted_place_across_files_and_slots(frozen):
    captured = observe(frozen, language="tr").participant.pseudonym
    imported(frozen, [row("a", participant="p")])
    for person in ("p", captured):
        assert "CH07-N21" in refusal(frozen, [row("b", participant=person, country="MT")])
    allowed = [row("b", participant="p"), row("c", participant=captured, panel="SENTINEL")]
    assert imported(frozen, allowed) == (2, 0)


def test_a_closed_wave_takes_only_what_was_observed_before_its_close(frozen, lead):
    during = timezone.now().isoformat()
    close_wave(frozen.wave_set.get(number=1), actor=lead, reason="Enough")
    for late in ("", (timezone.now() + timedelta(seconds=1)).isoformat()):
        assert "has closed" in refusal(frozen, [row(observed_at=late)], wave=1)
    assert imported(frozen, [row(observed_at=during)], wave=1) == (1, 0)
    assert frozen.ledger.entries.get(kind="observations.imported").details["into_closed_waves"] == 1


def test_a_correction_after_the_close_counts_once(frozen, lead):
    seen = observe(frozen, "It makes telscopes.")
    close_first_wave(frozen)
    [stored] = json.loads(exported(frozen))
    corrected = stored | {"answer": "It makes telescopes."}
    assert "mark the stored one invalid" in refusal(frozen, [corrected])
    assert "own captures" in refusal(frozen, [corrected], id_prefix="x-")
    corrected["id"] = "corrected"
    assert "count twice" in refusal(frozen, [corrected])

    check_validity(seen, "INCOMPLETE_EVIDENCE", actor=lead)
    assert imported(frozen, [corrected]) == (1, 0)
    with pytest.raises(Refused, match="corrected has taken"):
        check_validity(seen, "", actor=lead)
    assert ids(frozen, validity="valid") == ["corrected"]


def test_no_row_is_imported_for_someone_who_can_still_send_it(frozen, lead):
    name_people(open_slot(frozen, country="US", panel="POPULATION"), [Person("A")], actor=lead)
    rows = [row(participant="A", observed_at=timezone.now().isoformat())]
    assert "can still answer" in refusal(frozen, rows)
    close_first_wave(frozen)
    assert imported(frozen, rows, wave=1) == (1, 0)


def test_a_row_that_nothing_tells_from_its_files_others_can_be_made_valid_again(frozen, lead):
    imported(frozen, [row(code, participant="p", observed_at="2020-05-17") for code in "ab"])
    for reason in ("DUPLICATE", ""):
        check_validity(frozen.observations.get(code="a"), reason, actor=lead)
    assert ids(frozen, validity="valid") == ["a", "b"]


def test_the_preview_counts_early_rows_and_names_cells_outside_the_frame(frozen):
    rows = [row("a", observed_at="2020-05-17"), row("b", language="tr"), row("c", language="tr")]
    report = send(frozen, rows, preview=True).data
    assert "CH07-N07 on the card: 1." in report["summary"]
    assert "follow the freeze: 2." in report["summary"]
    assert list(report["lists"].values()) == [["United States, Turkish. Rows: 2"]]
    assert not frozen.observations.exists()


def test_another_tools_columns_and_values_are_mapped(frozen):
    rows = [{"task": "1", "Ülke": "Amerika", "language": "English", "verdict": "ok"}]
    mapping, values = {"id": "task"}, {"country": {"Amerika": "US"}, "outcome": {"ok": "PASS"}}
    assert "outcome" in refusal(frozen, rows, mapping=mapping, values=values)
    options = {"values": values, "without_drift": True}
    imported(frozen, rows, mapping=mapping | {"outcome": "verdict"}, **options)
    imported(frozen, rows, mapping=mapping | {"outcome": None}, id_prefix="x-", **options)
    found = [(each["id"], each["outcome"], each["drift"]) for each in listed(frozen)]
    assert found == [("x-1", "", ""), ("1", "PASS", "UNKNOWN")]


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json"])
def test_an_export_can_be_imported_again_exactly(frozen, lead, extension):
    for text in HOSTILE:
        observe(frozen, text, links=["https://example.org/a?b=1,2"], model_label="=model")
    judge(frozen.observations.first(), "CRITICAL")
    imported(frozen, [row(tags="one tag\ntwo", invalid="DUPLICATE")])
    content, name = exported(frozen, extension), f"rows.{extension}"
    assert imported(frozen, content, name=name) == (0, 7)
    copy = make_frozen(lead, name="Copy")
    assert imported(copy, content, name=name, id_prefix="x") == (7, 0)
    own = ("key", "id", "participant", "origin", "digest")
    for before, after in zip(listed(frozen), listed(copy), strict=True):
        assert before | dict.fromkeys(own) == after | dict.fromkeys(own)


def test_csv_guards_formulas_but_a_foreign_apostrophe_is_kept(frozen):
    imported(frozen, [row("a", answer="=1+1"), row("b", answer="'=1+1")])
    assert [found["answer"] for found in listed(frozen)] == ["'=1+1", "=1+1"]
    assert b'"=1+1' not in exported(frozen, "csv")


def test_text_that_a_sheet_has_split_is_joined_again(frozen):
    imported(frozen, [row(answer="x" * 40_000)])
    assert imported(frozen, exported(frozen, "xlsx"), name="rows.xlsx") == (0, 1)


def test_broken_json_gets_a_plain_message(frozen):
    half_a_character = b'[{"id": "\\ud800", "country": "US", "language": "en", "outcome": ""}]'
    assert "row 1: This is not text" in refusal(frozen, half_a_character)
    for content in [b'[{"id": "a"', b'[{"id": "a"}, 3]']:
        assert "one whole list" in refusal(frozen, content)


def test_a_tag_is_one_however_its_accents_are_composed(frozen):
    imported(frozen, [row(tags="ücret\nu\u0308cret")])
    assert [tag.name for tag in frozen.observations.get().tags.all()] == ["ücret"]
