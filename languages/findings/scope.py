"""The wave, entity, product and language to which a reader narrows a page or an endpoint."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from languages.findings.frames import Sight
from panels.audits.models import Audit, Entity
from panels.audits.web import InAudit
from panels.core.forms import offer, optional_choice
from panels.core.names import language_name, named_choices
from panels.tables.spelling import as_name

SCOPE_PARAMETERS = [
    OpenApiParameter("wave", int, description="By default, the latest that has opened."),
    OpenApiParameter("entity", int, description="An entity's id."),
    OpenApiParameter("product", str, description="A product's name."),
    OpenApiParameter("language", str, description="A language's tag."),
]


class Scope(NamedTuple):
    wave: int  # 0 before the first
    entity: Entity | None
    product: str
    language: str

    def narrowed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """By those of its parts for which the rows have a column."""
        chosen = self._asdict() | {"entity": self.entity and self.entity.pk}
        return rows.filter(True, **{n: value for n, value in chosen.items() if value and n in rows})


class ScopeForm(forms.Form):
    wave = forms.TypedChoiceField(label=_("Wave"), coerce=int, required=False)
    entity = optional_choice(_("Entity"))
    product = optional_choice(_("Product"))
    language = optional_choice(_("Language"))

    def __init__(self, audit: Audit, waves: list[int], names: Sequence[str], query: Any) -> None:
        super().__init__(query)
        self.waves, self.entities = waves, {str(one.pk): one for one in audit.entities.all()}
        offer(
            self,
            wave=[(wave, wave) for wave in reversed(waves)],
            entity=self.entities.items(),
            product=[(as_name(one.name), one.name) for one in audit.products.all()],
            language=named_choices(audit.language_set.values_list("tag", flat=True), language_name),
        )
        self.fields = {name: self.fields[name] for name in names}

    @property
    def choosable(self) -> list[forms.BoundField]:
        fields: Any = self.fields
        return [
            one for one in self if sum(bool(value) for value, _ in fields[one.name].choices) > 1
        ]

    def scope(self) -> Scope:
        chosen = self.cleaned_data.get
        wave, entity = chosen("wave") or max(self.waves, default=0), chosen("entity", "")
        return Scope(wave, self.entities.get(entity), chosen("product", ""), chosen("language", ""))


class Scoped(InAudit):
    scope_fields: Sequence[str] = Scope._fields

    @cached_property
    def sight(self) -> Sight:
        return Sight.of(self.audit, self.actor)

    @cached_property
    def scope_form(self) -> ScopeForm:
        return ScopeForm(self.audit, self.sight.waves, self.scope_fields, self.request.GET)

    @cached_property
    def scope(self) -> Scope:
        """A choice that cannot be read must not pass for no choice."""
        if self.scope_form.is_valid():
            return self.scope_form.scope()
        if isinstance(self.request, Request):
            raise ValidationError(self.scope_form.errors.as_data())
        raise Http404
