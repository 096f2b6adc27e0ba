"""The sources of a study and its figures: an audit's own records, or files that were loaded."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from completion_eval.answers.observations import observed_report
from completion_eval.reports import remembered
from geo1000.cards.headline import ignored_languages
from geo1000.results import parts
from geo1000.results.recompute import recompute
from geo1000.results.studies import study_of
from panels.audits.models import DesignVersion, Snapshot, SnapshotPart
from panels.audits.study_source import Figures, StudySource
from panels.core.errors import messages_of
from panels.core.storage import stored_file
from panels.method.card import AnyCard, card_and_waves
from panels.method.figures.comparisons import WaveScores
from panels.method.figures.conduct import REPORTED_BY
from panels.method.figures.unweighted_languages import (
    UNWEIGHTED,
    unweighted_on_card,
    with_unweighted_named,
)
from panels.method.study import Study
from panels.method.study_format import read_study
from panels.tables import limits
from panels.tables.faults import BadInput
from panels.tables.source import Source


class OwnRecords(StudySource):
    """The figures are those of the snapshot, which follows the ledger from the freeze on."""

    has_own_records = True

    def study(self) -> Study:
        return study_of(self.audit)

    def settled_study(self, last_wave: int | None) -> tuple[Study, list[DesignVersion]]:
        recompute(self.audit)
        outermost = not connection.in_atomic_block
        # SQLite's transaction keeps writers out; PostgreSQL's must be told to keep its first view.
        with transaction.atomic():
            if outermost and connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            return study_of(self.audit, last_wave), list(self.audit.versions.all())

    def figures(self) -> Figures:
        kept = Snapshot.objects.of(self.audit, "card_json").first()
        return Figures(kept.card, kept.computed_at, kept.stale) if kept else Figures()

    def part(self, name: str, wave: int = 0, key: str = "") -> bytes | None:
        return SnapshotPart.objects.file(self.audit, name, wave, key)

    def wave_scores(self) -> dict[str, WaveScores]:
        kept = Snapshot.objects.of(self.audit, "waves").first()
        return kept.waves if kept else {}

    def answer_coverage(self) -> dict[str, Any] | None:
        kept = Snapshot.objects.of(self.audit, "answer_coverage_json").first()
        return json.loads(kept.answer_coverage_json) if kept else None

    def is_stale(self) -> bool:
        kept = Snapshot.objects.of(self.audit).first()
        return bool(kept and kept.stale)

    def why_outdated(self, published: Any) -> str:
        kept = Snapshot.objects.of(self.audit).first()
        if kept and kept.to_do.get("outdated") == published.version:
            return _("The records of its waves now give a different card.")
        return ""


class LoadedFiles(StudySource):
    """The figures were stored with the files, and neither can change."""

    has_own_records = False

    def study(self) -> Study:
        loaded = self.audit.loaded_study
        study = read_study(_files(loaded), admitted=True)
        # A published bundle gives its own figures, until a card made from it here needs correcting.
        correcting = not loaded.fingerprint or self.audit.cards.exists()
        if correcting and not self.audit.is_question_audit:
            study = with_unweighted_named(study)
        return as_reported(study, loaded.reported_by)

    def figures(self) -> Figures:
        return Figures(self._card_and_waves()[0], self.audit.loaded_study.loaded_at)

    def part(self, name: str, wave: int = 0, key: str = "") -> bytes | None:
        def compute() -> bytes | None:
            if name == parts.CELLS:
                return parts.cell_files(self.study(), [wave]).get((wave, key))
            return parts.card_parts(*self._card_and_waves())[name].get((wave, key))

        audit = self.audit
        study = [audit.slug, audit.loaded_study.digest, audit.cards.exists()]
        return remembered([name, wave, key, *study], compute)

    def wave_scores(self) -> dict[str, WaveScores]:
        return self._card_and_waves()[1]

    def answer_coverage(self) -> dict[str, Any] | None:
        return remembered(self.audit.loaded_study.digest, lambda: observed_report(self.study()))

    def why_outdated(self, published: Any) -> str:
        loaded = self.audit.loaded_studies.defer("card_json").latest("pk")
        if loaded.loaded_at > published.published_at and loaded.card_json != published.card_json:
            return _("A corrected study was uploaded after it was published.")
        if loaded.vetted or loaded.fingerprint or self.audit.is_question_audit:
            return ""
        if UNWEIGHTED in published.card["record"] or ignored_languages(published.card):
            return ""  # the card itself shows what today's rules would refuse
        return remembered([loaded.digest, get_language()], partial(_refusal, loaded))

    def reported_by(self) -> dict[str, Any]:
        return dict(self.audit.loaded_study.reported_by)

    def original_files(self) -> dict[str, str]:
        return {"loaded-study.zip": str(self.audit.loaded_study.file)}

    def _card_and_waves(self) -> tuple[AnyCard, dict[str, WaveScores]]:
        """As stored, unless they ignore a main language."""
        audit, loaded = self.audit, self.audit.loaded_study
        if audit.is_question_audit or not unweighted_on_card(loaded.card):
            return loaded.card, loaded.waves
        inputs = ["loaded figures", audit.slug, loaded.digest, audit.cards.exists()]
        return remembered(inputs, lambda: card_and_waves(self.study()))


def as_reported(study: Study, reported_by: dict[str, Any]) -> Study:
    """With its record marked as someone else's word, whatever the record says of itself."""
    if not study.record:
        return study
    return replace(study, record={**study.record, REPORTED_BY: reported_by})


def _files(loaded: Any) -> Source:
    return replace(stored_file(str(loaded.file)), allowance=limits.FILE_BYTES)


def _refusal(loaded: Any) -> str:
    """What today's rules say of files that were loaded under earlier ones."""
    try:
        read_study(replace(_files(loaded), name="study"))
    except BadInput as error:
        message = _("Its files may have been misread, so upload corrected ones. %(fault)s")
        return message % {"fault": messages_of(error)[0]}
    return ""
