from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from geo1000.cards.numbers import count
from geo1000.cards.plots import Axis, Dot, Dots
from geo1000.results.mentions.reading import Figure, Mentions
from languages.findings.scope import Scoped
from panels.audits.web import AuditPage
from panels.core.names import alphabetical, language_name
from panels.core.web import page_of
from panels.judging.blinding import ShowsResults

ANSWERS = 20  # on a page


class ShowsMentions(Scoped, ShowsResults):
    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(self.sight, self.scope)

    @property
    def measure(self) -> str:
        return self.request.GET.get("measure") or "named"


class MentionsPage(ShowsMentions, AuditPage, TemplateView):
    template_name = "mentions/mentions.html"
    title = _("Mentions")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        mentions = self.mentions
        named, first = mentions.figures("named"), mentions.figures("first")
        if not any(one.read for one in named):
            return super().get_context_data()
        at = next((at for at, one in enumerate(named) if one.entity == self.scope.entity), 0)
        entity, measure = named[at].entity, "first" if self.measure == "first" else "named"
        products = mentions.figures(measure, "product", entity=entity)
        languages = mentions.figures(measure, "language", entity=entity)
        languages.sort(key=lambda one: alphabetical(language_name(one.language)))
        return super().get_context_data(
            named=named[at],
            first=first[at],
            measure=measure,
            entities=mentions.entities.values(),
            named_plot=_plot(_("Named"), named, lambda one: one.entity.name),
            first_plot=_plot(_("Named first"), first, lambda one: one.entity.name),
            product_plot=_plot(_("Product"), products, lambda one: one.product),
            language_plot=_plot(_("Language"), languages, lambda one: language_name(one.language)),
            parts=[*products, *languages],
            has_shares=any(one.share for one in [*products, *languages]),
        )


class MentionsFile(ShowsMentions, AuditPage):
    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        return self.mentions.download(extension)


class MatchesPage(ShowsMentions, AuditPage, TemplateView):
    template_name = "mentions/matches.html"
    title = _("The matches")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = page_of(self.request, self.mentions.keys(self.measure), ANSWERS)
        return super().get_context_data(page_obj=page, answers=self.mentions.answers(list(page)))


def _plot(title: Any, figures: Sequence[Figure], name: Callable[[Figure], str]) -> Dots:
    """In the design's order, since a sorted chart would rank what its intervals may not."""

    def dot(one: Figure) -> Dot:
        numbers = {"part": count(one.answers), "whole": count(one.read)}
        if one.share:
            counts = gettext("%(part)s of %(whole)s") % numbers
            return Dot(name(one), one.share, one.across_questions, aside=counts)
        why = gettext("%(part)s of %(whole)s: too few answers for a share") % numbers
        return Dot(name(one), None, why=why)

    dots = list(map(dot, figures))
    return Dots(title, dots, Axis(0), gettext("Percent"), gettext("Answers"))
