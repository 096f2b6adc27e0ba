"""Bringing an audit's figures up to its ledger. Running it twice changes nothing."""

import json
import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from completion_eval.answers.observations import observed_report
from geo1000.results.evidence import evidence_parts
from geo1000.results.identical import identical_by_wave
from geo1000.results.parts import NewParts
from geo1000.results.studies import study_of
from panels.audits.models import Audit, Snapshot, SnapshotPart
from panels.core.models import Ledger
from panels.fieldwork.funnel import as_file, funnel
from panels.method.card import AnyCard, card_and_waves, compute_card, is_question_card
from panels.method.card_format import differences, in_format
from panels.method.vocabulary import GateState
from sentinels.alarms.raising import ALARMS_UPDATED, raise_alarms

RETRY_AFTER = timedelta(seconds=30)
# An audit that keeps changing rests this many times as long as its recompute took.
REST = 3

logger = logging.getLogger(__name__)


def recompute(audit: Audit) -> Snapshot:
    started = timezone.now()
    # Read first, so that whatever is written meanwhile leaves figures and alarms stale.
    ledger = Ledger.objects.get(pk=audit.ledger_id)
    if audit.is_question_audit:
        Snapshot.objects.filter(audit=audit).update(identical=identical_by_wave(audit))
    else:
        raise_alarms(audit)
    own_entry = ledger.entries.filter(sequence=ledger.length + 1, kind=ALARMS_UPDATED)
    length = ledger.length + own_entry.count()
    study = study_of(audit)
    card, waves = card_and_waves(study)
    figures: dict[str, object] = {
        "card_json": json.dumps(card),
        "answer_coverage_json": json.dumps(observed_report(study)),
        "to_do": to_do(card) | {"outdated": outdated_version(audit, card)},
        "waves": waves,
    }
    if not audit.is_question_audit:
        figures["funnel_file"] = as_file(funnel(audit, study.observations))
    evidence = evidence_parts(audit, study)
    parts, finished = NewParts(audit, study, card, waves), timezone.now()
    with transaction.atomic():
        if Snapshot.objects.filter(audit=audit, ledger_length__lte=length).update(
            ledger_length=length,
            computed_at=started,
            due_at=finished + (finished - started) * REST,
            **figures,
        ):
            parts.keep()
            for part in evidence:
                SnapshotPart.objects.keep(audit, *part)
    return Snapshot.objects.of(audit).get()


def catch_up() -> None:
    """Recompute every stale audit once, however many changes it has had."""
    due = Snapshot.objects.filter(due_at__lte=timezone.now())
    stale = due.filter(ledger_length__lt=F("audit__ledger__length")).order_by("due_at")
    for audit_id in list(stale.values_list("audit", flat=True)):
        # Of several workers only one moves the time; if it dies, the time comes again.
        if due.filter(audit=audit_id).update(due_at=timezone.now() + RETRY_AFTER):
            try:
                recompute(Audit.objects.get(pk=audit_id))
            except Exception:
                logger.exception("The figures of audit %s could not be computed.", audit_id)


def to_do(card: AnyCard) -> dict[str, int]:
    """For the snapshot: gates that are not assessed, open alarms, and imported rows."""
    if is_question_card(card):
        gates, alarms = [row["gates"] for row in card["languages"].values() if row["judged"]], 0
    else:
        gates = [row["gates"] for row in card["languages"]["rows"].values()]
        alarms = sum(card["open_alarms"].values())
    return {
        "gates": sum(state == GateState.NOT_ASSESSED for one in gates for state in one.values()),
        "alarms": alarms,
        "imported": card["record"]["conduct"]["imported"],
    }


def outdated_version(audit: Audit, live: AnyCard) -> int:
    """For the snapshot: the current version if its waves would now give another card, or else 0."""
    current = audit.cards.defer("card_json").last()
    if current is None or current.status == current.Status.WITHDRAWN:
        return 0
    last_wave = current.seal["last_wave"]
    later_waves = audit.wave_set.filter(number__gt=last_wave, opened_at__isnull=False)
    card = compute_card(study_of(audit, last_wave)) if later_waves.exists() else live
    changed = any(differences(current.card, in_format(card, current.card["format"])))
    return current.version if changed else 0
