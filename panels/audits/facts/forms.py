from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.choices import country_choices, language_choices
from panels.audits.design.bases.forms import name_choice
from panels.audits.models import Audit, ReferenceFact
from panels.core.forms import DateInput, RecordForm, lines

MOST_BOXES = 40


class NameLines(forms.Textarea):
    """For more names than there is room to tick."""

    def format_value(self, value: Any) -> str:
        return "\n".join(value or ())

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        typed = "\n".join(data.getlist(name))
        return [line.strip() for line in typed.splitlines() if line.strip()]


class FactFields(forms.ModelForm[ReferenceFact]):
    """A fact's fields, in a draft or an amendment. It offers only the limits that the audit has."""

    class Meta:
        model = ReferenceFact
        fields = [
            *("statement", "source", "as_of", "entity", "questions", "valid_from", "valid_until"),
            *("country", "language"),
        ]
        widgets = {"statement": lines(3)} | {
            name: DateInput() for name in ("as_of", "valid_from", "valid_until")
        }
        help_texts = {
            "statement": _("One claim that a judge can check an answer against."),
            "source": _("An address or a document where anyone can confirm it."),
            "as_of": _("The day on which you checked the source."),
            "valid_from": _("Answers from before this day are not judged against it."),
            "valid_until": _("The last day on which it is true, if you know it."),
        }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        audit, fields = self.instance.audit, self.fields
        fields["questions"] = _questions_field(audit)
        fields["language"] = name_choice(
            fields["language"], language_choices(audit), gettext("Every language in scope")
        )
        if audit.is_question_audit:
            entity: Any = fields["entity"]
            entity.queryset, entity.empty_label = audit.entities.all(), gettext("Every entity")
            if not self.instance.statement and len(entity.queryset) == 1:
                self.initial["entity"] = entity.queryset[0].pk  # A rival may be added later.
            del fields["country"]  # It follows from the language.
        else:
            fields["country"] = name_choice(
                fields["country"], country_choices(audit), gettext("Every country")
            )
            del fields["entity"]


class FactForm(FactFields, RecordForm[ReferenceFact]):
    pass


def _questions_field(audit: Audit) -> forms.Field:
    names = list(audit.prompt_set.filter(is_open=False).values_list("name", flat=True))
    few = len(names) <= MOST_BOXES
    return forms.MultipleChoiceField(
        label=_("Only for these questions"),
        help_text=_("With none ticked, it holds for all.")
        if few
        else _("One short name on each line. With none, it holds for all."),
        choices=[(name, name) for name in names],
        widget=forms.CheckboxSelectMultiple if few else NameLines({"rows": 3, "dir": "auto"}),
        required=False,
        error_messages={"invalid_choice": _("This audit has no question named “%(value)s”.")},
    )
