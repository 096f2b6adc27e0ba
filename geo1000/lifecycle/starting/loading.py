"""Storing a finished study as a read-only audit."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from geo1000.publishing.bundle.bag import is_bag
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.models import LoadedStudy
from geo1000.publishing.requests import Result, end_request, waiting
from geo1000.results.sources import as_reported
from panels.audits import policies
from panels.audits.creation import create_audit
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User
from panels.method.card import card_and_waves, is_question_card
from panels.method.study import Header, Study
from panels.method.study_format import pack_study, read_study, study_files
from panels.tables.faults import N_, BadInput, Fault
from panels.tables.source import Source
from panels.tables.spelling import key

LONGEST_SITE = 200
BY_AUTHOR = {"source": "author"}


def load_study(
    files: Path | Source,
    *,
    actor: User | None,
    encoding: str | None = None,
    corrects: Audit | None = None,
) -> LoadedStudy:
    """As a new audit, or as the study of the audit that it `corrects`.

    Loading the same files again gives the same audit. The command line has no actor.
    """
    reported_by = reporter_of(files)
    fingerprint = reported_by.get("fingerprint", "")
    with TemporaryDirectory() as folder:
        packed = Path(folder, "study.zip")
        with packed.open("w+b") as archive:
            pack_study(files, archive, encoding)
            archive.seek(0)
            digest = file_digest(archive, "sha256").hexdigest()
        new = LoadedStudy(
            digest=digest, fingerprint=fingerprint, reported_by=reported_by, loaded_by=actor
        )
        if loaded := _held_already(new, corrects) if corrects else _loaded_before(new):
            return loaded
        name = str(files) if isinstance(files, Path) else files.name
        # The card comes from the bytes that are kept, even if the files change meanwhile.
        # They may unpack as far as those that were given, however well they pack here.
        allowance = max(file.most_unpacked for file in study_files(files).values())
        source = replace(Source.at(packed), name=name, allowance=allowance)
        try:
            return _store(source, new, corrects, bundled=is_bag(files))
        except IntegrityError:
            # Another process may have loaded it first.
            if loaded := _loaded_before(new):
                return loaded
            raise


def _held_already(new: LoadedStudy, audit: Audit) -> LoadedStudy | None:
    latest = audit.loaded_studies.order_by("pk").last()
    same = latest and (latest.digest, latest.fingerprint) == (new.digest, new.fingerprint)
    return latest if same else None


def _loaded_before(new: LoadedStudy) -> LoadedStudy | None:
    same = LoadedStudy.objects.filter(
        digest=new.digest, fingerprint=new.fingerprint, loaded_by=new.loaded_by
    )
    if in_force := next((one for one in same if one == one.audit.loaded_study), None):
        return in_force
    if replaced := same.filter(correction=False).first():
        message = _(
            "These files were loaded as %(slug)s, and have been corrected since. To go back to "
            "them, load them as a correction of that audit."
        )
        raise Refused(message % {"slug": replaced.audit.slug})
    return None


def require_correction(audit: Audit, study: Study, *, actor: User | None) -> None:
    """A card's address must not come to stand for something else."""
    if actor:
        require(actor, Permission.MANAGE, audit)
    if audit.has_own_records:
        raise Refused(_("Only an audit that was loaded from files is corrected by loading others."))
    if study.header.study_kind != audit.study_kind:
        raise Refused(_("A correction keeps the kind of audit. Load this as a new study."))
    if not _keeps_a_subject(audit, study) or study.header.synthetic != audit.synthetic:
        raise Refused(
            _(
                "A correction keeps the entity or the product, and is synthetic only if the "
                "original is. Load this as a new study, and withdraw the old card."
            )
        )


def _keeps_a_subject(audit: Audit, study: Study) -> bool:
    def shared(before: Iterable[str], after: Iterable[str]) -> bool:
        return bool(set(map(key, before)) & set(map(key, after)))

    if not audit.is_question_audit:
        header = study.header
        return shared([audit.entity], [header.entity]) or shared([audit.product], [header.product])
    card, rows = audit.loaded_studies.latest("pk").card, study.observations
    assert is_question_card(card)
    entities, products = rows["entity"].unique(), rows["product"].unique()
    return shared(card["entities"], entities) or shared(card["products"], products)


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


def _store(
    source: Source, loaded: LoadedStudy, corrects: Audit | None, *, bundled: bool
) -> LoadedStudy:
    actor = loaded.loaded_by
    study = as_reported(read_study(source, admitted=bundled), loaded.reported_by)
    card, loaded.waves = card_and_waves(study)
    loaded.card_json = json.dumps(card)
    loaded.vetted, loaded.correction = not bundled, corrects is not None
    with source.opener() as archive:
        loaded.file.save(f"{loaded.digest}.zip", File(archive), save=False)
    try:
        with transaction.atomic():
            if corrects:
                loaded.audit = _corrected(policies.lock(corrects), loaded, study)
            else:
                new = Audit(kind=Audit.Kind.LOADED, **_settings(study.header))
                loaded.audit = create_audit(new, actor=actor)
            loaded.save()
            loaded.audit.log("study.loaded", actor=actor, study=loaded.digest)
    except BaseException:
        loaded.file.delete(save=False)
        raise
    return loaded


def _corrected(audit: Audit, loaded: LoadedStudy, study: Study) -> Audit:
    actor = loaded.loaded_by
    require_correction(audit, study, actor=actor)
    for name, value in _settings(study.header).items():
        setattr(audit, name, value)
    editing.save(audit, actor=actor)
    for request in waiting(audit):
        end_request(request, Result.OUTDATED, actor=actor)
    return audit


def _settings(header: Header) -> dict[str, Any]:
    settings = asdict(header)
    return {**settings.pop("thresholds"), **settings}
