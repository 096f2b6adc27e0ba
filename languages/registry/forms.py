from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from languages.registry.actions import split_names, suggested_languages
from panels.audits.design.bases.forms import UNCHANGED, BulkForm
from panels.audits.models import Audit, Language
from panels.core.codes import choices
from panels.core.forms import RecordForm, lines, optional_choice
from panels.core.names import language_name
from panels.method.vocabulary import LanguageSet, Support

HINTS = {
    "support": _(
        "What the product's maker says of the language. LS-3 to LS-5 enter the scores; the others"
        " are experimental, and reported alone."
    ),
    "reason": _("Needed for the freeze: the scope is settled before any answer is seen."),
    "domain": _("The field that the prompts belong to, such as health or law."),
    "fairness_target": _("Leave it empty to follow the audit's own target."),
    "instructions": _("Participants read this before they ask. Write it in this language."),
    "consent": _("What participants agree to. Write it in this language."),
}


def sets_field(label: StrOrPromise) -> forms.Field:
    return forms.MultipleChoiceField(
        label=label,
        choices=choices(LanguageSet),
        widget=forms.CheckboxSelectMultiple({"class": "options"}),
        required=False,
    )


class LanguageForm(RecordForm[Language]):
    sets = sets_field(_("Sets"))

    class Meta:
        model = Language
        fields = [
            *("support", "sets", "reason", "domain", "fairness_target", "judging_plan"),
            *("instructions", "consent"),
        ]
        help_texts = HINTS

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for name in ("instructions", "consent"):
            self.fields[name].widget = lines(6, dir=self.instance.direction, lang=self.instance.tag)


class AddLanguagesForm(forms.Form):
    suggested = forms.Field(
        label=_("The most spoken languages that are not in scope yet"),
        help_text=_("With their speakers by CLDR, which counts second languages too."),
        required=False,
    )
    languages = forms.CharField(
        label=_("Other languages"),
        help_text=_(
            "Names or tags, parted by commas or lines. Name the script or country where it matters:"
            " Serbian (Latin), sr-Cyrl, pt-BR."
        ),
        required=False,
        max_length=20_000,
        widget=lines(3),
    )
    support = forms.ChoiceField(
        label=_("Support"),
        help_text=HINTS["support"],
        choices=choices(Support),
        initial=Support.OFFICIAL.value,
    )
    sets = sets_field(_("Sets"))
    reason = forms.CharField(
        label=_("Why they are in scope"), help_text=HINTS["reason"], required=False
    )

    def __init__(self, audit: Audit, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        label = '<span>{} <span class="muted">{}</span></span>'
        self.fields["suggested"].widget = forms.CheckboxSelectMultiple(
            {"class": "options"},
            [
                (tag, format_html(label, language_name(tag), intcomma(speakers)))
                for tag, speakers in suggested_languages(audit)
            ],
        )

    @property
    def names(self) -> list[str]:
        return [*self.cleaned_data["suggested"], *split_names(self.cleaned_data["languages"])]


class LanguagesForm(BulkForm):
    support = optional_choice(_("New support"), choices(Support), UNCHANGED)
    reason = forms.CharField(label=_("New reason"), required=False)
    domain = forms.CharField(label=_("New domain"), required=False)
    judging_plan = optional_choice(_("New judging plan"), Language.JudgingPlan.choices, UNCHANGED)
    sets = sets_field(_("New sets, in place of the present ones"))
