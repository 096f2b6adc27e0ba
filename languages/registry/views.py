from typing import Any

from django.contrib import messages
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from languages.registry import actions, forms
from panels.audits.design.bases.pages import DesignAction, Part
from panels.audits.models import Language
from panels.core.names import alphabetical
from panels.method.vocabulary import LanguageSet

LANGUAGES = Part(
    model=Language,
    form=forms.LanguageForm,
    route="languages:registry",
    delete=actions.remove_language,
    dependants=actions.records_in,
)


class Registry(DesignAction):
    template_name = "languages/registry.html"
    title = _("Language registry")
    explanation = _("The languages in scope, and why. The card speaks of these and no others.")
    following = "countries:frame"

    def get_form(self, form_class: Any = None) -> forms.LanguagesForm:
        return forms.LanguagesForm(self.audit.language_set.all(), **self.get_form_kwargs())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        languages = sorted(self.audit.language_set.all(), key=alphabetical)
        return super().get_context_data(
            languages=languages,
            main=sum(language.main for language in languages),
            low_resource=sum(LanguageSet.LOW_RESOURCE in language.sets for language in languages),
            **kwargs,
        )

    def perform(self, form: forms.LanguagesForm) -> str:
        chosen = form.cleaned_data["chosen"]
        actions.edit_languages(self.audit, chosen, form.changes, actor=self.actor)
        return self.request.path


class AddLanguages(DesignAction):
    template_name = "languages/add.html"
    title = _("Add languages")
    button = _("Add languages")
    parent = "languages:registry"
    done = ""

    def get_form(self, form_class: Any = None) -> forms.AddLanguagesForm:
        return forms.AddLanguagesForm(self.audit, **self.get_form_kwargs())

    def perform(self, form: forms.AddLanguagesForm) -> None:
        values = {name: form.cleaned_data[name] for name in ("support", "sets", "reason")}
        added = actions.add_languages(self.audit, form.names, values, actor=self.actor)
        messages.success(
            self.request, gettext("Languages added: %(count)s.") % {"count": len(added)}
        )
