"""A report for someone with no account: by a link, or at its public address."""

from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from geo1000.publishing.models import ReportLink
from geo1000.publishing.reports.copies import Copy
from geo1000.publishing.reports.excerpts import for_the_public
from geo1000.publishing.reports.sharing import public_reports
from panels.core.by_link import View, behind

Part = Callable[[Copy], HttpResponseBase]


def linked(part: Part) -> View:
    @behind(ReportLink)
    @require_safe
    def view(request: HttpRequest, link: ReportLink) -> HttpResponseBase:
        query = urlencode({"key": request.GET["key"]})
        return part(Copy(link.report, link.report.excerpts.all(), link=link, query=query))

    return view


def public(part: Part) -> View:
    @login_not_required
    @require_safe
    def view(request: HttpRequest, fingerprint: str) -> HttpResponseBase:
        shown = get_object_or_404(public_reports(), report__decision__fingerprint=fingerprint)
        excerpts = for_the_public(shown.report, with_quotes=shown.with_quotes)
        return part(Copy(shown.report, excerpts, public=shown))

    return view
