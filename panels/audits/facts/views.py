from typing import Any

from django.utils.translation import gettext_lazy as _

from panels.audits.design.bases.imports import DesignImportView, PasteForm
from panels.audits.design.bases.pages import Part, RecordList
from panels.audits.facts.forms import FactForm
from panels.audits.facts.search import has_words
from panels.audits.facts.tables import FactImport
from panels.audits.models import ReferenceFact
from panels.core.web import page_of

FACTS = Part(model=ReferenceFact, form=FactForm, route="audits:facts")
ON_A_PAGE = 100


class FactList(RecordList):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.following = "lifecycle:freeze" if self.audit.is_question_audit else "audits:waves"
        search = self.request.GET.get("q", "").strip()
        facts = ReferenceFact.objects.filter(audit=self.audit)
        texts = facts.values_list("pk", "questions", "statement", "source", "entity__name")
        keys = (
            [
                key
                for key, questions, *said in texts
                if has_words(search, *questions, *filter(None, said))
            ]
            if search
            else facts.values_list("pk", flat=True)
        )
        page = page_of(self.request, keys, ON_A_PAGE)
        shown = facts.filter(pk__in=list(page)).with_periods()
        return super().get_context_data(
            facts=shown.select_related("superseded_by", "entity"),
            page_obj=page,
            search=search,
            **kwargs,
        )


class ImportFacts(DesignImportView):
    kind = FactImport
    form_class = PasteForm
    title = _("Paste or import facts")
    explanation = _(
        "A table whose first row names its columns: fact and source, and if you need them, entity,"
        " questions, valid_from and valid_until. You can copy it straight from a spreadsheet."
    )
