import pytest
from django.urls import reverse

from geo1000.lifecycle.freezing.actions import freeze
from panels.countries.frame import current_frame, frame_faults, store_frame
from sentinels.models import Cycle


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


@pytest.mark.parametrize(
    ("member", "macrolanguage", "country"),
    [("cmn", "zh", "CN"), ("cmn-Hant", "zh-Hant", "TW"), ("arb", "ar", "EG"), ("pes", "fa", "IR")],
)
def test_a_member_language_has_the_speakers_of_its_macrolanguage(
    blank, member, macrolanguage, country
):
    blank.country_set.filter(code=country).update(status="CE-4")
    blank.language_set.create(tag=macrolanguage)
    expected = people(blank)[country, macrolanguage]
    blank.language_set.update(tag=member)
    assert people(blank) == {(country, member): expected}


def blockers(audit, rest):
    gaps = rest.get(f"/api/v1/audits/{audit.slug}/freeze/").json()["blockers"]
    return [gap["message"] for gap in gaps]


@pytest.mark.parametrize("fallback", ["", "en"])
def test_the_freeze_waits_for_the_cells_of_a_country_added_after_the_review(
    draft, lead, rest, open_form, fallback
):
    Cycle.objects.create(audit=draft, fallback_language=fallback)
    draft.country_set.create(code="GB", status="CE-4", population=1_000_000)
    assert [message.split(" and ")[-1] for message in blockers(draft, rest)] == [
        "have no cells in it. Add their cells: United Kingdom."
    ]
    before = people(draft)
    open_form("countries:frame", draft)()
    assert before.items() < people(draft).items()
    freeze(draft, actor=lead)
    assert draft.slots.filter(country="GB", panel="POPULATION").exists()


def test_the_freeze_does_not_wait_for_a_country_left_out_on_purpose(
    draft, rest, open_form, send_file
):
    Cycle.objects.create(audit=draft, fallback_language="en")
    send_file(draft, "frame/import", "country,language,population\nUS,en,9\nTR,tr,9\nEG,ar,9\n")
    draft.country_set.create(code="GB", status="CE-4", population=1000)
    open_form("countries:cell", draft)(country="GB", language="en", population=0)
    assert blockers(draft, rest) == []
    assert {country for country, _ in people(draft)} == {"US", "TR", "EG"}


def test_the_freeze_waits_for_a_main_language_without_people(draft, rest):
    language = draft.language_set.create(tag="afb", reason="The Gulf")
    draft.prompttext_set.create(prompt=draft.prompt_set.get(), language="afb", text="?")
    assert "make them experimental: Gulf Arabic" in " ".join(blockers(draft, rest))
    draft.language_set.filter(pk=language.pk).update(support="LS-2")
    assert blockers(draft, rest) == []
