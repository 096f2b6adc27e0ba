from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from languages.findings.scope import Scoped
from languages.sources.reading import Sources
from panels.audits.web import AuditPage
from panels.core.web import page_of
from panels.judging.blinding import ShowsResults

SOURCES, ANSWERS = 20, 20  # on a page
LONGEST_NUMBER = 15


class ShowsSources(Scoped, ShowsResults):
    @cached_property
    def sources(self) -> Sources:
        return Sources(self.sight, self.scope)

    @property
    def by(self) -> str:
        return "domain" if self.request.GET.get("by") == "domain" else "page"

    @property
    def only(self) -> dict[str, int]:
        if not (number := self.request.GET.get("domain")):
            return {}
        if not number.isdecimal() or len(number) > LONGEST_NUMBER:
            raise Http404
        return {"domain": int(number)}

    @property
    def page(self) -> int:
        if len(str(self.kwargs["page"])) > LONGEST_NUMBER:
            raise Http404
        return int(self.kwargs["page"])


class SourcesPage(ShowsSources, AuditPage, TemplateView):
    template_name = "findings/sources.html"
    title = _("Sources")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        counted = self.sources.counted(self.by, **self.only)
        page = page_of(self.request, range(counted.height), SOURCES)
        rows = self.sources.named(counted[list(page)])
        return super().get_context_data(sources=self.sources, page_obj=page, rows=rows, **kwargs)


class SourcesFile(ShowsSources, AuditPage):
    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        return self.sources.download(extension, self.by, **self.only)


class SourcePage(ShowsSources, AuditPage, TemplateView):
    template_name = "findings/source.html"
    title = _("A cited page")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        source, tally = self.sources.page(self.page)
        page = page_of(self.request, self.sources.codes(self.page), ANSWERS)
        return super().get_context_data(
            source=source,
            tally=tally,
            everything=self.sources.everything,
            page_obj=page,
            examples=self.sources.examples(list(page)),
        )
