from datetime import date, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from panels.audits.design.drafts import joint_revision
from panels.audits.design.serializers import AuditSerializer
from panels.audits.models import Audit
from panels.audits.waves import schedule_waves
from panels.core.names import script_written_in
from tests.factories import make_member
from tests.pages import untouched_form

PAGES = [
    *(f"audits:{name}" for name in ("details", "names", "prompts", "facts", "waves", "guide")),
    *("audits:method", "countries:registry", "countries:frame", "languages:registry"),
]


def stored(audit):
    return Audit.objects.get(pk=audit.pk)


def periods(audit):
    return list(audit.wave_set.values_list("number", "starts_on", "ends_on"))


def test_a_new_audit_starts_with_every_territory_and_usable_defaults(blank, site):
    assert blank.country_set.filter(status="CE-0", source="Unicode CLDR").count() == 250
    assert [number for number, *_ in periods(blank)] == [1, 2, 3, 4]
    assert blank.entityname_set.get().script == "Latn"
    assert "Critical" in stored(blank).judging_guide
    assert {site.get(reverse(page, args=[blank.slug])).status_code for page in PAGES} == {200}


@pytest.mark.parametrize(
    ("name", "script"), [("«Пример»", "Cyrl"), ("مثال", "Arab"), ("示例", "Hani"), ("42", "Zyyy")]
)
def test_a_name_shows_its_script(name, script):
    assert script_written_in(name) == script


def test_the_second_of_two_editors_gets_a_conflict_and_keeps_what_they_typed(draft, open_form):
    first, second = open_form("audits:details", draft), open_form("audits:details", draft)
    assert first(surface="Android").status_code == 302
    refused = second(surface="iOS")
    assert "Someone else changed" in refused.text
    assert 'value="iOS"' in refused.text
    assert stored(draft).surface == "Android"
    second(surface="iOS", revision=refused.context["form"]["revision"].value())
    assert stored(draft).surface == "iOS"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("estimate", 10), ("candidate", 99), ("exploratory", 0), ("exploratory", "nan")),
        *(("min_cover", "nan"), ("candidate", "inf"), ("expected_response", 0), ("seed", 2**31)),
    ],
)
def test_an_unusable_threshold_is_refused_at_its_field(draft, open_form, field, value):
    assert list(open_form("audits:method", draft)(**{field: value}).context["form"].errors) == [
        field
    ]


def test_the_model_itself_refuses_nan(draft):
    draft.max_unknown = float("nan")
    with pytest.raises(ValidationError, match="Enter a number"):
        draft.full_clean()


def test_the_serializer_cannot_mark_a_frame_as_reviewed_or_freeze(blank):
    sent = {"revision": 1, "frame_source": "supplied", "frozen_at": "2027-01-01T00:00Z"}
    serializer = AuditSerializer(blank, sent, partial=True)
    assert serializer.is_valid()
    assert serializer.validated_data == {"revision": 1}


def test_removing_a_middle_wave_leaves_no_gap(blank, open_form):
    before = periods(blank)
    open_form("audits:waves", blank)(**{"row-1-first": "", "row-1-last": ""})
    assert periods(blank) == [before[0], (2, *before[2][1:]), (3, *before[3][1:])]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"row-1-first": "2027-01-14"}, "Wave 2 must start after"),
        ({"row-0-last": "2026-12-31"}, "Wave 1 ends before it starts"),
        ({"row-2-first": "2027-06-01"}, "Give both days"),
        (
            dict.fromkeys(["row-0-first", "row-0-last", "row-1-first", "row-1-last"], ""),
            "from 1 to 52 waves",
        ),
    ],
)
def test_a_schedule_that_cannot_run_changes_nothing(draft, open_form, typed, message):
    before = periods(draft)
    assert message in open_form("audits:waves", draft)(**typed).text
    assert periods(draft) == before


def test_an_old_schedule_takes_in_more_waves_than_it_had_rows(draft, lead, site):
    address = reverse("audits:waves", args=[draft.slug])
    old = untouched_form(site.get(address), address)
    start = periods(draft)[0][1]
    days = [(start + timedelta(weeks=n),) * 2 for n in range(12)]
    schedule_waves(draft, days, joint_revision(draft.wave_set.all()), actor=lead)

    notice = site.post(address, old | {"row-0-first": start - timedelta(days=1)})
    assert "Last day of wave 12" in notice.text
    assert site.post(address, untouched_form(notice, address)).status_code == 302
    assert [one[1:] for one in periods(draft)] == [(start - timedelta(days=1), start), *days[1:]]


def test_a_fault_in_a_row_is_listed_with_a_link_to_its_field(draft, open_form):
    page = open_form("audits:waves", draft)(**{"row-1-last": "soon"})
    assert '<a href="#id_row-1-last">Last day of wave 2: Enter a valid date.</a>' in page.text
    assert "Give both days" not in page.text


def test_the_api_replaces_the_schedule_once_for_a_revision(draft, rest):
    address = f"/api/v1/audits/{draft.slug}/schedule/"
    sent = rest.get(address).json() | {
        "waves": [{"starts_on": "2028-01-01", "ends_on": "2028-01-01"}]
    }
    assert rest.put(address, sent).status_code == 200
    assert periods(draft) == [(1, date(2028, 1, 1), date(2028, 1, 1))]
    assert rest.put(address, sent).status_code == 409
    assert "PUT" in rest.options(address)["Allow"]


def test_the_guide_and_plans_are_saved_together_or_not_at_all(draft, open_form):
    first, second = open_form("audits:guide", draft), open_form("audits:guide", draft)
    assert first(double_rated_share=7, **{"plan-ar": "single"}).context["form"].errors
    assert draft.language_set.get(tag="ar").judging_plan == "double"
    first(**{"plan-tr": "sampled"})
    assert "Someone else changed" in second(judging_guide="Be fair.").text
    assert draft.language_set.get(tag="tr").judging_plan == "sampled"


def test_a_name_is_added_changed_and_removed(draft, open_form):
    open_form("audits:names-add", draft)(name="Пример")
    assert "listed already" in open_form("audits:names-add", draft)(name="Пример").text
    name = draft.entityname_set.get(script="Cyrl")
    stale_removal = open_form("audits:names-delete", draft, name.pk)
    open_form("audits:names-edit", draft, name.pk)(kind="common")
    assert "Someone else changed" in stale_removal().text
    open_form("audits:names-delete", draft, name.pk)()
    assert not draft.entityname_set.exists()


def test_a_fact_goes_through_the_api_with_its_revision(draft, rest):
    facts = f"/api/v1/audits/{draft.slug}/facts/"
    fact = {"statement": "It has a shop in Izmir.", "source": "Register", "as_of": "2026-01-01"}
    assert rest.post(facts, fact | {"language": "de"}).json()["errors"][0]["field"] == "language"
    assert rest.post(facts, fact | {"country": "XX"}).json()["errors"][0]["field"] == "country"
    address = f"{facts}{rest.post(facts, fact | {'country': 'TR'}).json()['id']}/"
    assert rest.patch(address, {"source": "Gazette"}).status_code == 400
    assert rest.patch(address, {"source": "Gazette", "revision": 0}).json()["revision"] == 1
    assert rest.delete(f"{address}?revision=0").status_code == 409
    assert rest.delete(f"{address}?revision=1").status_code == 204


def test_a_viewer_reads_the_design_and_cannot_write(draft, client):
    client.force_login(make_member(draft, "viewer"))
    address = reverse("audits:details", args=[draft.slug])
    assert 'role="none" disabled' in client.get(address).text
    assert client.post(address, {}).status_code == 403


def test_a_frozen_design_is_shown_without_a_way_to_change_it(frozen, site):
    for page in PAGES:
        shown = site.get(reverse(page, args=[frozen.slug])).text.partition("<main")[2]
        assert "read-only" in shown
        assert "<button>" not in shown


def test_a_write_after_the_freeze_is_refused_with_its_rule(frozen, open_form, rest, send_file):
    country, language = frozen.country_set.first(), frozen.language_set.first()
    assert "CH07-N07" in open_form("audits:details", frozen)(surface="iOS").text
    assert "CH07-N07" in open_form("audits:waves", frozen)().text
    assert "CH07-N08" in open_form("countries:edit", frozen, country.pk)(status="CE-1").text
    assert "CH07-N16" in open_form("languages:delete", frozen, language.pk)().text
    added = rest.post(f"/api/v1/audits/{frozen.slug}/languages/", {"languages": ["de"]})
    assert (added.status_code, added.json()["rule"]) == (409, "CH07-N16")
    assert send_file(frozen, "countries/vendor-list", "Malta").json()["rule"] == "CH07-N08"


def test_correcting_the_entity_corrects_its_official_name(blank, open_form):
    blank.entityname_set.create(name="Ex. Inst.", script="Latn", kind="common")
    open_form("audits:details", blank)(entity="Exemplar Instruments")
    assert {one.name for one in blank.entityname_set.all()} == {"Exemplar Instruments", "Ex. Inst."}
    open_form("audits:details", blank)(entity="Ex. Inst.")
    assert [one.name for one in blank.entityname_set.all()] == ["Ex. Inst."]


@pytest.mark.parametrize("year", ["0027", "2262"])
def test_a_slip_in_the_year_of_a_wave_or_a_fact_is_refused(draft, open_form, year):
    days = {
        "row-1-first": f"{year}-01-01",
        "row-1-last": f"{year}-01-14",
        "row-0-first": "",
        "row-0-last": "",
    }
    assert "Correct the year" in open_form("audits:waves", draft)(**days).text
    fact = {"statement": "Founded", "source": "Register", "as_of": f"{year}-01-01"}
    assert list(open_form("audits:facts-add", draft)(**fact).context["form"].errors) == ["as_of"]
