"""The pages that add to a frozen question audit."""

from functools import cached_property
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from geo1000.lifecycle.amendments.additions import QuestionAmendmentImport, add_by_amendment
from geo1000.lifecycle.amendments.views import AmendmentPage, reason_field
from languages.registry.where import AskedLanguageForm
from panels.audits import policies
from panels.audits.design.bases.imports import PasteForm
from panels.audits.models import Entity, Language, Product, Prompt
from panels.audits.questions import rhythm
from panels.audits.questions.additions import Additions, first_unopened_wave, new_language
from panels.audits.questions.forms import EntityForm, ProductForm, QuestionForm
from panels.audits.questions.rhythm_form import RhythmForm
from panels.audits.questions.views import ImportQuestions
from panels.audits.questions.wordings import Question
from panels.core.imports.views import ImportView
from panels.core.shown import Shown


class AdditionPage(AmendmentPage):
    template_name = "lifecycle/addition.html"

    def require_possible(self) -> None:
        policies.require_frozen(self.audit)
        first_unopened_wave(self.audit)

    def get_form_kwargs(self) -> dict[str, Any]:
        kwargs = super().get_form_kwargs()
        del kwargs["audit"]
        return kwargs


class AddByForm(AdditionPage):
    def blank(self) -> Any:
        """The record to fill in, if the form has one."""

    def additions(self, form: Any) -> Additions:
        raise NotImplementedError

    def get_form(self, form_class: Any = None) -> Any:
        record = self.blank()
        form = self.form_class(**self.get_form_kwargs(), **{"instance": record} if record else {})
        form.fields.pop("revision", None)
        form.fields["reason"] = reason_field()
        return form

    def perform(self, form: Any) -> None:
        reason = form.cleaned_data.pop("reason")
        add_by_amendment(self.audit, self.additions(form), reason=reason, actor=self.actor)


class AddProduct(AddByForm):
    form_class = ProductForm
    title = _("Add a product")
    explanation = _("It is asked every question, from the first wave that has not opened.")

    def blank(self) -> Product:
        return Product(audit=self.audit)

    def additions(self, form: ProductForm) -> Additions:
        return Additions(products=[form.instance])


class AddEntity(AddByForm):
    form_class = EntityForm
    title = _("Add an entity")
    explanation = _(
        "From the first wave that has not opened, each question for every entity is asked about it"
        " too. A question that was written for one entity stays with that one."
    )

    @property
    def warning(self) -> str:
        general = self.audit.referencefact_set.filter(entity=None, superseded_by=None).count()
        message = gettext(
            "Reference facts that name no entity: %(number)s. Judges will see them beside answers"
            " about the new entity too."
        )
        return message % {"number": general} if general else ""

    def blank(self) -> Entity:
        return Entity(audit=self.audit, role=Entity.Role.RIVAL)

    def additions(self, form: EntityForm) -> Additions:
        return Additions(entities=[form.instance])


class NewLanguageForm(AskedLanguageForm):
    language = forms.CharField(
        label=_("Language"), help_text=_("Its name or tag, such as de-CH."), max_length=100
    )
    field_order = ["language"]


class AddLanguage(AddByForm):
    form_class = NewLanguageForm
    title = _("Add a language")
    explanation = _("Next, add the questions' wordings in it. Only those that have one are asked.")

    def blank(self) -> Language:
        return Language(audit=self.audit, judging_plan=Language.JudgingPlan.SAMPLED)

    def additions(self, form: NewLanguageForm) -> Additions:
        values = dict(form.cleaned_data)
        return Additions(languages=[new_language(values.pop("language"), **values)])


class AddQuestion(AddByForm):
    """With `?from=`, only the wordings that a question lacks."""

    form_class = QuestionForm
    explanation = _(
        "It is asked from the first wave that has not opened. No question is dropped or reworded:"
        " add a rewording as a new question beside the old."
    )

    @cached_property
    def known(self) -> dict[str, Any]:
        return self.linked(self.audit.prompt_set.all(), "pk", "name")

    @property
    def title(self) -> str:  # type: ignore[override]
        return gettext("Add wordings") if self.known else gettext("Add a question")

    @property
    def subject(self) -> str:
        return str(self.known.get("name", ""))

    def blank(self) -> Prompt:
        return Prompt(audit=self.audit)

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        if self.known:
            for name in QuestionForm.Meta.fields:
                del form.fields[name]
            for text in self.audit.prompttext_set.filter(prompt=self.known["pk"]):
                field = form.fields[f"wording-{text.language}"]
                field.initial, field.disabled = text.text, True
        return form

    def additions(self, form: QuestionForm) -> Additions:
        new, wordings = form.instance, form.extras["wordings"]
        if self.known:
            return Additions(questions=[Question(self.subject, wordings)])
        about = new.entity.name if new.entity else ""
        return Additions(questions=[Question(new.name, wordings, new.topic, about, new.is_open)])


class AddWaves(AddByForm):
    form_class = RhythmForm
    title = _("Add waves")
    explanation = _("They follow the last wave, and ask all that it asks.")

    def require_possible(self) -> None:
        policies.require_frozen(self.audit)

    def get_initial(self) -> dict[str, Any]:
        first, last = rhythm.following_period(self.audit)
        usual = rhythm.rhythm_of(rhythm.schedule_of(self.audit))
        return {"rhythm": usual, "count": 1, "first": first, "days": (last - first).days + 1}

    def additions(self, form: RhythmForm) -> Additions:
        return Additions(waves=form.periods)


class QuestionTableForm(PasteForm):
    reason = reason_field()


class AddQuestionsFromTable(AdditionPage, ImportView):
    kind = QuestionAmendmentImport
    form_class = QuestionTableForm
    title = _("Add questions or wordings from a table")
    explanation = ImportQuestions.explanation
    button = ImportView.button
    done = ""

    def shown(self) -> Shown:
        return super().shown() if self.upload else {}

    def perform(self, form: Any) -> Any:
        self.require_possible()
        return super().perform(form)
