from functools import cached_property
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.audits.choices import language_choices
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.forms import optional_choice
from panels.core.imports.views import ImportView
from panels.observations.forms import AnswerImportForm, ImportForm
from panels.observations.imports.answers import import_for
from panels.observations.imports.labels import LabelImport
from panels.observations.imports.observations import ObservationImport
from panels.observations.imports.ratings import RatingImport
from panels.observations.words import WORDS

OPEN, CLOSED = _("%(wave)s (open)"), _("%(wave)s (closed)")


class ImportPage(AuditPage, ImportView):
    permission = Permission.MANAGE

    def get_form_class(self) -> type[ImportForm]:
        return AnswerImportForm if self.audit.is_question_audit else ImportForm

    @property
    def back(self) -> str:
        return reverse("observations:list", args=[self.audit.slug])


class ObservationImportPage(ImportPage):
    @cached_property
    def kind(self) -> type[ObservationImport]:  # type: ignore[override]
        return import_for(self.audit)

    @property
    def title(self) -> StrOrPromise:  # type: ignore[override]
        return WORDS[self.audit.study_kind]["import"]

    @property
    def explanation(self) -> StrOrPromise:  # type: ignore[override]
        return WORDS[self.audit.study_kind]["import_explained"]

    def option_fields(self) -> dict[str, forms.Field]:
        if not self.audit.is_question_audit:
            return {}
        keep = forms.BooleanField(
            label=_("Keep other wordings"),
            help_text=_("They are stored as they were asked, and the ledger counts them."),
            required=False,
        )
        products, none = self.audit.products.values_list("name", "name"), _("None")
        return {
            "default_product": optional_choice(_("Product of rows that name none"), products, none),
            "default_language": optional_choice(
                _("Language of rows that name none"), language_choices(self.audit), none
            ),
            "other_wordings": keep,
        }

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

    @property
    def explanation(self) -> StrOrPromise:  # type: ignore[override]
        return WORDS[self.audit.study_kind]["ratings_explained"]


class LabelImportPage(AuditPage, ImportView):
    permission = Permission.MANAGE
    kind = LabelImport
    title = _("Import labels")
    explanation = _(
        "Each row gives an answer’s id and the outcome that a model gave it. The kind of error, the"
        " contradicted fact, a quote and its English gloss are optional."
    )

    @property
    def back(self) -> str:
        return reverse("labels:latest", args=[self.audit.slug])
