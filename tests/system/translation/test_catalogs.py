import pytest
from babel.messages import Catalog

from scripts.messages import catalog_paths, faults, forms, marked_text, read_catalog

each_catalog = pytest.mark.parametrize("path", catalog_paths(), ids=lambda path: path.parts[-3])


@pytest.fixture(scope="module")
def marked():
    return marked_text()


@each_catalog
def test_every_marked_text_is_translated(path, marked):
    found = faults(read_catalog(path), marked)
    assert not found, "\n".join(["Run scripts/messages.py, then fill in the catalog.", *found])


@each_catalog
def test_no_text_waits_for_django_to_capitalise_an_i(path):
    """Django would make it I, where Turkish needs İ."""
    texts = (text for message in read_catalog(path) for text in forms(message.string))
    assert [text for text in texts if text.startswith("i")] == []


def test_text_is_found_wherever_it_can_be_marked(marked):
    assert marked.get("Country sentinel")  # N_ in code without Django
    assert marked.get("Skip to the content")
    assert marked.get("%(total)s alarm").pluralizable


@pytest.mark.parametrize(
    ("text", "flags", "fault"),
    [
        ("", [], "untranslated"),
        ("%(n)s <b>a</b>", ["fuzzy"], "fuzzy"),
        ("%(m)s <b>a</b>", [], "placeholders differ"),
        ("%(n)s a", [], "placeholders differ"),
        ("%(n)s <b>%95</b>", [], "write a percent sign as %%"),
    ],
)
def test_a_faulty_translation_is_named(text, flags, fault):
    catalog = Catalog()
    catalog.add("%(n)s <b>x</b>", text, flags=flags)
    assert faults(catalog, catalog) == [f"{fault}: '%(n)s <b>x</b>'"]


def test_new_and_unused_text_are_named():
    catalog, marked = Catalog(), Catalog()
    catalog.add("Old", "Eski")
    marked.add("New")
    assert faults(catalog, marked) == ["missing: 'New'", "obsolete: 'Old'"]
