from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.views.generic import TemplateView
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from panels.audits.choices import country_choices, language_choices
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.forms import ALL
from panels.fieldwork.validity import unchecked
from panels.observations import exports
from panels.observations.filters import ObservationFilter
from panels.observations.listing import NewestFirst
from panels.observations.web import Blinded, in_words
from panels.tables.writing import MEDIA_TYPES

FILTERS_OF_PEOPLE = ("panel", "country")
FILTERS_OF_QUESTIONS = ("product", "entity", "question")


class ListPage(Blinded, AuditPage, TemplateView):
    template_name = "observations/list.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        filters = ObservationFilter.within(self.visibility, self.request.GET)
        self._offer_names(filters.form)
        context = super().get_context_data(
            form=filters.form,
            filters=[field for field in filters.form if self._shows(field)],
            extensions=MEDIA_TYPES,
            has_unchecked=unchecked(self.visibility.observations).exists(),
            **kwargs,
        )
        if filters.is_valid():
            pages = NewestFirst()
            try:
                rows = pages.rows(filters, Request(self.request))
            except NotFound:
                raise Http404 from None
            context |= {"rows": list(map(in_words, rows)), "pages": pages}
        return context

    def _shows(self, field: forms.BoundField) -> bool:
        """A filter of the other kind of audit still applies if the address has it."""
        foreign = FILTERS_OF_PEOPLE if self.audit.is_question_audit else FILTERS_OF_QUESTIONS
        return field.name != "search" and (field.name not in foreign or bool(field.value()))

    def _offer_names(self, form: forms.Form) -> None:
        offered: dict[str, list[tuple[Any, Any]]] = {
            "wave": list(self.audit.wave_set.values_list("number", "number")),
            "language": language_choices(self.audit),
        }
        if self.audit.is_question_audit:
            form.fields["participant"].label = self.words["participant"]
            offered["product"] = list(self.audit.products.values_list("name", "name"))
            offered["entity"] = list(self.audit.entities.values_list("name", "name"))
            offered["question"] = list(self.audit.prompt_set.values_list("name", "name"))
        else:
            offered["country"] = country_choices(self.audit)
        for name, options in offered.items():
            form.fields[name].widget = forms.Select(choices=[("", ALL), *options])


class ObservationExport(Blinded, AuditPage):
    export = staticmethod(exports.export_observations)

    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        filters = ObservationFilter.within(self.visibility, request.GET)
        if not filters.is_valid():
            raise BadRequest
        return self.export(filters, extension)


class RatingExport(ObservationExport):
    permission = Permission.READ_HISTORY
    export = staticmethod(exports.export_ratings)
