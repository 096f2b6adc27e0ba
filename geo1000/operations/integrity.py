"""Whether the stored records are still what was written. It only reads, and can run at any time."""

import json
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from completion_eval.models import ResultsFile
from geo1000.cards.bundle import layout
from geo1000.cards.bundle.bag import open_bag
from geo1000.cards.bundle.verifying import Checks, Report
from geo1000.cards.models import LoadedStudy, PublishedCard
from geo1000.operations.files import digest_of_file, field_names, in_batches
from panels.audits.models import Audit
from panels.core.database.guards import require_guards
from panels.core.ledger import first_altered
from panels.core.models import LedgerEntry
from panels.fieldwork.models import Evidence, Observation
from panels.fieldwork.texts import seal
from panels.judging.models import RatingText
from panels.judging.ratings import Assessment, seal_of
from panels.method.digests import digest
from panels.method.faults import BadInput, quoted
from panels.method.source import Source


def faults() -> Iterator[str]:
    yield from _guards()
    for audit in Audit.objects.order_by("pk"):
        for check in (_ledger, _designs, _captures, _texts, _evidence, _ratings, _cards):
            yield from (f"{audit.slug}: {fault}" for fault in check(audit))
    yield from _files()


def _guards() -> Iterator[str]:
    try:
        require_guards()
    except ImproperlyConfigured as error:
        yield str(error)


def _ledger(audit: Audit) -> Iterator[str]:
    if place := first_altered(audit.ledger):
        yield f"The ledger was altered at entry {place}."


def _designs(audit: Audit) -> Iterator[str]:
    for entry in _entries(audit, *layout.DESIGN_ENTRIES):
        number, recorded = _detail(entry, "version"), _detail(entry, "design")
        version = audit.versions.filter(digest=recorded).first()
        # PostgreSQL gives 1e21 back as an integer; to canonical JSON every number is a float.
        design = version and json.loads(json.dumps(version.design), parse_int=float)
        if digest(design) != recorded:
            yield f"Design version {quoted(number)} is missing, or is not the one in the ledger."


def _captures(audit: Audit) -> Iterator[str]:
    # Counted before the ledger is read, since both may grow meanwhile.
    unaccounted = audit.observations.exclude(origin=Observation.Origin.IMPORT).count()
    for entries in in_batches(_entries(audit, "observation.recorded")):
        unaccounted -= len(entries)
        recorded = {_detail(entry, "observation"): _detail(entry, "digest") for entry in entries}
        stored = dict(audit.observations.filter(code__in=recorded).values_list("code", "digest"))
        for code, expected in recorded.items():
            if stored.get(code) != expected:
                yield f"Observation {quoted(code)} is missing, or is not the one in the ledger."
    if unaccounted > 0:
        yield f"Captured observations that are not in the ledger: {unaccounted}."


def _texts(audit: Audit) -> Iterator[str]:
    observations = audit.observations.select_related("text").prefetch_related("evidence")
    for batch in in_batches(observations):
        unlike = [observation.pk for observation in batch if not _is_sealed(observation)]
        # Asked afterwards, since an erasure may have come in between.
        altered = audit.observations.filter(pk__in=unlike, participant__erased_at=None)
        for code in altered.values_list("code", flat=True):
            yield f"The text or list of files of observation {quoted(code)} is missing or altered."


def _is_sealed(observation: Observation) -> bool:
    text = getattr(observation, "text", None)
    if text is None:
        return False
    files = [link.digest for link in observation.evidence.all()]
    return seal(text.prompt, text.answer, text.links, files, text.salt)[1] == observation.digest


def _evidence(audit: Audit) -> Iterator[str]:
    for batch in in_batches(Evidence.objects.filter(audit=audit)):
        unlike = [link.pk for link in batch if digest_of_file(link.path) != link.digest]
        for link in Evidence.objects.filter(pk__in=unlike):  # those not erased meanwhile
            yield f"The file {link.path} is missing or altered."


def _ratings(audit: Audit) -> Iterator[str]:
    unaccounted = audit.ratings.filter(imported=False).count()
    for entries in in_batches(_entries(audit, "rating.made")):
        unaccounted -= len(entries)
        recorded = {_detail(entry, "rating"): _detail(entry, "digest") for entry in entries}
        ratings = audit.ratings.filter(pk__in=filter(str.isdecimal, recorded)).exclude(item=None)
        stored = {str(one.pk): seal_of(one) for one in ratings.select_related("observation")}
        for number, expected in recorded.items():
            if stored.get(number) != expected:
                yield f"Rating {quoted(number)} is missing, or is not the one in the ledger."
    if unaccounted > 0:
        yield f"Ratings that are not in the ledger: {unaccounted}."
    texts = RatingText.objects.filter(rating__audit=audit, rating__imported=False)
    for batch in in_batches(texts.select_related("rating")):
        for text in batch:
            if digest(Assessment.of(text.rating).texts, text.salt) != text.rating.digest:
                yield f"The text of rating {text.pk} was altered."


def _cards(audit: Audit) -> Iterator[str]:
    cards = list(audit.cards.defer("card_json"))
    entries = list(_entries(audit, layout.PUBLISHED))
    for entry in entries:
        card = audit.cards.filter(fingerprint=entry.hash).first()
        if card is None or not _is_published_as(card, entry):
            number = quoted(_detail(entry, "version"))
            yield f"Card version {number} is missing, or is not the one in the ledger."
    for card in cards:
        if card.fingerprint not in {entry.hash for entry in entries}:
            yield f"Card version {card.version} is not in the ledger."
        if default_storage.exists(str(card.bundle)) and not _bundle_holds(card):
            yield f"The file {card.bundle} was altered."


def _is_published_as(card: PublishedCard, entry: LedgerEntry) -> bool:
    stored = (str(card.version), sha256(card.card_json.encode()).hexdigest(), card.seal)
    return stored == (_detail(entry, "version"), _detail(entry, "card"), entry.details)


def _bundle_holds(card: PublishedCard) -> bool:
    """The figures are not computed again, since a later release may have another method."""
    name, report = str(card.bundle), Report()
    source = Source(name, card.bundle.size, lambda: default_storage.open(name))
    try:
        with open_bag(source) as bag:
            checks = Checks(source, bag, report)
            checks.run(bag.faults, checks.files, partial(checks.fingerprint, card.fingerprint))
    except BadInput:
        return False
    return not report.faults


def _files() -> Iterator[str]:
    for name in field_names():
        if not default_storage.exists(name):
            yield f"The file {name} is missing."
    for name, expected in [
        *LoadedStudy.objects.values_list("file", "digest"),
        *ResultsFile.objects.values_list("original", "digest"),
    ]:
        if digest_of_file(name) not in (expected, None):
            yield f"The file {name} was altered."


def _entries(audit: Audit, *kinds: str) -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(ledger=audit.ledger_id, kind__in=kinds)


def _detail(entry: LedgerEntry, name: str) -> str:
    """An altered entry can hold anything."""
    details: Any = entry.details
    return str(details.get(name, "") if isinstance(details, dict) else "")
