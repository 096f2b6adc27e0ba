"""Keeping an audit's findings with its snapshot, and reading them as one person may see them."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

import polars as pl
from django.db.models import F, QuerySet
from django.http import Http404

from languages.findings import frames
from languages.findings.counting import Course, count_findings, sightings_in
from languages.findings.examples import Example, Quotes, most_telling
from languages.findings.finding import Finding, Records
from languages.findings.frames import ANSWERS, Sight, judged_answers, packed
from panels.audits.models import Audit, Entity, ReferenceFact, SnapshotPart
from panels.audits.models.snapshot import WHOLE_AUDIT, Parts
from panels.core.database.bulk import Among
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.method.study import Study

PART = "findings"

NewPart = tuple[str, Parts, dict[int, str] | None]  # what `SnapshotPart.objects.keep` takes


def finding_parts(audit: Audit, study: Study) -> list[NewPart]:
    answers = judged_answers(audit, study)
    waves = answers.partition_by("wave", as_dict=True)
    return [
        (frames.PART, {(wave, ""): packed(rows) for (wave,), rows in waves.items()}, None),
        (PART, {(WHOLE_AUDIT, ""): _count(audit, answers)}, None),
    ]


def findings_of(
    audit: Audit, reader: User | None = None, last_wave: int | None = None
) -> list[Finding]:
    """The worst first. With no reader they hold verdicts, and the labels of settled waves."""
    return findings_in(Sight.of(audit, reader), last_wave=last_wave)


def findings_in(
    sight: Sight, key: int | None = None, last_wave: int | None = None
) -> list[Finding]:
    audit = sight.audit
    chosen = [counts for counts in _counts(sight, last_wave) if key in (None, counts["key"])]
    facts = _facts([counts["key"] for counts in chosen])
    entities = audit.entities.in_bulk() if audit.is_question_audit else {}
    records = Records(audit)
    findings = [
        Finding(audit, facts.get(one["key"]), entities.get(one["entity"]), one, records)
        for one in chosen
    ]
    return sorted(findings, key=_gravity)


def get_finding(sight: Sight, key: int, entity: str | None = None) -> Finding:
    """The id of its `entity` is needed where findings about several share the key."""
    found = [one for one in findings_in(sight, key) if entity in (None, str(one.counts["entity"]))]
    if len(found) != 1:
        raise Http404
    return found[0]


def worst_findings(
    sight: Sight, entity: Entity | None = None, most: int = 3, until: int | None = None
) -> list[Finding]:
    """With their quotes. After them comes one that went in the last wave, if there is one."""
    findings = [one for one in findings_in(sight, last_wave=until) if entity in (None, one.entity)]
    last_wave = max((one.now.wave for one in findings), default=0)
    gone = [
        one
        for one in findings
        if one.course == Course.GONE and (one.fix or one.seen.wave == last_wave - 1)
    ]
    newest = sorted(gone, key=lambda one: (not one.fix, -one.seen.wave))[:1]
    return quoted([one for one in findings if not one.is_over][:most] + newest, sight)


def quoted(findings: Sequence[Finding], sight: Sight) -> list[Finding]:
    """Gives each its `example`, of the answers that the reader may read."""
    quotes = Quotes(sight.readable, sight.labels, (c for one in findings for c in one.candidates))
    for one in findings:
        one.example = most_telling(quotes.examples(one.candidates, one.key))
    return list(findings)


def examples_of(finding: Finding, answers: QuerySet[Observation]) -> list[Example]:
    """Some from the last wave that shows it, for no reader: the caller says which `answers`."""
    quotes = Quotes(answers, Sight.of(finding.audit).labels, finding.candidates)
    return quotes.examples(finding.candidates, finding.key)


def _gravity(one: Finding) -> tuple[Any, ...]:
    seen, is_rival = one.seen, bool(one.entity and one.entity.role == Entity.Role.RIVAL)
    graver = (-seen.critical, -seen.critical_labels, -seen.shown)
    return one.is_over, is_rival, not one.fact, *graver, one.key, one.counts["entity"]


def _counts(sight: Sight, last_wave: int | None) -> list[dict[str, Any]]:
    if not sight.opened and last_wave is None:
        return SnapshotPart.objects.read(sight.audit, PART) or []
    return _recount(sight, last_wave, sight.as_of)


@lru_cache(maxsize=16)
def _recount(sight: Sight, last_wave: int | None, _as_of: datetime | None) -> list[dict[str, Any]]:
    waves = [sight.answers(wave) for wave in sight.waves if wave <= (last_wave or wave)]
    return _count(sight.audit, pl.concat([ANSWERS.to_frame(), *waves]))


def _count(audit: Audit, answers: pl.DataFrame) -> list[dict[str, Any]]:
    """Only a question audit that people judge whole has verdicts that support an interval."""
    sightings = sightings_in(answers)
    has_rates = audit.is_question_audit and not audit.assisted
    facts = _facts(sightings["key"].unique().to_list())
    return count_findings(answers, sightings, facts, audit.header.thresholds if has_rates else None)


def _facts(keys: list[int]) -> dict[int, ReferenceFact]:
    cited = ReferenceFact.objects.filter(Among(F("pk"), keys)).select_related("superseded_by")
    return cited.with_periods().in_bulk()
