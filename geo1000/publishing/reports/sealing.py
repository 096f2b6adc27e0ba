"""How a draft ends. It is sealed only if the records still give exactly its figures."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from geo1000.publishing.actions import judged_draft
from geo1000.publishing.bundle import layout
from geo1000.publishing.models import PrivateReport, ReportDecision
from geo1000.publishing.requests import require_reason
from geo1000.publishing.versions import statement
from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, User

Result = ReportDecision.Result


def reports_of(audit: Audit) -> QuerySet[PrivateReport]:
    reports = audit.private_reports.select_related("made_by", "decision__made_by")
    return reports.defer("card_json", "content_json")


def drafts_to_review(reviewer: User, audit: Audit) -> QuerySet[PrivateReport]:
    return audit.private_reports.filter(decision=None).exclude(made_by=reviewer)


@transaction.atomic
def start_sealing(report: PrivateReport, *, approving: bool, actor: User) -> Job:
    """A reviewer is `approving`. A lead may seal without one, and the report then says so."""
    _require_sealer(report, approving, actor)
    require_draft(report)
    arguments = {"report": report.pk, "approving": approving}
    return jobs.enqueue(seal_job, _("Sealing the report"), actor=actor, **arguments)


def seal_job(job: Job, report: int, approving: bool) -> dict[str, Any]:
    assert job.actor
    stored = PrivateReport.objects.get(pk=report)
    sealing = stored.sealing
    if not (sealing and (sealing.made_by, sealing.result) == (job.actor, _result(approving))):
        seal(stored, approving=approving, actor=job.actor)
    message = _("The report is sealed. Nobody outside the team sees it without a link.")
    return {"url": stored.get_absolute_url(), "report": report, "message": message}


def seal(report: PrivateReport, *, approving: bool, actor: User) -> ReportDecision:
    audit = report.audit
    _require_sealer(report, approving, actor)
    require_draft(report)
    with judged_draft(audit, report.last_wave) as draft:
        if draft.card_json != report.card_json:
            _end(report, Result.OUTDATED, actor=actor)
            raise Refused(_("The figures have changed since this draft. Prepare the report again."))
        draft.new_file(layout.REPORT).write_text(report.content_json, "utf-8")
        if logo := report.logo:
            ending = logo.media_type.removeprefix("image/")
            draft.new_file(layout.LOGO.format(ending)).write_bytes(logo.content)
        draft.pack()
        with transaction.atomic():
            policies.lock(audit)
            require_draft(report)
            said = statement(audit, report.last_wave, approved=approving)
            entry = draft.seal(layout.REPORTED, said, actor=actor)
            decision = ReportDecision(report=report, result=_result(approving), made_by=actor)
            decision.seal, decision.fingerprint = entry.details, entry.hash
            decision.made_at = entry.at
            with draft.zip.open("rb") as packed:
                decision.bundle.save(f"{entry.hash}.zip", File(packed))
    return decision


def reject(report: PrivateReport, reason: str, *, actor: User) -> None:
    _require_sealer(report, True, actor)
    note = require_reason(reason, _("Say why the report is rejected."))
    _end(report, Result.REJECTED, note, actor=actor)


def discard(report: PrivateReport, *, actor: User) -> None:
    require(actor, Permission.MANAGE, report.audit)
    _end(report, Result.DISCARDED, actor=actor)


def require_draft(report: PrivateReport) -> None:
    if decision := ReportDecision.objects.filter(report=report).first():
        raise Refused(_("This is no longer a draft: %(result)s.") % {"result": decision})


def require_sealed(report: PrivateReport) -> ReportDecision:
    if not report.sealing:
        raise Refused(_("Only a sealed report can be handed over."))
    return report.sealing


def _result(approving: bool) -> Result:
    return Result.APPROVED if approving else Result.UNREVIEWED


def _require_sealer(report: PrivateReport, approving: bool, actor: User) -> None:
    require(actor, Permission.REVIEW if approving else Permission.MANAGE, report.audit)
    if approving and actor == report.made_by:
        raise PermissionDenied(_("Another reviewer must decide on your own request."))


@transaction.atomic
def _end(report: PrivateReport, result: Result, note: str = "", *, actor: User) -> None:
    policies.lock(report.audit)
    require_draft(report)
    ReportDecision.objects.create(report=report, result=result, note=note, made_by=actor)
    report.audit.log(f"report.{result}", actor=actor, report=report.pk)
