"""An audit's figures as they stand, and the study that they come from."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from django.http import FileResponse, Http404

from completion_eval.reports import remembered
from geo1000.results.studies import study_of
from panels.audits.models import Audit, Snapshot
from panels.core.models import User
from panels.judging.blinding import blind_languages, blinded_card, blinded_study
from panels.method.card import Card, card_of
from panels.method.figures.comparisons import WaveScores, wave_scores
from panels.method.figures.unweighted_languages import unweighted_on_card
from panels.method.study_format import pack_study, write_study
from panels.method.study_format.writing import in_order_of_ids
from panels.method.tally import Tally


@dataclass(frozen=True)
class Figures:
    card: Card | None = None
    computed_at: datetime | None = None
    stale: bool = False


def current_figures(audit: Audit) -> Figures:
    if audit.kind == Audit.Kind.LOADED:
        return Figures(loaded_figures(audit)[0], audit.loaded_study.loaded_at)
    snapshots = Snapshot.objects.only("card_json", "computed_at", "ledger_length")
    snapshot = snapshots.filter(audit=audit).first()
    return Figures(snapshot.card, snapshot.computed_at, snapshot.stale) if snapshot else Figures()


def loaded_figures(audit: Audit) -> tuple[Card, dict[str, WaveScores]]:
    """The card and each wave's scores as stored, unless they ignore a main language."""
    loaded = audit.loaded_study
    if not unweighted_on_card(loaded.card):
        return loaded.card, loaded.waves

    def compute() -> tuple[Card, dict[str, WaveScores]]:
        tally = Tally.of(study_of(audit))
        return card_of(tally), wave_scores(tally)

    return remembered(["loaded figures", audit.slug, loaded.digest, audit.cards.exists()], compute)


def figures_for(user: User, audit: Audit) -> Figures:
    figures = current_figures(audit)
    return replace(figures, card=blinded_card(user, audit, figures.card))


def study_download(audit: Audit, *, actor: User) -> FileResponse:
    """Without text or identities, since a viewer may take it."""
    if not audit.frozen and audit.kind != Audit.Kind.LOADED:
        raise Http404
    archive = TemporaryFile()  # noqa: SIM115  (the response closes it)
    with TemporaryDirectory() as folder:
        study = blinded_study(study_of(audit), blind_languages(actor, audit))
        write_study(in_order_of_ids(study), Path(folder), public=True)
        pack_study(Path(folder), archive)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"{audit.slug}-study.zip")
