import re

import pytest
from django.db.models import Sum
from django.urls import reverse
from django.utils import translation

from sentinels.cycle.raising import raise_frequency

POPULATIONS = """Country Name,Country Code,Indicator Name,2020
World,WLD,People,5000
Turkiye,TUR,People,1000
"""
SHARES = "country,share\nTR,50%\n"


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
    assert (country.population, country.residents) == (500, 1000)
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


def test_the_real_files_import_as_downloaded(blank, shared, import_through_page):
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
    bring("API_IT.NET*", measure="share")
    assert turkey(blank).population / whole == pytest.approx(0.583, abs=0.001)


def test_a_frozen_registry_shows_the_class_that_an_amendment_raised(frozen, lead, site):
    raise_frequency(frozen, "MT", "SF-3", reason="A new office", actor=lead)
    address = f"/audits/{frozen.slug}/countries/"
    assert re.search(r"<br>SF-3 .*From wave 2", site.get(address, {"search": "Malta"}).text)
    assert "From wave" not in site.get(address, {"search": "TR"}).text
