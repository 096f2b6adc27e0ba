"""Which of a design's sealed texts go public: those that the published waves used."""

import json
from collections.abc import Sequence
from functools import lru_cache
from zipfile import ZipFile

from django.db.models import Max, Q
from django.utils import timezone

from geo1000.publishing.bundle import layout
from geo1000.publishing.bundle.bag import PAYLOAD
from geo1000.publishing.bundle.sealed_texts import ESCALATION, FACT, WORDING, wordings_used
from geo1000.publishing.models import PublishedCard
from panels.audits.design.canonical import SealedText, sealed_texts
from panels.audits.models import Audit, DesignVersion

CARDS_KEPT = 64


def texts_used(audit: Audit, versions: Sequence[DesignVersion], last_wave: int) -> list[SealedText]:
    used = {
        WORDING: wordings_used(versions[-1].design, last_wave),
        FACT: _facts_used(audit, last_wave),
        ESCALATION: set(
            audit.slots.filter(amendment__in=versions[1:], wave__number__lte=last_wave)
            .values_list("amendment__number", flat=True)
            .distinct()
        ),
    }
    return [text for text in sealed_texts(audit, versions) if text["id"] in used[text["section"]]]


def disclosed_by_version(audit: Audit, versions: Sequence[DesignVersion]) -> dict[int, bool]:
    """For the number of each one that sealed texts: whether a published bundle holds them all."""
    card = audit.cards.defer("card_json").last()
    texts = sealed_texts(audit, versions)
    public = _public_texts(card.pk, card.fingerprint) if card and texts else frozenset()
    sealed = {text["version"] for text in texts if (text["section"], text["id"]) not in public}
    return {text["version"]: text["version"] not in sealed for text in texts}


def _facts_used(audit: Audit, last_wave: int) -> set[int]:
    """Those that a judge cited, or that applied to these waves while they were being judged."""
    ratings = audit.ratings.filter(observation__wave__lte=last_wave)
    first_day, closed_at = audit.wave_set.values_list("starts_on", "closed_at").get(
        number=last_wave
    )
    assert closed_at
    # An undated answer is judged as of its wave's first day.
    last_day = max(first_day, timezone.localdate(closed_at))
    judged_at = ratings.aggregate(last=Max("made_at", default=closed_at))["last"]
    applying = audit.referencefact_set.filter(
        Q(amendment=None) | Q(amendment__made_at__lte=max(closed_at, judged_at)),
        Q(valid_from=None) | Q(valid_from__lte=last_day),
        Q(entity=None) | Q(entity__from_wave__lte=last_wave),
    )
    asked = set(audit.prompt_set.filter(from_wave__lte=last_wave).values_list("name", flat=True))
    cited = ratings.exclude(fact=None).values_list("fact", flat=True).distinct()
    return set(cited) | {
        fact
        for fact, questions in applying.values_list("pk", "questions")
        if not questions or asked.intersection(questions)
    }


@lru_cache(maxsize=CARDS_KEPT)
def _public_texts(key: int, fingerprint: str) -> frozenset[tuple[str, int]]:
    card = PublishedCard.objects.defer("card_json").get(pk=key, fingerprint=fingerprint)
    with card.bundle.open() as file, ZipFile(file) as bundle:
        texts = json.loads(bundle.read(PAYLOAD + layout.TEXTS))
    return frozenset((text["section"], text["id"]) for text in texts)
