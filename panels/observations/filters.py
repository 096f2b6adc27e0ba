"""Narrowing the list of observations, alike for the page, the endpoint and the export."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_filters import CharFilter, ChoiceFilter, Filter, FilterSet

from panels.core.codes import choices
from panels.core.forms import ALL
from panels.fieldwork.models import Observation
from panels.fieldwork.search import containing, with_reuse_flags
from panels.fieldwork.validity import unchecked
from panels.judging.blinding import Visibility
from panels.method import names
from panels.method.study_format.observations import MOST_WAVES
from panels.method.vocabulary import Invalidity, Outcome, Panel
from panels.tables.faults import Unreadable, translated

Observations = QuerySet[Observation]

# In keys. Stretches start short, since a page is often full soon and answers can be long.
FIRST_STRETCH, LONGEST_STRETCH = 8_000, 64_000
NOT_JUDGED = "NOT_JUDGED"
VALIDITIES = [
    ("valid", _("Valid")),
    ("unchecked", _("Not checked yet")),
    ("invalid", _("Invalid, for any reason")),
    *choices(Invalidity),
]
FLAGS = [("reused_text", _("Reused text")), ("reused_screenshot", _("Reused screenshot"))]


class NameField(forms.CharField):
    """A country or a language, by any of its codes and names."""

    def __init__(self, read: Callable[[str], str], **kwargs: Any) -> None:
        super().__init__(max_length=100, **kwargs)
        self.read = read

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        try:
            return self.read(text) if text else ""
        except Unreadable as error:
            raise ValidationError(translated(error.remedy, gettext)) from None


class NameFilter(CharFilter):  # type: ignore[misc]
    field_class = NameField


class WholeNumberFilter(Filter):  # type: ignore[misc]
    field_class = forms.IntegerField


class ObservationFilter(FilterSet):  # type: ignore[misc]
    visibility: Visibility

    search = CharFilter(label=_("Words in the answer"), method="_search", max_length=200)
    id = CharFilter("code", label=_("Id"))
    product = CharFilter("product__name", label=_("Product"))
    entity = CharFilter("entity__name", label=_("Entity"))
    question = CharFilter("prompt__name", label=_("Question"))
    participant = CharFilter("participant__pseudonym", label=_("Participant"))
    wave = WholeNumberFilter(label=_("Wave"), min_value=1, max_value=MOST_WAVES)
    panel = ChoiceFilter(label=_("Panel"), choices=choices(Panel), empty_label=ALL)
    country = NameFilter(label=_("Country"), read=names.country_code)
    language = NameFilter(label=_("Language"), read=names.language_tag)
    outcome = ChoiceFilter(
        label=_("Outcome"),
        choices=[*choices(Outcome), (NOT_JUDGED, _("Not judged yet"))],
        method="_outcome",
        empty_label=ALL,
    )
    validity = ChoiceFilter(
        label=_("Validity"), choices=VALIDITIES, method="_validity", empty_label=ALL
    )
    origin = ChoiceFilter(label=_("Origin"), choices=Observation.Origin.choices, empty_label=ALL)
    flag = ChoiceFilter(label=_("Flag"), choices=FLAGS, method="_flag", empty_label=ALL)
    tag = CharFilter("tags__name", label=_("Tag"))

    @classmethod
    def within(cls, visibility: Visibility, query: Mapping[str, Any]) -> "ObservationFilter":
        found = cls(query, visibility.observations)
        found.visibility = visibility
        if not visibility.sees_verdicts:
            if query.get("outcome"):
                raise PermissionDenied(gettext("Auditors see no verdicts while a wave is open."))
            del found.filters["outcome"]
        return found

    def require_valid(self) -> "ObservationFilter":
        """A filter that cannot be read must not pass for no filter."""
        if not self.is_valid():
            raise ValidationError(self.errors.as_data())
        return self

    def stretches(
        self, after: int | None = None, *, ascending: bool = True
    ) -> Iterator[tuple[QuerySet[Observation, int], int]]:
        """The keys that match, by stretches of the audit, each with the key at which it ends.

        However few match, no statement runs for long. On SQLite it would hold up captures.
        """
        order, beyond, sign = ("pk", "pk__gt", 1) if ascending else ("-pk", "pk__lt", -1)
        every = self.visibility.audit.observations.order_by(order).values_list("pk", flat=True)
        matches = self.require_valid().qs.order_by(order).values_list("pk", flat=True)
        chosen, width = self.form.cleaned_data, FIRST_STRETCH
        if chosen["id"] or chosen["participant"]:  # An index leads straight to these.
            yield matches if after is None else matches.filter(**{beyond: after}), 0
            return
        while start := (every if after is None else every.filter(**{beyond: after})).first():
            after = start + sign * (width - 1)
            low, high = sorted([start, after])
            # Without its own bounds, the table of texts would be read whole.
            texts = {"text__pk__gte": low, "text__pk__lte": high} if chosen["search"] else {}
            yield matches.filter(pk__range=(low, high), **texts), after
            width = min(2 * width, LONGEST_STRETCH)

    def _search(self, found: Observations, name: str, words: str) -> Observations:
        return containing(found, words)

    def _outcome(self, found: Observations, name: str, outcome: str) -> Observations:
        if outcome == NOT_JUDGED:
            return found.filter(awaits_judges=True)
        return found.filter(outcome=outcome)

    def _validity(self, found: Observations, name: str, validity: str) -> Observations:
        if validity == "unchecked":
            return unchecked(found)
        if validity == "invalid":
            return found.exclude(invalid="")
        return found.filter(invalid="" if validity == "valid" else validity)

    def _flag(self, found: Observations, name: str, flag: str) -> Observations:
        return with_reuse_flags(found).filter(**{flag: True})
