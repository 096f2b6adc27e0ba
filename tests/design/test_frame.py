import pytest
from django.urls import reverse

from panels.countries.frame import current_frame, frame_faults, store_frame


@pytest.fixture
def following(blank):
    blank.country_set.filter(code="TR").update(status="CE-4", population=1000)
    blank.language_set.create(tag="tr")
    return blank


def people(audit):
    audit.refresh_from_db()
    return {(cell.country, cell.language): cell.population for cell in current_frame(audit)}


def test_the_cldr_frame_follows_the_registries_until_it_is_accepted(following, open_form):
    assert list(people(following)) == [("TR", "tr")]
    following.language_set.create(tag="ku")
    open_form("countries:frame", following)()
    following.language_set.create(tag="en")
    assert list(people(following)) == [("TR", "ku"), ("TR", "tr")]
    assert following.frame_source == "supplied"
    open_form("countries:frame-cldr", following)()
    assert len(people(following)) == 3
    assert (following.frame_source, following.cell_set.count()) == ("cldr", 0)


def test_a_frame_that_changed_unseen_is_not_accepted(following, open_form):
    accept = open_form("countries:frame", following)
    following.country_set.filter(code="CY").update(status="CE-4")
    assert "Someone else changed" in accept().text


def test_an_empty_frame_is_not_accepted(blank, open_form):
    assert "The frame is empty. Choose" in open_form("countries:frame", blank)().text


def test_storing_the_frame_does_not_call_it_reviewed(following, lead):
    before = people(following)
    store_frame(following, actor=lead)
    assert people(following) == before
    assert following.cell_set.get().population == before["TR", "tr"]
    assert following.frame_source == "cldr"


def test_a_countrys_cells_never_exceed_its_population(draft, open_form, send_file):
    def put(language, population):
        return open_form("countries:cell", draft)(
            country="TR", language=language, population=population
        )

    assert "add up to 300,001" in put("ar", 1).text
    assert put("tr", -1).context["form"].errors["population"]
    put("tr", 200_000)
    put("ar", 100_000)
    assert (people(draft)["TR", "tr"], people(draft)["TR", "ar"]) == (200_000, 100_000)
    table = "country,language,population\nMT,en,1001\n"
    assert "add up to 1,001" in send_file(draft, "frame/import", table, preview=True).text


def test_a_population_lowered_under_the_frame_is_a_fault_until_mended(draft, rest):
    draft.country_set.filter(code="MT").update(population=10)
    frame = f"/api/v1/audits/{draft.slug}/frame/"
    read = rest.get(frame).json()
    assert "Malta" in read["faults"][0]
    cell = {"revision": read["revision"], "country": "MT", "language": "en", "population": 0}
    assert rest.post(f"{frame}cell/", cell | {"language": "de"}).status_code == 400
    assert len(rest.post(f"{frame}cell/", cell).json()["cells"]) == 3
    assert frame_faults(draft, current_frame(draft)) == []


def test_an_import_replaces_the_whole_frame_and_names_what_it_leaves_out(
    draft, site, send_file, import_through_page
):
    before = people(draft)
    export = site.get(reverse("countries:frame-export", args=[draft.slug, "csv"])).getvalue()
    text = "Ülke;Dil;Nüfus\nTürkiye;Türkçe;250.000\n"
    report = import_through_page("countries:frame-import", draft, text=text)
    assert report.lists["Languages left with no people"] == ["Arabic", "English"]
    assert people(draft) == {("TR", "tr"): 250_000}
    send_file(draft, "frame/import", export)
    assert people(draft) == before
