"""The stored design is what its schema says, whatever the models come to be."""

import pytest

from panels.audits.design import schema
from panels.audits.design.versions import altered_sections, design_models
from panels.audits.models import Audit

WRITTEN = {section.model: section.fields for section in schema.SECTIONS.values()} | {
    "audits.Audit": (*schema.SETTINGS, *schema.LATER_SETTINGS)
}


@pytest.mark.parametrize("model", [Audit, *design_models()])
def test_each_field_that_the_freeze_guards_is_in_the_schema_or_named_as_left_out(model):
    freeze = next(guard for guard in model.guards if guard.operation == "UPDATE")
    guarded = {field.name for field in model._meta.concrete_fields} - set(freeze.mutable)
    assert guarded - schema.LEFT_OUT == set(WRITTEN[model._meta.label])


def test_a_later_setting_is_written_only_where_it_is_not_the_usual(frozen):
    assert "method_version" not in frozen.versions.get().design["audit"]
    assert altered_sections(frozen) == []
    frozen.method_version = 2
    assert altered_sections(frozen) == ["audit"]
