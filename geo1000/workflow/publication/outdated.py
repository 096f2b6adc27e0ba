"""Whether the public card still says what the records do."""

from dataclasses import replace
from functools import lru_cache, partial

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from completion_eval.reports import remembered
from geo1000.cards.bundle.comparing import differences
from geo1000.cards.display.headline import ignored_languages
from geo1000.cards.figures.compute import Card, compute_card
from geo1000.cards.figures.formats import in_format
from geo1000.cards.models import LoadedStudy, PublishedCard
from geo1000.cards.publishing import newest_cards
from geo1000.workflow.figures.studies import study_of
from panels.audits.models import Audit, Snapshot
from panels.core.errors import messages_of
from panels.core.storage import stored_file
from panels.method import limits
from panels.method.faults import BadInput
from panels.method.study_format import read_study
from panels.method.unweighted import UNWEIGHTED

CARDS_KEPT = 2000


def outdated_version(audit: Audit, live: Card) -> int:
    """For the snapshot: the current version if its waves would now give another card, or else 0."""
    current = _current(audit)
    if current is None:
        return 0
    last_wave = current.seal["last_wave"]
    later_waves = audit.wave_set.filter(number__gt=last_wave, opened_at__isnull=False)
    card = compute_card(study_of(audit, last_wave)) if later_waves.exists() else live
    changed = any(differences(current.card, in_format(card, current.card["format"])))
    return current.version if changed else 0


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
