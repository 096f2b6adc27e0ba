"""The choice of what to compare, for the page and the endpoint alike."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from geo1000.comparisons.comparing import Comparison, compare_audits, compare_waves
from geo1000.comparisons.designs import Subject
from geo1000.publishing.versions import published_cards
from panels.audits.models import Audit


class WavesForm(forms.Form):
    first = forms.TypedChoiceField(label=_("From wave"), coerce=int)
    second = forms.TypedChoiceField(label=_("To wave"), coerce=int)

    def __init__(self, audit: Audit, query: Any) -> None:
        self.audit, self.waves = audit, sorted(map(int, audit.study_source.wave_scores()))
        latest = dict(zip(("first", "second"), self.waves[-2:], strict=False))
        super().__init__(query if "first" in query or "second" in query else latest)
        field: Any
        for field in self.fields.values():
            field.choices = [(wave, wave) for wave in self.waves]

    def compare(self) -> Comparison:
        return compare_waves(self.audit, **self.cleaned_data)


class AuditsForm(forms.Form):
    version = forms.ChoiceField(label=_("This audit"), required=False)
    other = forms.ChoiceField(
        label=_("Other audit"),
        error_messages={"invalid_choice": _("Choose an audit whose results you may read.")},
    )

    def __init__(self, audit: Audit, others: list[Audit], query: Any) -> None:
        super().__init__(query if "other" in query else None)
        audits = {one.pk: one for one in (*others, audit)}
        subjects = {one: {one.slug: Subject(one)} for one in audits.values()}
        for card in published_cards().filter(audit__in=audits).reverse():
            subjects[card.audit][f"{card.audit.slug}/v{card.version}"] = Subject(card.audit, card)
        self.own = {
            str(one.published.version) if one.published else "": one
            for one in subjects[audit].values()
        }
        if len(self.own) == 1:
            del subjects[audit]
        self.others = {key: one for group in subjects.values() for key, one in group.items()}
        fields: Any = self.fields
        fields["version"].choices = [(key, one.edition) for key, one in self.own.items()]
        # The slug, which is in an audit's address, tells two of one name apart.
        fields["other"].choices = [
            (
                f"{one.name} ({one.product})",
                [(key, f"{one.slug}, {subject.edition}") for key, subject in group.items()],
            )
            for one, group in subjects.items()
            # One that an address names gets the reason why it cannot be compared.
            if not one.is_question_audit or query.get("other") in group
        ]

    def compare(self) -> Comparison:
        chosen = self.cleaned_data
        return compare_audits(self.own[chosen["version"]], self.others[chosen["other"]])
