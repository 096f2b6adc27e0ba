"""Building and keeping a full bundle. It holds text, so an erasure deletes it."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import FileResponse, Http404
from django.urls import reverse
from django.utils.translation import gettext as _

from geo1000.publishing.bundle import layout
from geo1000.publishing.bundle.writing import Draft
from geo1000.publishing.full_bundle.evidence_files import add_evidence
from geo1000.publishing.versions import statement
from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, Ledger, User
from panels.judging.blinding import has_unopened_labels, sees_verdicts, unsettled_languages

FOLDER = "full-bundles/"
ERASURES = ("participant.erased", "answer.erased", "reply.erased")


@transaction.atomic
def start_export(audit: Audit, *, actor: User) -> Job:
    _require_sight(audit, actor)
    if audit.has_own_records:
        policies.require_frozen(audit)
    return jobs.enqueue(export_job, _("Building the full bundle"), actor=actor, audit=audit.pk)


def export_job(job: Job, audit: int) -> dict[str, Any]:
    assert job.actor
    stored = Audit.objects.get(pk=audit)
    export(stored, actor=job.actor)
    return {
        "url": reverse("publishing:full-bundle", args=[stored.slug]),
        "message": _("The full bundle is ready."),
    }


def export(audit: Audit, *, actor: User) -> Path:
    """Replaces this person's earlier bundle."""
    _require_sight(audit, actor)
    ledger = Ledger.objects.get(pk=audit.ledger_id)
    target = _file(audit, actor)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Beside the result, so that an erasure also removes whatever a crash leaves behind.
    with TemporaryDirectory(dir=target.parent, ignore_cleanup_errors=True) as folder:
        try:
            packed = _build(audit, actor, Path(folder))
        except Exception:
            _require_no_erasure(since=ledger)
            raise
        with transaction.atomic():
            # An erasure holds this lock while it deletes, so it comes wholly before or after.
            Ledger.objects.select_for_update(no_key=True).get(pk=audit.ledger_id)
            _require_no_erasure(since=ledger)
            return packed.replace(target)


def built_at(audit: Audit, user: User) -> datetime | None:
    try:
        return datetime.fromtimestamp(_file(audit, user).stat().st_mtime, UTC)
    except FileNotFoundError:
        return None


def download(audit: Audit, *, actor: User) -> FileResponse:
    _require_sight(audit, actor)
    try:
        content = _file(audit, actor).open("rb")
    except FileNotFoundError:
        raise Http404 from None
    return FileResponse(content, as_attachment=True, filename=f"{audit.slug}-full.zip")


def discard_full_bundles(audit: Audit) -> None:
    """Part of an erasure, after its entry in the ledger."""
    if _folder(audit).exists():
        shutil.rmtree(_folder(audit))


def _build(audit: Audit, actor: User, folder: Path) -> Path:
    with Draft(audit, None, folder, public=False) as draft:
        add_evidence(draft, actor)
        draft.pack()
        _require_sight(audit, actor)
        with transaction.atomic():
            policies.lock(audit)
            draft.seal(layout.EXPORTED, statement(audit, None), actor=actor)
    return draft.zip


def _require_sight(audit: Audit, actor: User) -> None:
    """The bundle is whole or not at all, so whoever is blind to any of it gets none."""
    require(actor, Permission.READ_HISTORY, audit)
    require(actor, Permission.READ_FIELDWORK, audit)
    if (
        not sees_verdicts(actor, audit)
        or unsettled_languages(actor, audit)
        or has_unopened_labels(actor, audit)
    ):
        raise PermissionDenied(
            _("The full bundle holds answers or verdicts that you may not see yet.")
        )


def _require_no_erasure(since: Ledger) -> None:
    if since.entries.filter(sequence__gt=since.length, kind__in=ERASURES).exists():
        raise Refused(_("A participant or an answer was erased meanwhile. Build the bundle again."))


def _folder(audit: Audit) -> Path:
    return Path(settings.MEDIA_ROOT, FOLDER, str(audit.pk))


def _file(audit: Audit, user: User) -> Path:
    return _folder(audit) / f"{user.pk}.zip"
