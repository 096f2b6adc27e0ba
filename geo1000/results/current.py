"""What a reader gets of an audit's figures and its study, from pages and endpoints alike."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from django.http import FileResponse, Http404
from django.http.response import HttpResponseBase

from completion_eval import exports
from completion_eval.answers.observations import observed_report
from panels.audits.models import Audit
from panels.audits.study_source import Figures
from panels.core.database.bulk import select_frame
from panels.core.models import User
from panels.judging.blinding import blind_languages, blinded_card, blinded_study
from panels.method.study_format import pack_study, write_study
from panels.method.study_format.writing import in_order_of_ids

TEXT_FIELDS = {"id": "code", "prompt": "text__prompt", "answer": "text__answer"}


def figures_for(user: User, audit: Audit) -> Figures:
    figures = audit.study_source.figures()
    return replace(figures, card=blinded_card(user, audit, figures.card))


def study_download(audit: Audit, *, actor: User) -> FileResponse:
    """Without text or identities, since a viewer may take it."""
    if audit.is_draft:
        raise Http404
    archive = TemporaryFile()  # noqa: SIM115  (the response closes it)
    with TemporaryDirectory() as folder:
        study = blinded_study(audit.study_source.study(), blind_languages(actor, audit))
        write_study(in_order_of_ids(study), Path(folder), public=True)
        pack_study(Path(folder), archive)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"{audit.slug}-study.zip")


def write_study_with_text(audit: Audit, folder: Path) -> None:
    """For the operator of a site, who may read everything. It is not to be published."""
    study = audit.study_source.study()
    texts = select_frame(audit.observations.all(), TEXT_FIELDS)
    observations = study.observations.join(texts, on="id", how="left")
    write_study(in_order_of_ids(replace(study, observations=observations)), folder)


def coverage_download(audit: Audit, extension: str) -> HttpResponseBase:
    """A file cannot catch up as the page does, so it never holds figures that are out of date."""
    source = audit.study_source
    report = observed_report(source.study()) if source.is_stale() else source.answer_coverage()
    return exports.download(f"{audit.slug}-answers", extension, report)
