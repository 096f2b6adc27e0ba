from copy import copy
from typing import Any

from django.utils.translation import gettext_lazy as _

from panels.audits.criteria.forms import CriteriaForm
from panels.audits.criteria.news import news_criteria
from panels.audits.design import drafts
from panels.audits.design.bases.pages import DesignAction


class CriteriaPage(DesignAction):
    template_name = "audits/criteria.html"
    title = _("Criteria")
    explanation = _(
        "Judges can rate each answer on criteria of your own, beside its outcome. Each criterion"
        " gets a score on the card. The outcome stays the headline."
    )
    parent = "audits:guide"

    def get_form(self, form_class: Any = None) -> CriteriaForm:
        return CriteriaForm(self.audit, spare=self.editable, **self.get_form_kwargs())

    def perform(self, form: CriteriaForm) -> str:
        audit = copy(self.audit)
        audit.criteria, audit.revision = list(form.criteria()), form.cleaned_data["revision"]
        if "news" in self.request.POST:
            keys = {one["key"] for one in audit.criteria}
            audit.criteria += [one for one in news_criteria() if one["key"] not in keys]
        drafts.save_audit(audit, actor=self.actor)
        return self.request.path
