"""The stored design is what its schema says, whatever the models come to be."""

import pytest

from panels.audits.design import schema
from panels.audits.design.canonical import sealed_texts
from panels.audits.design.versions import altered_sections, amending, design_models
from panels.audits.models import Audit, Language, Product, PromptText, Wave
from panels.core.database.guards import drop_guards
from panels.method.digests import digest

WRITTEN = {section.model: section.all_fields for section in schema.SECTIONS.values()} | {
    "audits.Audit": (*schema.SETTINGS, *schema.LATER_SETTINGS)
}


@pytest.mark.parametrize("model", [Audit, *design_models()])
def test_each_field_that_the_freeze_guards_is_in_the_schema_or_named_as_left_out(model):
    freeze = next(guard for guard in model.guards if guard.operation == "UPDATE")
    guarded = {field.name for field in model._meta.concrete_fields} - set(freeze.mutable)
    assert guarded - schema.LEFT_OUT == set(WRITTEN[model._meta.label])


def test_format_1_writes_what_came_later_only_where_it_is_not_the_usual(frozen_in_format_1, lead):
    audit = frozen_in_format_1
    with amending(audit, "A new market", actor=lead) as amendment:
        amendment.add(Language(tag="de", from_wave=2))
    first, second = (version.design for version in audit.versions.all())
    assert second.keys() == first.keys()
    assert (second["format"], second["language"][:-1]) == (1, first["language"])
    assert second["language"][-1].keys() - first["language"][0].keys() == {"from_wave"}
    assert "method_version" not in first["audit"]
    assert sealed_texts(audit, list(audit.versions.all())) == []
    assert altered_sections(audit) == []
    audit.method_version = 2
    assert altered_sections(audit) == ["audit"]


def test_a_question_design_holds_no_population_settings_and_grows(question_audit, lead):
    with amending(question_audit, "A new rival", actor=lead) as amendment:
        amendment.add(Product(name="Lyra", from_wave=2))
        amendment.add(Wave(number=3, starts_on="2030-01-01", ends_on="2030-01-05"))
    design = question_audit.versions.last().design
    assert (design["format"], design["audit"]["study_kind"]) == (2, "questions")
    assert not {"country", "slots", "people_per_wave"} & {*design, *design["audit"]}
    assert [row["from_wave"] for row in design["product"]] == [1, 1, 2]
    assert [row["number"] for row in design["wave"]] == [1, 2, 3]
    assert altered_sections(question_audit) == []


def test_format_2_holds_a_salted_digest_in_place_of_each_text(frozen):
    version = frozen.versions.get()
    texts = sealed_texts(frozen, [version])
    assert len({text["salt"] for text in texts}) == len(texts) == 4
    for text in texts:
        (row,) = (row for row in version.design[text["section"]] if row["id"] == text["id"])
        assert row["digest"] == digest(text["content"], text["salt"])
    assert "What does" not in str(version.design)
    assert "telescopes" not in str(version.design)
    drop_guards()
    PromptText.objects.filter(language="tr").update(text="Another question")
    assert altered_sections(frozen) == ["prompt_text"]
