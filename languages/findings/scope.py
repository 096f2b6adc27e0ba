"""The wave, entity, product and language to which a reader narrows a page or an endpoint."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl
from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.http import Http404
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from languages.findings.frames import Sight
from panels.audits.in_audit import InAudit
from panels.audits.models import Audit, Entity
from panels.core.forms import offer, optional_choice
from panels.core.names import language_name, named_choices
from panels.fieldwork.models import Observation
from panels.tables.spelling import as_name

PARTS = ("wave", "entity", "product", "language")
SCOPE_PARAMETERS = [
    OpenApiParameter("wave", int, description="By default, the latest that has answers."),
    OpenApiParameter("entity", int, description="An entity's id."),
    OpenApiParameter("product", str, description="A product's name."),
    OpenApiParameter("language", str, description="A language's tag."),
]


@dataclass(frozen=True)
class Scope:
    wave: int  # 0 before the first
    entity: Entity | None
    product: str
    language: str

    def narrowed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """By those of its parts for which the rows have a column."""
        chosen = vars(self) | {"entity": self.entity and self.entity.pk}
        return rows.filter(True, **{n: value for n, value in chosen.items() if value and n in rows})


class ScopeForm(forms.Form):
    wave = forms.ChoiceField(label=_("Wave"), required=False)
    entity = optional_choice(_("Entity"))
    product = optional_choice(_("Product"))
    language = optional_choice(_("Language"))

    def __init__(self, audit: Audit, waves: list[int], names: Sequence[str], query: Any) -> None:
        super().__init__(query)
        self.entities = {str(one.pk): one for one in audit.entities.all()}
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
        """The fields that leave anything to choose."""
        fields: dict[str, Any] = self.fields
        values = {name: dict(field.choices).keys() - {""} for name, field in fields.items()}
        return [self[name] for name in values if len(values[name]) > 1]


class Scoped(InAudit):
    scope_fields: Sequence[str] = PARTS

    @cached_property
    def sight(self) -> Sight:
        return Sight.of(self.audit, self.actor)

    @cached_property
    def scope_form(self) -> ScopeForm:
        query = self.request.GET.copy()
        if "wave" in self.scope_fields and not query.get("wave"):
            query["wave"] = self._last_answered_wave()
        return ScopeForm(self.audit, self.sight.waves, self.scope_fields, query)

    def _last_answered_wave(self) -> int | None:
        """One that has just opened has nothing to show."""
        products = self.audit.products.all()  # The index of waves starts with the product.
        answers = Observation.objects.filter(product__in=products, wave=OuterRef("number"))
        waves = self.audit.wave_set.filter(Exists(answers), number__in=self.sight.waves)
        return waves.order_by("number").values_list("number", flat=True).last()

    @cached_property
    def scope(self) -> Scope:
        """A choice that cannot be read must not pass for no choice."""
        form = self.scope_form
        if not form.is_valid():
            is_endpoint = isinstance(self.request, Request)
            raise ValidationError(form.errors.as_data()) if is_endpoint else Http404
        chosen: dict[str, Any] = dict.fromkeys(PARTS, "") | form.cleaned_data
        return Scope(
            int(chosen["wave"] or max(self.sight.waves, default=0)),
            form.entities.get(chosen["entity"]),
            chosen["product"],
            chosen["language"],
        )
