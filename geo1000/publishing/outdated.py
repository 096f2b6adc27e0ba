"""Whether the public card still says what the records do."""

from functools import lru_cache

from django.utils.translation import get_language

from geo1000.cards.headline import ignored_languages
from geo1000.publishing.models import PublishedCard
from geo1000.publishing.versions import newest_cards
from panels.audits.models import Audit

CARDS_KEPT = 2000


def reasons_to_correct(audit: Audit) -> list[str]:
    """Why the current version needs a successor. It reads no live observation."""
    current = newest_cards().filter(audit=audit, withdrawal=None).first()
    if current is None:
        return []
    fault = _known_fault(current.pk, current.fingerprint, get_language())
    return list(filter(None, [fault, audit.study_source.why_outdated(current)]))


@lru_cache(maxsize=CARDS_KEPT)
def _known_fault(key: int, fingerprint: str, language: str | None) -> str:
    return ignored_languages(PublishedCard.objects.get(pk=key, fingerprint=fingerprint).card)
