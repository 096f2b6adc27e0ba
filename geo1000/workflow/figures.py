"""An audit's figures as they stand, and the study that they come from."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from django.http import FileResponse, Http404

from geo1000.cards.compute import Card
from geo1000.workflow.studies import study_of
from panels.audits.models import Audit, Snapshot
from panels.method.study_format import pack_study, write_study


@dataclass(frozen=True)
class Figures:
    card: Card | None = None
    computed_at: datetime | None = None
    stale: bool = False


def current_figures(audit: Audit) -> Figures:
    if audit.kind == Audit.Kind.LOADED:
        return Figures(audit.loaded_study.card, audit.loaded_study.loaded_at)
    snapshot = Snapshot.objects.filter(audit=audit).first()
    return Figures(snapshot.card, snapshot.computed_at, snapshot.stale) if snapshot else Figures()


def study_download(audit: Audit) -> FileResponse:
    """Without text or identities, since a viewer may take it."""
    if not audit.frozen and audit.kind != Audit.Kind.LOADED:
        raise Http404
    archive = TemporaryFile()  # noqa: SIM115  (the response closes it)
    with TemporaryDirectory() as folder:
        write_study(study_of(audit), Path(folder), public=True)
        pack_study(Path(folder), archive)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"{audit.slug}-study.zip")
