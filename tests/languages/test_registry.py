from django.urls import reverse

from languages.registry.actions import suggested_languages


def tags(audit):
    return list(audit.language_set.values_list("tag", flat=True))


def test_many_languages_are_added_by_tick_name_or_tag(blank, open_form):
    typed = "Almanca, pt_br\r\nChinese (Traditional, Taiwan); English"
    open_form("languages:add", blank)(
        suggested=["en", "hi"], languages=typed, sets=["MARKET", "CORE"], reason="Markets"
    )
    assert tags(blank) == ["de", "en", "hi", "pt-BR", "zh-Hant-TW"]
    assert blank.language_set.get(tag="de").sets == ["CORE", "MARKET"]


def test_one_unknown_name_adds_nothing_and_keeps_the_list(blank, open_form):
    page = open_form("languages:add", blank)(suggested=["hi"], languages="German, Frnch").text
    assert "Did you mean French" in page
    assert "German, Frnch" in page
    assert tags(blank) == []


def test_adding_a_listed_language_leaves_it_as_it_is(draft, rest):
    sent = {"languages": ["Turkish", "Amharic"], "support": "LS-2"}
    (added,) = rest.post(f"/api/v1/audits/{draft.slug}/languages/", sent).json()["results"]
    assert (added["tag"], added["script"], added["support"]) == ("am", "Ethi", "LS-2")
    assert draft.language_set.get(tag="tr").support == "LS-4"


def test_suggestions_come_from_the_eligible_countries(blank, rest):
    assert suggested_languages(blank)[0][0] == "en"
    blank.country_set.filter(code="TR").update(status="CE-4")
    blank.language_set.create(tag="en")
    found = rest.get(f"/api/v1/audits/{blank.slug}/languages/suggestions/").json()["results"]
    assert [row["tag"] for row in found[:2]] == ["tr", "ku"]


def test_a_bulk_edit_changes_only_what_was_given(draft, site, rest):
    arabic = draft.language_set.get(tag="ar")
    ticked = {"chosen": [arabic.pk], f"revision-{arabic.pk}": 0}
    site.post(reverse("languages:registry", args=[draft.slug]), ticked | {"sets": ["HIGH_RISK"]})
    arabic.refresh_from_db()
    assert (arabic.sets, arabic.reason) == (["HIGH_RISK"], "A main market")
    bulk = f"/api/v1/audits/{draft.slug}/languages/bulk/"
    assert rest.post(bulk, {"revisions": {"ar": 0, "tr": 0}, "domain": "law"}).status_code == 409
    assert rest.post(bulk, {"revisions": {"ar": 1, "tr": 0}, "domain": "law"}).status_code == 204
    assert draft.language_set.filter(domain="law", reason="A main market").count() == 2


def test_a_language_keeps_its_tag(draft, rest, open_form):
    sent = {"revision": 0, "tag": "de", "fairness_target": 300}
    changed = rest.patch(f"/api/v1/audits/{draft.slug}/languages/tr/", sent).json()
    assert (changed["tag"], changed["fairness_target"]) == ("tr", 300)
    open_form("languages:edit", draft, draft.language_set.get(tag="tr").pk)(sets=[], consent="Evet")
    assert draft.language_set.get(consent="Evet").sets == []


def test_removing_a_language_leaves_nothing_of_it(draft, open_form):
    draft.referencefact_set.create(statement="A", source="B", as_of="2026-01-01", language="en")
    open_form("languages:delete", draft, draft.language_set.get(tag="en").pk)()
    assert tags(draft) == ["ar", "tr"]
    for records in (draft.prompttext_set, draft.cell_set, draft.referencefact_set):
        assert records.exists()
        assert not records.filter(language="en").exists()
