import pytest
from django.urls import reverse

from panels.audits.models import PromptText
from tests.pages import hidden_fields


def test_all_wordings_are_saved_from_one_page(draft, open_form):
    prompt = draft.prompt_set.get()
    first, second = (open_form("audits:prompts-edit", draft, prompt.pk) for _ in range(2))
    first(**{"wording-tr": "Ne yapar?\r\nKısaca.", "wording-ar": ""})
    assert "Someone else changed" in second(**{"wording-en": "Who?"}).text
    assert prompt.wordings == {
        "tr": "Ne yapar?\nKısaca.",
        "en": "What does Example Instruments do? (en)",
    }


def test_a_wording_is_typed_in_its_own_direction(draft, site):
    page = site.get(reverse("audits:prompts-add", args=[draft.slug]))
    assert 'dir="rtl" lang="ar"' in page.text
    assert page.context["form"]["position"].value() == 2


def test_a_pasted_table_fills_the_only_prompt(draft, import_through_page):
    text = "Dil\tWording\r\nTürkçe\tNe iş yapar?\r\nArabic\t\r\n"
    report = import_through_page("audits:prompts-import", draft, text=text)
    assert report.lists["Wordings that are replaced"] == ["Identity (Turkish)"]
    assert draft.prompt_set.get().wordings["tr"] == "Ne iş yapar?"
    assert draft.prompttext_set.count() == 3


@pytest.mark.parametrize("name", ["IDENTITY", "İDENTİTY", "\uff29dentity"])
def test_a_prompts_name_in_another_case_or_width_is_the_same_prompt(draft, send_file, name):
    send_file(draft, "prompts/import", f"prompt,language,wording\n{name},tr,Kim?\n")
    assert draft.prompt_set.get().wordings["tr"] == "Kim?"


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_imports_as_it_was(draft, rest, send_file, extension):
    draft.prompttext_set.filter(language="en").update(text='=Who, "really"?')
    before = draft.prompt_set.get().wordings
    export = rest.get(f"/api/v1/audits/{draft.slug}/prompts/export/{extension}/").getvalue()
    draft.prompttext_set.all().delete()
    send_file(draft, "prompts/import", export)
    assert draft.prompt_set.get().wordings == before


@pytest.mark.parametrize(
    "row", ["Price,de,Wie viel?", "Price,en,Again", f"Price,tr,{'a' * 5001}"], ids=len
)
def test_one_bad_row_stops_the_whole_table(draft, send_file, row):
    table = f"prompt,language,wording\nPrice,en,How much?\n{row}\n"
    assert send_file(draft, "prompts/import", table, preview=True).json()["faults"][0]["row"] == 3
    send_file(draft, "prompts/import", table)
    assert draft.prompt_set.count() == 1


def test_the_api_writes_a_prompt_with_its_wordings(draft, rest, lead):
    prompts = f"/api/v1/audits/{draft.slug}/prompts/"
    assert rest.post(prompts, {"name": "Price", "wordings": {"de": "Wie?"}}).status_code == 400
    assert "Another prompt has" in rest.post(prompts, {"name": "Identity"}).json()["detail"]
    made = rest.post(prompts, {"name": "Price", "wordings": {"en": "How much?"}}).json()
    address = f"{prompts}{made['id']}/"
    changed = rest.patch(address, {"revision": 0, "wordings": {"tr": "Kaça?"}}).json()
    assert changed["wordings"] == {"en": "How much?", "tr": "Kaça?"}
    assert rest.delete(f"{address}?revision=1").status_code == 204
    assert PromptText.history.filter(history_type="-", history_user=lead).count() == 2


@pytest.mark.parametrize("wording", ["Who, what; and why, really?", 'What is "Example"?'])
def test_punctuation_in_a_pasted_wording_is_kept(draft, import_through_page, wording):
    text = f"language\twording\nen\t{wording}\ntr\t{wording}\n"
    import_through_page("audits:prompts-import", draft, text=text)
    assert draft.prompt_set.get().wordings["en"] == wording


def test_saving_again_after_a_conflict_keeps_the_colleagues_other_language(draft, site):
    def as_a_browser(page):
        return hidden_fields(page) | {one.name: one.value() for one in page.context["form"]}

    prompt = draft.prompt_set.get()
    address = reverse("audits:prompts-edit", args=[draft.slug, prompt.pk])
    opened = as_a_browser(site.get(address))
    site.post(address, opened | {"wording-tr": "Ne yapar?", "wording-en": "What?"})
    conflict = site.post(address, opened | {"wording-en": "Who?", "wording-ar": "من؟"})
    site.post(address, as_a_browser(conflict))
    assert prompt.wordings == {"tr": "Ne yapar?", "en": "Who?", "ar": "من؟"}
    assert "They changed: Wording in English; Wording in Turkish." in conflict.text
