"""Whether the stored records are still what was written. It only reads, and can run at any time."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain, product
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.db.models import F, QuerySet

from completion_eval.models import ResultsFile
from geo1000.operations import figure_inputs, processes
from geo1000.operations.bundles import bundle_holds
from geo1000.operations.files import digest_of_file, field_names
from geo1000.operations.labels import labels_and_draws
from geo1000.operations.replies import receipts_and_raw_replies
from geo1000.operations.reports import report_links, sealed_reports
from geo1000.publishing.bundle import layout
from geo1000.publishing.models import LoadedStudy, PublishedCard
from geo1000.publishing.replies.records import reply_texts
from panels.audits.models import Audit
from panels.core.database.bulk import Among, row_batches
from panels.core.database.guards import require_guards
from panels.core.database.primary_keys import PRIMARY_KEY
from panels.core.ledger import first_altered
from panels.core.models import LedgerEntry
from panels.fieldwork.models import Evidence, Observation, ObservationText
from panels.fieldwork.texts import digest_of_text
from panels.judging.ratings import Assessment, seal_of
from panels.method.digests import digest
from panels.tables.faults import quoted

BATCH = 1000
ENTRIES = 100
# With fewer observations, starting more processes takes longer than it saves.
MANY = 50_000

# What entries name, each with the digest that they give it.
Recorded = list[tuple[str, str]]
Check = Callable[[Audit], Iterable[str]]


def faults() -> Iterator[str]:
    yield from _guards()
    checks: list[Check] = [
        *(_ledger, _designs, _captures, _texts_and_files, _ratings, _cards),
        *(sealed_reports, report_links, receipts_and_raw_replies, labels_and_draws),
        *(*figure_inputs.CHECKS, reply_texts),
    ]
    parts = product(Audit.objects.order_by("pk").values_list("pk", flat=True), checks)
    each = processes.spread if Observation.objects.all()[MANY:].exists() else map
    yield from chain.from_iterable(each(_faults_of, parts))
    yield from _files()


def _faults_of(part: tuple[int, Check]) -> list[str]:
    key, check = part
    audit = Audit.objects.get(pk=key)
    return [f"{audit.slug}: {fault}" for fault in check(audit)]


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
        number, recorded = _detail(entry.details, "version"), _detail(entry.details, "design")
        version = audit.versions.filter(digest=recorded).first()
        # PostgreSQL gives 1e21 back as an integer; to canonical JSON every number is a float.
        design = version and json.loads(json.dumps(version.design), parse_int=float)
        if digest(design) != recorded:
            yield f"Design version {quoted(number)} is missing, or is not the one in the ledger."


def _captures(audit: Audit) -> Iterator[str]:
    # Counted before the ledger is read, since both may grow meanwhile.
    unaccounted = audit.observations.exclude(origin=Observation.Origin.IMPORT).count()
    captures = _recorded(audit, "observation.recorded", "observation")
    for recorded in chain(captures, _recorded_answers(audit)):
        unaccounted -= len(recorded)
        named = audit.observations.filter(Among(F("code"), [code for code, _digest in recorded]))
        yield from _unlike("Observation", recorded, dict(named.values_list("code", "digest")))
    if unaccounted > 0:
        yield f"Captured observations that are not in the ledger: {unaccounted}."


def _texts_and_files(audit: Audit) -> Iterator[str]:
    texts = ObservationText.objects.values_list("pk", "prompt", "answer", "links", "salt")
    for batch in row_batches(audit.observations.all(), BATCH, "pk", "digest"):
        # Not joined: for each batch, PostgreSQL would read the texts from their first row.
        of_batch = Among(F("observation"), [key for key, _digest in batch])
        links = list(Evidence.objects.filter(of_batch))
        files = defaultdict(list)
        for link in links:
            files[link.observation_id].append(link.digest)
        seals = {
            key: digest_of_text(prompt, answer, cited, files.get(key, ()), salt)
            for key, prompt, answer, cited, salt in texts.filter(of_batch)
            if salt
        }
        unsealed = [key for key, sealed in batch if seals.get(key) != sealed]
        unlike = [link.pk for link in links if digest_of_file(link.path) != link.digest]
        # Both are asked for again, since an erasure may have come in between.
        altered = Observation.objects.filter(pk__in=unsealed).exclude(Observation.ERASED)
        for code in altered.values_list("code", flat=True):
            yield f"The text or list of files of observation {quoted(code)} is missing or altered."
        for link in Evidence.objects.filter(pk__in=unlike):
            yield f"The file {link.path} is missing or altered."


def _ratings(audit: Audit) -> Iterator[str]:
    unaccounted = audit.ratings.filter(imported=False).count()
    unread = [f"observation__{f.name}" for f in Observation._meta.fields if f.name != "code"]
    judged = audit.ratings.exclude(item=None).select_related("observation", "text").defer(*unread)
    for recorded in _recorded(audit, "rating.made", "rating"):
        unaccounted -= len(recorded)
        keys = [int(key) for key, _digest in recorded if PRIMARY_KEY.fullmatch(key)]
        ratings = list(judged.filter(Among(F("pk"), keys)))
        yield from _unlike("Rating", recorded, {str(one.pk): seal_of(one) for one in ratings})
        for rating in ratings:
            text = getattr(rating, "text", None)
            if text and digest(Assessment.of(rating).texts, text.salt) != rating.digest:
                yield f"The text of rating {rating.pk} was altered."
    if unaccounted > 0:
        yield f"Ratings that are not in the ledger: {unaccounted}."


def _recorded(audit: Audit, kind: str, name: str) -> Iterator[Recorded]:
    for batch in row_batches(_entries(audit, kind), BATCH, "sequence", "details"):
        yield [(_detail(details, name), _detail(details, "digest")) for _place, details in batch]


def _recorded_answers(audit: Audit) -> Iterator[Recorded]:
    """One entry names all the answers that were stored together."""
    entries = row_batches(_entries(audit, "answers.recorded"), ENTRIES, "sequence", "details")
    for batch in entries:
        named = (one.get("digests") for _place, one in batch if isinstance(one, dict))
        yield [pair for digests in named if isinstance(digests, dict) for pair in digests.items()]


def _unlike(kind: str, recorded: Recorded, stored: dict[str, str]) -> Iterator[str]:
    for name, expected in recorded:
        if stored.get(name) != expected:
            yield f"{kind} {quoted(name)} is missing, or is not the one in the ledger."


def _cards(audit: Audit) -> Iterator[str]:
    cards = list(audit.cards.defer("card_json"))
    entries = list(_entries(audit, layout.PUBLISHED))
    for entry in entries:
        card = audit.cards.filter(fingerprint=entry.hash).first()
        if card is None or not _is_published_as(card, entry.details):
            number = quoted(_detail(entry.details, "version"))
            yield f"Card version {number} is missing, or is not the one in the ledger."
    for card in cards:
        if card.fingerprint not in {entry.hash for entry in entries}:
            yield f"Card version {card.version} is not in the ledger."
        name = str(card.bundle)
        if default_storage.exists(name) and not bundle_holds(name, card.fingerprint):
            yield f"The file {card.bundle} was altered."


def _is_published_as(card: PublishedCard, details: Any) -> bool:
    stored = (str(card.version), sha256(card.card_json.encode()).hexdigest(), card.seal)
    return stored == (_detail(details, "version"), _detail(details, "card"), details)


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


def _detail(details: Any, name: str) -> str:
    """An altered entry can hold anything."""
    return str(details.get(name, "") if isinstance(details, dict) else "")
