"""Storing a finished study as a read-only audit."""

import json
from dataclasses import asdict
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.db import IntegrityError, transaction

from geo1000.cards.compute import compute_card
from geo1000.cards.models import LoadedStudy
from panels.audits.creation import create_audit
from panels.audits.models import Audit
from panels.core.models import User
from panels.method.source import Source
from panels.method.study_format import pack_study, read_study


def load_study(files: Path | Source, *, actor: User | None) -> LoadedStudy:
    """Loading the same files again gives the same audit. The command line has no actor."""
    with TemporaryDirectory() as folder:
        packed = Path(folder, "study.zip")
        with packed.open("w+b") as archive:
            pack_study(files, archive)
            archive.seek(0)
            digest = file_digest(archive, "sha256").hexdigest()
        earlier = LoadedStudy.objects.filter(digest=digest, loaded_by=actor)
        if loaded := earlier.first():
            return loaded
        name = str(files) if isinstance(files, Path) else files.name
        # The card comes from the bytes that are kept, even if the files change meanwhile.
        source = Source(name, packed.stat().st_size, lambda: packed.open("rb"))
        try:
            return _store(source, digest, actor)
        except IntegrityError:
            # Another process may have loaded it first.
            if loaded := earlier.first():
                return loaded
            raise


def _store(source: Source, digest: str, actor: User | None) -> LoadedStudy:
    study = read_study(source)
    header = asdict(study.header)
    thresholds = header.pop("thresholds")
    loaded = LoadedStudy(digest=digest, card_json=json.dumps(compute_card(study)), loaded_by=actor)
    with source.opener() as archive:
        loaded.file.save(f"{digest}.zip", File(archive), save=False)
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
