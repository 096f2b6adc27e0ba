"""The screens "Who" and "What to ask", and a question audit's settings."""

from typing import Any

from django.db.models import Q
from django.forms import Form
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits import policies
from panels.audits.design import prompts
from panels.audits.design.bases.imports import DesignImportView, PasteForm
from panels.audits.design.bases.pages import DesignAction, DesignPage, Part, RecordEdit
from panels.audits.design.versions import records_state
from panels.audits.design.views import AuditFields
from panels.audits.models import Entity, Product, Prompt, PromptText
from panels.audits.questions import drafting, forms
from panels.audits.questions.additions import add_to_draft
from panels.audits.questions.imports import QuestionImport
from panels.audits.questions.starters import add_starters, starter_languages
from panels.core.names import language_name, some_names
from panels.core.shown import Shown
from panels.core.web import page_of

QUESTIONS_ON_A_PAGE = 50
PRODUCTS = Part(
    model=Product,
    form=forms.ProductForm,
    route="audits:who",
    save=drafting.save_subject,
    delete=drafting.remove_product,
    dependants=drafting.only_for_product,
)
ENTITIES = Part(
    model=Entity,
    form=forms.EntityForm,
    route="audits:who",
    save=drafting.save_subject,
    delete=drafting.remove_entity,
    dependants=drafting.only_about,
)
QUESTIONS = Part(
    model=Prompt,
    form=forms.QuestionForm,
    route="audits:what",
    save=drafting.save_question,
    delete=prompts.delete_prompt,
    dependants=prompts.dependants_of,
    called=_("Question"),
)


class Who(DesignAction):
    template_name = "questions/who.html"
    title = _("Who is asked, and about whom")
    explanation = _("Each product gets the same questions, so that they can be compared.")
    form_class = forms.WhoForm
    following = "languages:registry"

    def perform(self, form: forms.WhoForm) -> None:
        add_to_draft(self.audit, form.additions, actor=self.actor)


class What(DesignPage, TemplateView):
    template_name = "questions/what.html"
    title = _("What to ask")
    explanation = _("Ask what people really ask, and what your reference facts can settle.")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        questions = self.audit.prompt_set.select_related("entity").prefetch_related("texts")
        if search := self.request.GET.get("search", "").replace("\0", "").strip():
            worded = self.audit.prompttext_set.filter(text__icontains=search).values("prompt")
            named = Q(name__icontains=search) | Q(topic__icontains=search)
            questions = questions.filter(named | Q(pk__in=worded))
        page = page_of(self.request, questions, QUESTIONS_ON_A_PAGE)
        tags = set(self.audit.language_set.values_list("tag", flat=True))
        for question in page:
            texts = {text.language: text for text in question.texts.all()}
            question.sample = texts.get(self.request.LANGUAGE_CODE) or texts.get(min(texts or [""]))
            question.missing = some_names(tags - texts.keys(), language_name)
        return super().get_context_data(page_obj=page, search=search, tags=tags, **kwargs)


class EditQuestion(RecordEdit):
    part = QUESTIONS
    template_name = "questions/question.html"


class RemoveQuestions(DesignAction):
    template_name = "questions/remove_all.html"
    title = _("Remove all questions")
    explanation = _("Their wordings go with them, and so do the facts that are only for them.")
    parent = "audits:what"
    done = _("Removed.")

    def shown(self) -> Shown:
        return records_state(self.audit, Prompt) | records_state(self.audit, PromptText)

    def perform(self, form: Form) -> None:
        drafting.remove_all_questions(self.audit, actor=self.actor)


class Starters(DesignAction):
    template_name = "questions/starters.html"
    title = _("Add starter questions")
    explanation = _(
        "Ten questions in English and Turkish, to edit or remove. For other languages, export the"
        " questions, fill in the empty wordings, and import the table."
    )
    button = _("Add the questions")
    parent = "audits:what"

    def require_possible(self) -> None:
        policies.require_draft(self.audit)
        starter_languages(self.audit)

    def get_form(self, form_class: Any = None) -> forms.StartersForm:
        return forms.StartersForm(self.audit, **self.get_form_kwargs())

    def perform(self, form: forms.StartersForm) -> None:
        add_starters(self.audit, **form.cleaned_data, actor=self.actor)


class ImportQuestions(DesignImportView):
    kind = QuestionImport
    form_class = PasteForm
    title = _("Import questions")
    explanation = _(
        "A table with a row for each wording, and the columns question, language and wording. It"
        " may also have topic, entity and open. A table of answers works too: repeated rows count"
        " once."
    )


class NameAndOwner(AuditFields):
    template_name = "questions/details.html"
    title = _("Name and owner")
    form_class = forms.NameAndOwnerForm
    parent = "lifecycle:home"


class Thresholds(AuditFields):
    title = _("Thresholds")
    explanation = _("The defaults suit most audits. All of this is frozen with the design.")
    form_class = forms.ThresholdsForm
    parent = "lifecycle:home"
