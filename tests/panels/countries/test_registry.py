import json
import re
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import Sum
from django.urls import reverse
from django.utils import translation
from xlsxwriter import Workbook

from geo1000.lifecycle.freezing.population_checklist import PopulationChecklist
from sentinels.cycle.raising import raise_frequency
from tests.pages import untouched_form

POPULATIONS = """Country Name,Country Code,Indicator Name,2020
World,WLD,People,8000000000
Turkiye,TUR,People,80000000
"""
SHARES = "country,share\nTR,50%\nUS,90%\nEG,70%\nMT,90%\n"


def turkey(audit):
    return audit.country_set.get(code="TR")


def ticks(*records):
    return {"chosen": [r.pk for r in records]} | {f"revision-{r.pk}": r.revision for r in records}


def test_a_pasted_list_sets_the_listed_and_the_rest(blank, import_through_page):
    pasted = {"text": "Türkiye\r\nNA\r\n", "status": "CE-4", "rest_outside": "on"}
    import_through_page("countries:paste", blank, **pasted)
    assert [c.code for c in blank.country_set.exclude(status="CE-1")] == ["NA", "TR"]
    changes = blank.country_set.aggregate(Sum("revision"))
    import_through_page("countries:paste", blank, **pasted)
    assert blank.country_set.aggregate(Sum("revision")) == changes


@pytest.mark.parametrize(("text", "message"), [("Malta\nGermny", "Germany"), ("-", "no country")])
def test_a_list_that_cannot_be_read_changes_nothing(blank, send_file, text, message):
    options = {"rest_outside": True}
    refused = send_file(blank, "countries/vendor-list", text, preview=True, **options)
    assert message in refused.json()["detail"]
    send_file(blank, "countries/vendor-list", text, **options)
    assert not blank.country_set.exclude(status="CE-0").exists()


def test_a_share_applies_once_in_any_order_and_however_often(draft, send_file):
    for measure in ("share", "population", "share", "share", "population"):
        text = SHARES if measure == "share" else POPULATIONS
        send_file(draft, "countries/populations", text, measure=measure, source=measure)
    country = turkey(draft)
    assert (country.population, country.residents) == (40_000_000, 80_000_000)
    assert (country.source, country.share_source) == ("population, 2020", "share")


def test_a_population_typed_by_hand_loses_its_source_and_share(draft, send_file, open_form):
    send_file(draft, "countries/populations", SHARES, measure="share")
    open_form("countries:edit", draft, turkey(draft).pk)(frequency="SF-3")
    assert turkey(draft).share == 0.5
    open_form("countries:edit", draft, turkey(draft).pk)(population=7)
    country = turkey(draft)
    assert (country.population, country.share, country.source) == (7, None, "Entered by hand")


@pytest.mark.parametrize(
    ("path", "table"),
    [
        ("populations", "country,population\nTR,99999999999\n"),
        ("import", "country,status,frequency\nTR,CE-4,SF-0\n"),
    ],
)
def test_a_preview_refuses_what_the_import_would(draft, send_file, path, table):
    refused = send_file(draft, f"countries/{path}", table, preview=True)
    assert (refused.status_code, "Türkiye" in refused.json()["detail"]) == (400, True)


def test_a_share_can_be_dropped(draft, send_file, open_form):
    send_file(draft, "countries/populations", SHARES, measure="share")
    open_form("countries:registry", draft)(**ticks(turkey(draft)), whole_population="on")
    assert turkey(draft).population == 300_000


def test_a_bulk_edit_over_someone_elses_change_saves_no_row(draft, site):
    address = reverse("countries:registry", args=[draft.slug])
    as_read = ticks(*draft.country_set.all())
    site.post(address, ticks(turkey(draft)) | {"frequency": "SF-3"})
    refused = site.post(address, as_read | {"status": "CE-2"}).text
    assert "Someone else changed" in refused
    assert refused.count(" checked>") == 4
    assert not draft.country_set.filter(status="CE-2").exists()


def test_an_eligible_country_is_never_outside_the_cycle(draft, rest):
    def bulk(**changes):
        sent = {"revisions": {"TR": turkey(draft).revision}, **changes}
        return rest.post(f"/api/v1/audits/{draft.slug}/countries/bulk/", sent)

    assert "CH07-N06" in bulk(frequency="SF-0").json()["detail"]
    assert bulk(status="CE-1", frequency="SF-0").status_code == 204
    bulk(status="CE-3")
    assert turkey(draft).frequency == "SF-1"
    assert bulk().status_code == bulk(status="CE-3", revisions={"XX": 0}).status_code == 400


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_exported_registry_fills_another_audit(draft, blank, site, send_file, extension):
    export = site.get(reverse("countries:export", args=[draft.slug, extension])).getvalue()
    send_file(blank, "countries/import", export)
    columns = ("code", "status", "population", "frequency")
    copied = blank.country_set.filter(status="CE-4")
    assert list(copied.values_list(*columns)) == list(draft.country_set.values_list(*columns))


def test_the_filter_finds_a_country_however_it_is_typed(draft, site):
    page = site.get(reverse("countries:registry", args=[draft.slug]), {"search": "TURKİ"})
    assert [country.code for country, *_ in page.context["rows"]] == ["TR"]
    assert page.context["eligible"] == {"count": 4, "people": 1_000_000}


def test_names_follow_the_active_language(draft):
    with translation.override("tr"):
        assert str(draft.country_set.get(code="EG")) == "Mısır"
        assert str(draft.language_set.get(tag="ar")) == "Arapça"


def test_the_real_files_import_as_downloaded(blank, shared, import_through_page, send_file):
    folder = shared / "data" / "population"

    def bring(pattern, **options):
        with next(folder.glob(pattern)).open("rb") as file:
            return import_through_page("countries:populations", blank, file=file, **options)

    names = (folder / "vendor-country-names.txt").read_text()
    import_through_page("countries:paste", blank, text=names, status="CE-4")
    assert blank.country_set.filter(status="CE-4").count() == 188

    nations = bring("popprojMed.txt", measure="population", source="UN")
    assert blank.country_set.filter(source__startswith="UN, ").count() == 236
    assert "Micronesia" in nations.lists["Skipped: regions and other aggregates"]

    bank = bring("API_SP.POP*", measure="population", source="World Bank")
    imported = blank.country_set.filter(source="World Bank, 2024")
    assert imported.count() == 217 + 1  # the Channel Islands are two territories
    assert imported.aggregate(people=Sum("population"))["people"] == 8_118_643_547
    assert "World" in bank.lists["Skipped: regions and other aggregates"]
    assert "Taiwan" in bank.lists["Not in the file: these keep their population"]

    whole = turkey(blank).population
    online = next(folder.glob("API_IT.NET*")).read_bytes()
    send_file(blank, "countries/populations", online, measure="share", missing_share=0.5)
    assert turkey(blank).population / whole == pytest.approx(0.583, abs=0.001)


def test_a_frozen_registry_shows_the_class_that_an_amendment_raised(frozen, lead, site):
    raise_frequency(frozen, "MT", "SF-3", reason="A new office", actor=lead)
    address = f"/audits/{frozen.slug}/countries/"
    page = site.get(address, {"search": "Malta"}).text
    assert re.search(r"<br>Every wave \(SF-3\) .*From wave 2", page)
    assert "From wave" not in site.get(address, {"search": "TR"}).text


def people_of(audit, *codes):
    return [audit.country_set.get(code=code).population for code in codes]


def workbook(**sheets):
    file = BytesIO()
    with Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


UN_WORKBOOK = workbook(
    Estimates=[
        ["Total population"],
        ["Variant", "Region", "Country code", 2019, 2020],
        ["Estimates", "World", 900, 7_700_000.5, 7_800_000.5],
        ["Estimates", "Income groups", 1802, "…", "…"],
        ["Estimates", "Iceland", 352, 360.1, 366.5],
    ],
    Medium=[["Variant", "Region", "Country code", 2021], ["Medium", "Iceland", 352, 370.25]],
)
DOWNLOADS = {
    "UN workbook": UN_WORKBOOK,
    "UN rows": (
        "LocID,ISO3_code,Location,Variant,Time,PopTotal\n954,,Micronesia,Medium,2020,540.1\n"
        "352,ISL,Iceland,Medium,2019,360.1\n352,ISL,Iceland,Medium,2020,366.5\n"
        "352,ISL,Iceland,High,2020,380\n352,ISL,Iceland,Medium,2099,400\n"
    ),
    "rows": "Name,Code,Year,Value\nIceland,ISL,2019,1\nIceland,ISL,2020,366500\nAsia,,2020,9\n",
    "census years": "country,year,population\nIceland,2011-12-31,366500\nMalta,2021,520000\n",
    "DataBank": (
        "Series Name,Country Name,Country Code,2019 [YR2019],2020 [YR2020]\n"
        "People,Iceland,ISL,..,366500\n,,,,\nData from a database,,,,\n"
    ),
    "Eurostat": "geo,TIME_PERIOD,OBS_VALUE\nEU27_2020,2020,447000000\nIS,2020,366500\n",
    "own code": "Country Code,Country,2020\nICE,Iceland,366500\n",
}


@pytest.mark.parametrize("kind", DOWNLOADS)
def test_a_population_file_is_read_as_downloaded(blank, import_through_page, kind):
    content = DOWNLOADS[kind]
    file = SimpleUploadedFile("file", content if isinstance(content, bytes) else content.encode())
    import_through_page("countries:populations", blank, file=file, measure="population")
    assert people_of(blank, "IS") == [366_500]
    assert blank.country_set.get(code="FM").source == "Unicode CLDR"


def test_the_sheet_columns_and_values_of_a_population_file_can_be_chosen(blank, send_file):
    send_file(blank, "countries/populations", UN_WORKBOOK, sheet="Medium")
    assert people_of(blank, "IS") == [370_250]
    layout = {
        "mapping": json.dumps({"country": "Land", "population": "Einwohner"}),
        "values": json.dumps({"country": {"Island": "IS"}}),
    }
    send_file(blank, "countries/populations", "Land,Fläche,Einwohner\nIsland,9,390000\n", **layout)
    assert people_of(blank, "IS") == [390_000]


def test_eurostats_codes_for_greece_and_the_united_kingdom_are_read(blank, send_file):
    table = "Country Code,2020\nEL,10500000\nUK,66000000\nEA20,340000000\n"
    send_file(blank, "countries/populations", table)
    assert people_of(blank, "GR", "GB") == [10_500_000, 66_000_000]


@pytest.mark.parametrize(
    ("path", "table"),
    [
        ("populations", "Country code,2020\n724,47 000\n"),
        ("populations", "country,population\nES,47\n"),
        ("populations", "country,population\nES,4700000000\n"),
        ("import", "country,status,population\nES,CE-4,47000\n"),
    ],
)
def test_a_population_far_from_cldrs_is_refused_with_the_unit(blank, send_file, path, table):
    before = people_of(blank, "ES")
    send_file(blank, f"countries/{path}", table)
    assert people_of(blank, "ES") == before
    refusal = send_file(blank, f"countries/{path}", table, preview=True).json()["detail"]
    assert re.search("Read in people.*Spain.*thousands", refusal)


def test_the_unit_of_a_population_file_can_be_named(blank, send_file):
    send_file(blank, "countries/populations", "country,population\nES,47.5\n", unit="millions")
    assert people_of(blank, "ES") == [47_500_000]


def test_the_lead_chooses_the_share_of_countries_that_a_file_lacks(draft, send_file):
    def send(**options):
        table = "country,share\nTR,0.5\nUS,0.9\nMT,0.9\n"
        return send_file(draft, "countries/populations", table, measure="share", **options)

    send()
    assert people_of(draft, "TR", "EG") == [300_000, 99_000]
    assert "lacks: Egypt." in send(preview=True).json()["detail"]
    assert send(missing_share=60).status_code == 400
    send(missing_share=0.1)
    assert people_of(draft, "TR", "EG") == [150_000, 9_900]


def test_a_country_that_becomes_eligible_after_the_shares_needs_one_too(
    draft, send_file, open_form
):
    def blockers():
        return " ".join(gap.message for gap in PopulationChecklist(draft).blockers)

    send_file(draft, "countries/populations", SHARES, measure="share")
    assert "file of shares" not in blockers()
    japan = draft.country_set.filter(code="JP")
    open_form("countries:registry", draft)(**ticks(japan.get()), status="CE-4")
    assert "count them in full: Japan" in blockers()
    open_form("countries:registry", draft)(**ticks(japan.get()), whole_population="on")
    assert "file of shares" not in blockers()


def test_a_vendors_names_may_end_with_the_form_of_state(blank, send_file):
    names = "Congo, Republic of the\nNepal, Federal Democratic Republic of\nKorea, South\n"
    send_file(blank, "countries/vendor-list", names)
    assert [one.code for one in blank.country_set.filter(status="CE-4")] == ["CG", "KR", "NP"]


def test_a_pasted_list_with_a_bad_name_comes_back_to_be_mended(blank, site):
    pasted = {"text": "Malta\nGermny\nTuvalu", "status": "CE-4"}
    page = site.post(reverse("countries:paste", args=[blank.slug]), pasted, follow=True)
    assert "Did you mean Germany" in page.text
    assert "Germny\nTuvalu</textarea>" in page.text


def test_a_changed_unit_is_previewed_first_and_named_if_it_is_wrong(blank, site):
    file = SimpleUploadedFile("un.csv", b"country,population (thousands)\nTR,84339.5\n")
    page = reverse("countries:populations", args=[blank.slug])
    address = site.post(page, {"file": file, "measure": "population"}).url
    shown = untouched_form(site.get(address), address)
    again = site.post(address, shown | {"unit": "people", "import": ""})
    assert "you changed a choice" in again.text
    assert "Check the unit" in again.context["faults"][0]
