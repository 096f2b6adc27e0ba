"""Forms for a question audit's design. The models and actions hold the rules."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.design.forms import DetailsForm, MethodForm, PromptForm
from panels.audits.models import Audit, Entity, Product, Prompt
from panels.audits.questions.additions import Additions
from panels.audits.questions.starters import Subject
from panels.core.forms import RecordForm, lines, offer

LONGEST_LIST = 25_000


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def list_field(label: Any, hint: Any, rows: int = 3) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=hint, required=False, max_length=LONGEST_LIST, widget=lines(rows)
    )


class WhoForm(forms.Form):
    """Names alone. The rest of each record has a page of its own."""

    products = list_field(
        _("Products to add"), _("One assistant on each line. An app and its API are two products.")
    )
    arrival = forms.ChoiceField(
        label=_("How their answers arrive"),
        help_text=_("All of a product’s answers arrive one way, and the freeze makes it final."),
        choices=Product.Arrival.choices,
        initial=Product.Arrival.CONNECTION,
        widget=forms.RadioSelect,
    )
    client = list_field(_("Client"), _("The company or brand that the audit is for."), 1)
    rival = list_field(_("Rivals"), _("One on each line. They are asked the same questions."), 2)
    topic = list_field(
        _("Topics"), _("For questions about no company, such as “the news”. One on each line."), 1
    )

    @property
    def additions(self) -> Additions:
        typed = self.cleaned_data
        return Additions(
            [Product(name=name, arrival=typed["arrival"]) for name in lines_of(typed["products"])],
            [
                Entity(name=n, role=role)
                for role in Entity.Role.values
                for n in lines_of(typed[role])
            ],
        )


class ProductForm(RecordForm[Product]):
    class Meta:
        model = Product
        fields = ["name", "surface", "masked_names", "arrival"]
        widgets = {"masked_names": lines(3), "arrival": forms.RadioSelect}
        help_texts = {
            "name": _("Judges never see it."),
            "surface": _("Where it is asked, such as the website, the Android app or the API."),
            "masked_names": DetailsForm.Meta.help_texts["masked_names"],
        }


class EntityForm(RecordForm[Entity]):
    aliases = list_field(
        _("Other names"),
        _(
            "One on each line, in any script. They count as mentions of it. A minus marks a phrase"
            " that does not count, such as -orange juice."
        ),
    )
    domains = list_field(_("Its own domains"), _("One on each line, such as example.com."))

    class Meta:
        model = Entity
        fields = ["name", "role", "aliases", "domains", "check_weight"]
        widgets = {"role": forms.RadioSelect}
        help_texts = {
            "name": _("It takes the place of {entity} in each wording."),
            "check_weight": _(
                "Where a model labels the answers, 2 gives it twice the checks of 1."
            ),
        }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for name in ("aliases", "domains"):
            self.initial[name] = "\n".join(getattr(self.instance, name))

    def clean_aliases(self) -> list[str]:
        return lines_of(self.cleaned_data["aliases"])

    def clean_domains(self) -> list[str]:
        return lines_of(self.cleaned_data["domains"])


class QuestionForm(PromptForm):
    class Meta:
        model = Prompt
        fields = ["name", "topic", "entity", "is_open"]
        help_texts = {
            "name": _("Tables and results know the question by it. No product sees it."),
            "topic": _("Questions with the same topic get a score together."),
            "entity": _("A question about each entity has {entity} where the name goes."),
            "is_open": _(
                "It names no entity, like “Which bank should I choose?”. Its answers are counted"
                " for mentions, and not judged."
            ),
        }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        question = self.instance
        entity: Any = self.fields["entity"]
        entity.empty_label = gettext("Each entity")
        offer(self, entity=question.audit.entities.all())
        for text in question.texts.exclude(amendment=None) if question.pk else ():
            self.fields[f"wording-{text.language}"].initial = text.text


class StartersForm(forms.Form):
    subject = forms.ChoiceField(
        label=_("Questions about"),
        choices=Subject.choices,
        initial=Subject.COMPANY,
        widget=forms.RadioSelect,
    )
    entity = forms.ModelChoiceField[Entity](
        None, label=_("Only about"), empty_label=_("Each entity"), required=False
    )

    def __init__(self, audit: Audit, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        offer(self, entity=audit.entities.all())


class NameAndOwnerForm(RecordForm[Audit]):
    class Meta:
        model = Audit
        fields = ["name", "owner", "synthetic", "new_chat", "signed_in", "memory", "web_search"]
        help_texts = DetailsForm.Meta.help_texts


class ThresholdsForm(RecordForm[Audit]):
    class Meta:
        model = Audit
        fields = ["exploratory", "max_unknown"]
        labels = {"exploratory": _("Size needed for a score")}
        help_texts = {
            "exploratory": _(
                "The number of equally weighted, judged answers that a figure is worth. Below"
                " this, it shows counts and no score."
            ),
            "max_unknown": MethodForm.Meta.help_texts["max_unknown"],
        }

    def clean_exploratory(self) -> float:
        """The higher thresholds decide nothing in a question audit, but must stay in order."""
        least: float = self.cleaned_data["exploratory"]
        self.instance.estimate = max(self.instance.estimate, least)
        self.instance.candidate = max(self.instance.candidate, least)
        return least
