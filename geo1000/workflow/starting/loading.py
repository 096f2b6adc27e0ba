"""Storing a finished study as a read-only audit."""

import json
from dataclasses import asdict, replace
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
from django.db import IntegrityError, transaction

from geo1000.cards.bundle.bag import is_bag
from geo1000.cards.bundle.verifying import verify
from geo1000.cards.figures.compute import card_of
from geo1000.cards.figures.conduct import REPORTED_BY
from geo1000.cards.models import LoadedStudy
from geo1000.workflow.comparisons.scores import wave_scores
from panels.audits.creation import create_audit
from panels.audits.models import Audit
from panels.core.models import User
from panels.core.storage import flush
from panels.method.faults import BadInput, Fault
from panels.method.source import Source
from panels.method.study import Study
from panels.method.study_format import pack_study, read_study, study_files
from panels.method.tally import Tally
from panels.method.vocabulary import N_

LONGEST_SITE = 200
BY_AUTHOR = {"source": "author"}


def load_study(
    files: Path | Source, *, actor: User | None, encoding: str | None = None
) -> LoadedStudy:
    """Loading the same files again gives the same audit. The command line has no actor."""
    reported_by = reporter_of(files)
    fingerprint = reported_by.get("fingerprint", "")
    with TemporaryDirectory() as folder:
        packed = Path(folder, "study.zip")
        with packed.open("w+b") as archive:
            pack_study(files, archive, encoding)
            archive.seek(0)
            digest = file_digest(archive, "sha256").hexdigest()
        earlier = LoadedStudy.objects.filter(
            digest=digest, fingerprint=fingerprint, loaded_by=actor
        )
        if loaded := earlier.first():
            return loaded
        name = str(files) if isinstance(files, Path) else files.name
        # The card comes from the bytes that are kept, even if the files change meanwhile.
        # They may unpack as far as those that were given, however well they pack here.
        allowance = max(file.most_unpacked for file in study_files(files).values())
        source = replace(Source.at(packed), name=name, allowance=allowance)
        new = LoadedStudy(
            digest=digest, fingerprint=fingerprint, reported_by=reported_by, loaded_by=actor
        )
        try:
            return _store(source, new, bundled=is_bag(files))
        except IntegrityError:
            # Another process may have loaded it first.
            if loaded := earlier.first():
                return loaded
            raise


def reporter_of(files: Path | Source) -> dict[str, Any]:
    """Whose word the study's record is. A bundle must be self-consistent to name its site."""
    if not is_bag(files):
        return BY_AUTHOR
    report = verify(files)
    if report.faults:
        name = str(files) if isinstance(files, Path) else files.name
        remedy = N_("This bundle fails verification. Download it again from its card.")
        raise BadInput([Fault(name, remedy), *report.faults])
    assert report.seal
    if not report.seal["version"]:
        return BY_AUTHOR  # a team's export, which no site has made public
    site = "".join(filter(str.isprintable, report.seal["site"][:LONGEST_SITE]))
    return {
        "source": "bundle",
        "site": site,
        "fingerprint": report.fingerprint,
        "registered": report.seal["loaded"] is None,
    }


def as_reported(study: Study, reported_by: dict[str, Any]) -> Study:
    """With its record marked as someone else's word, whatever the record says of itself."""
    if not study.record:
        return study
    return replace(study, record={**study.record, REPORTED_BY: reported_by})


def _store(source: Source, loaded: LoadedStudy, *, bundled: bool) -> LoadedStudy:
    digest, actor = loaded.digest, loaded.loaded_by
    study = as_reported(read_study(source, admitted=bundled), loaded.reported_by)
    header = asdict(study.header)
    thresholds = header.pop("thresholds")
    tally = Tally.of(study)
    loaded.card_json, loaded.waves = json.dumps(card_of(tally)), wave_scores(tally)
    with source.opener() as archive:
        loaded.file.save(f"{digest}.zip", File(archive), save=False)
    flush(str(loaded.file))
    try:
        with transaction.atomic():
            audit = Audit(kind=Audit.Kind.LOADED, **header, **thresholds)
            loaded.audit = create_audit(audit, actor=actor)
            loaded.save()
            audit.log("study.loaded", actor=actor, study=digest)
    except BaseException:
        loaded.file.delete(save=False)
        raise
    return loaded
