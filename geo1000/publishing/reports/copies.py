"""A report as one reader gets it: a page, a file that needs nothing else, or a bundle."""

import json
import shutil
from base64 import b64encode
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe

from geo1000 import paths
from geo1000.publishing.bundle import layout
from geo1000.publishing.bundle.report_format import Words
from geo1000.publishing.models import PrivateReport, PublicReport, ReportExcerpt, ReportLink
from geo1000.publishing.reports.showing import ShownList, charts
from geo1000.publishing.versions import statement
from panels.method.digests import digest

STYLESHEETS = ("card.css", "findings.css", "report.css")
POLICY = (
    "default-src 'none'; style-src 'sha256-{}'; img-src data:; base-uri 'none'; form-action 'none'"
)


@dataclass(frozen=True)
class Copy:
    """`excerpts` are those that this reader may have. `query` holds the key of their `link`."""

    report: PrivateReport
    excerpts: QuerySet[ReportExcerpt]
    link: ReportLink | None = None
    public: PublicReport | None = None
    query: str = ""

    @cached_property
    def words(self) -> dict[str, Words]:
        return {digest(one.words, one.salt): one.words for one in self.excerpts}

    @cached_property
    def context(self) -> dict[str, Any]:
        """For `reports/report.html`."""
        report, sealing, content = self.report, self.report.sealing, self.report.content
        kept = {digest(one.words, one.salt) for one in report.excerpts.all()}
        fixes = content["fix_list"]
        return {
            "report": report,
            "audit": report.audit,
            "card": report.card,
            "sealing": sealing,
            # A draft is neither approved nor unapproved yet.
            "statement": sealing.seal if sealing else statement(report.audit, None, approved=True),
            **charts(report.card, content),
            "fix_list": fixes and ShownList(fixes, self.words, kept),
            "public": self.public,
            "file_name": self._name if sealing else "",
        }

    def page(self) -> HttpResponse:
        return self._html(online=True, link=self.link, query=self.query)

    def file(self) -> HttpResponse:
        disposition = content_disposition_header(True, f"{self._name}.html")
        response = self._html()
        response["Content-Disposition"] = str(disposition)
        return response

    def bundle(self) -> FileResponse:
        """The excerpts travel beside the sealed files, so that an erasure need change none."""
        name = f"{self._name}.zip"
        copy = TemporaryFile()  # noqa: SIM115 (the response closes it)
        with self.report.decision.bundle.open() as stored:
            shutil.copyfileobj(stored, copy)
        if excerpts := list(self.excerpts.order_by("pk").values("words", "salt")):
            with ZipFile(copy, "a", ZIP_DEFLATED) as archive:
                archive.writestr(layout.EXCERPTS, json.dumps(excerpts, ensure_ascii=False))
        copy.seek(0)
        return FileResponse(copy, as_attachment=True, filename=name)

    @property
    def _name(self) -> str:
        if not (sealing := self.report.sealing):
            raise Http404
        return f"{self.report.audit.slug}-report-{sealing.fingerprint[:8]}"

    def _html(self, **more: Any) -> HttpResponse:
        """Without the request, so that nothing of a visitor's session can show."""
        stylesheet, policy = _style()
        context = self.context | {"stylesheet": stylesheet, "policy": policy} | more
        headers = {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}
        return HttpResponse(render_to_string("reports/file.html", context), headers=headers)


@cache
def _style() -> tuple[str, str]:
    """With a policy that lets a browser apply it, and load or run nothing."""
    text = "".join((paths.STATIC / name).read_text("utf-8") for name in STYLESHEETS)
    checksum = b64encode(sha256(text.encode()).digest()).decode()
    return mark_safe(text), POLICY.format(checksum)  # noqa: S308
