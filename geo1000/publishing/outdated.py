"""Whether the public card still says what the records do."""

from dataclasses import replace
from functools import lru_cache, partial

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from completion_eval.reports import remembered
from geo1000.cards.headline import ignored_languages
from geo1000.publishing.models import LoadedStudy, PublishedCard
from geo1000.publishing.versions import newest_cards
from panels.audits.models import Audit, Snapshot
from panels.core.errors import messages_of
from panels.core.storage import stored_file
from panels.method.figures.unweighted_languages import UNWEIGHTED
from panels.method.study_format import read_study
from panels.tables import limits
from panels.tables.faults import BadInput

CARDS_KEPT = 2000


def reasons_to_correct(audit: Audit) -> list[str]:
    """Why the current version needs a successor. It reads no live observation."""
    current = _current(audit)
    if current is None:
        return []
    reasons = [_known_fault(current.pk, current.fingerprint, get_language())]
    if audit.kind == Audit.Kind.LOADED:
        study = audit.loaded_studies.defer("card_json").latest("pk")
        if study.loaded_at > current.published_at and study.card_json != current.card_json:
            reasons.append(_("A corrected study was uploaded after it was published."))
        elif not (
            study.vetted
            or study.fingerprint
            or UNWEIGHTED in current.card["record"]
            or any(reasons)
        ):
            reasons.append(remembered([study.digest, get_language()], partial(_refusal, study)))
    elif Snapshot.objects.filter(audit=audit, to_do__outdated=current.version).exists():
        reasons.append(_("The records of its waves now give a different card."))
    return list(filter(None, reasons))


def _current(audit: Audit) -> PublishedCard | None:
    return newest_cards().filter(audit=audit, withdrawal=None).first()


@lru_cache(maxsize=CARDS_KEPT)
def _known_fault(key: int, fingerprint: str, language: str | None) -> str:
    return ignored_languages(PublishedCard.objects.get(pk=key, fingerprint=fingerprint).card)


def _refusal(study: LoadedStudy) -> str:
    """What today's rules say of files that were loaded under earlier ones."""
    try:
        read_study(replace(stored_file(str(study.file)), name="study", allowance=limits.FILE_BYTES))
    except BadInput as error:
        message = _("Its files may have been misread, so upload corrected ones. %(fault)s")
        return message % {"fault": messages_of(error)[0]}
    return ""
