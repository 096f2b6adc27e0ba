from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from geo1000.workflow.observations.forms import ImportForm
from geo1000.workflow.observations.imports.observations import ObservationImport
from geo1000.workflow.observations.imports.ratings import RatingImport
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.imports.views import ImportView


class ImportPage(AuditPage, ImportView):
    permission = Permission.MANAGE
    form_class = ImportForm

    @property
    def back(self) -> str:
        return reverse("observations:list", args=[self.audit.slug])


class ObservationImportPage(ImportPage):
    kind = ObservationImport
    title = _("Import observations")
    explanation = _(
        "Each row needs an id, a country and a language. Rows without an outcome go to the judges."
        " You can match the file’s own columns and values in the preview."
    )


class RatingImportPage(ImportPage):
    kind = RatingImport
    title = _("Import ratings")
    explanation = _(
        "Each row is one judge’s rating of one stored observation, and needs the observation’s id,"
        " the judge and an outcome. Verdicts follow by the language’s judging plan."
    )
