from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.imports.views import ImportView
from panels.observations.forms import ImportForm
from panels.observations.imports.observations import ObservationImport
from panels.observations.imports.ratings import RatingImport

OPEN, CLOSED = _("%(wave)s (open)"), _("%(wave)s (closed)")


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

    def get_form(self, form_class: type[forms.BaseForm] | None = None) -> Any:
        form = super().get_form(form_class)
        if self.upload is None:
            form.fields["wave"] = self._wave_field()
            form.order_fields(["file", "wave"])
        return form

    def _wave_field(self) -> forms.Field:
        opened = list(self.audit.wave_set.filter(opened_at__isnull=False))
        choices = [
            (wave.number, OPEN % {"wave": wave} if wave.is_open else CLOSED % {"wave": wave})
            for wave in opened
        ]
        default = next((wave.number for wave in opened if wave.is_open), None)
        return forms.TypedChoiceField(
            label=_("Wave"),
            help_text=_("Rows that name no wave go into this one, for good."),
            choices=choices if default else [("", _("Choose one")), *choices],
            initial=default,
            coerce=int,
            empty_value=None,
            required=False,
        )


class RatingImportPage(ImportPage):
    kind = RatingImport
    title = _("Import ratings")
    explanation = _(
        "Each row is one judge’s rating of one stored observation, and needs the observation’s id,"
        " the judge and an outcome. Verdicts follow by the language’s judging plan."
    )
