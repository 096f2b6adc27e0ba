"""Preparing a report's draft, on the conditions that a card is published on."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from geo1000.publishing.actions import judged_draft, require_publishable, settled_up_to
from geo1000.publishing.bundle import report_format
from geo1000.publishing.full_bundle.actions import ERASURES
from geo1000.publishing.models import Logo, PrivateReport
from geo1000.publishing.reports.excerpts import Excerpts, quotable
from geo1000.publishing.reports.fix_list import fix_list
from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, Ledger, User
from panels.fieldwork.evidence import inspect
from panels.tables.limits import MB

LOGO_BYTES = 1 * MB


def last_logo(audit: Audit) -> Logo | None:
    """That of the latest report, which the next keeps unless the lead says otherwise."""
    latest = audit.private_reports.order_by("-pk").values("logo")[:1]
    return audit.logos.filter(pk__in=latest).first()


@transaction.atomic
def start_preparing(
    audit: Audit,
    *,
    last_wave: int | None = None,
    client: str = "",
    logo: "File[bytes] | None" = None,
    without_logo: bool = False,
    consent_covers: bool = False,
    actor: User,
) -> Job:
    last_wave = allowed_waves(audit, last_wave, actor)
    if logo and without_logo:
        raise ValidationError({"logo": _("Choose either a new logo or none.")})
    picture = _store_logo(audit, logo) if logo else None if without_logo else last_logo(audit)
    arguments = {
        "audit": audit.pk,
        "last_wave": last_wave,
        "client": " ".join(client.split()),
        "logo": picture and picture.pk,
        "consent_covers": consent_covers,
    }
    return jobs.enqueue(prepare_job, _("Preparing the report"), actor=actor, **arguments)


def prepare_job(job: Job, audit: int, logo: int | None, **choices: Any) -> dict[str, Any]:
    assert job.actor
    report = PrivateReport.objects.filter(job=job).first() or prepare(
        Audit.objects.get(pk=audit),
        logo=Logo.objects.get(pk=logo) if logo else None,
        actor=job.actor,
        job=job,
        **choices,
    )
    message = _("The draft is ready. Read it before it is sealed.")
    return {"url": report.get_absolute_url(), "report": report.pk, "message": message}


def prepare(
    audit: Audit,
    *,
    last_wave: int | None = None,
    client: str = "",
    logo: Logo | None = None,
    consent_covers: bool = False,
    actor: User,
    job: Job | None = None,
) -> PrivateReport:
    last_wave = allowed_waves(audit, last_wave, actor)
    ledger, excerpts = Ledger.objects.get(pk=audit.ledger_id), Excerpts()
    with judged_draft(audit, last_wave) as draft:
        answers = quotable(audit, consent_covers=consent_covers)
        content: report_format.Content = {
            "format": report_format.FORMAT,
            "client": client,
            "prepared_on": timezone.localdate().isoformat(),
            "logo": logo.digest if logo else None,
            "waves": report_format.wave_scores(draft.study),
            "fix_list": fix_list(audit, last_wave, answers, excerpts) if last_wave else None,
        }
    with transaction.atomic():
        allowed_waves(policies.lock(audit), last_wave, actor)  # An erasure takes this lock too.
        if ledger.entries.filter(sequence__gt=ledger.length, kind__in=ERASURES).exists():
            raise Refused(_("Something was erased meanwhile. Prepare the report again."))
        report = audit.private_reports.create(
            last_wave=last_wave,
            client=client,
            logo=logo,
            card_json=draft.card_json,
            content_json=json.dumps(content),
            job=job,
            made_by=actor,
        )
        excerpts.store(report)
        audit.log("report.prepared", actor=actor, report=report.pk, consent_covers=consent_covers)
    return report


def allowed_waves(audit: Audit, last_wave: int | None, actor: User) -> int | None:
    require(actor, Permission.MANAGE, audit)
    require_publishable(audit)
    return settled_up_to(audit, last_wave)


def _store_logo(audit: Audit, file: "File[bytes]") -> Logo:
    if file.size > LOGO_BYTES:
        message = _("“%(name)s” is larger than %(limit)s MB. Choose a smaller file.")
        raise ValidationError({"logo": message % {"name": file.name, "limit": LOGO_BYTES // MB}})
    try:
        picture = inspect(file)
    except ValidationError as error:
        raise ValidationError({"logo": error.messages}) from None
    file.seek(0)
    return audit.logos.create(content=file.read(), media_type=picture.media_type)
