"""An audit's findings as they stand after a wave, in the form that a report seals."""

from collections.abc import Iterator

import polars as pl
from django.db.models import F, QuerySet

from geo1000.publishing.bundle.report_format import (
    Action,
    FixList,
    Item,
    Mark,
    Page,
    Quote,
    Sighting,
)
from geo1000.publishing.reports.excerpts import Excerpts
from languages.findings.counting import Course
from languages.findings.detail import Detail
from languages.findings.examples import most_telling
from languages.findings.finding import Finding, InWave
from languages.findings.frames import Sight
from languages.findings.reading import examples_of, findings_of
from languages.sources.citations import citations_in
from panels.audits.models import Audit, Entity
from panels.core.database.bulk import Among
from panels.fieldwork.models import Observation
from panels.tables.spelling import as_name

Answers = QuerySet[Observation]

MOST_OPEN, MOST_GONE, MOST_PAGES = 6, 3, 2


def fix_list(audit: Audit, last_wave: int, quotable: Answers, excerpts: Excerpts) -> FixList:
    """The gravest that are open, and then those that went last, a fixed one before others."""
    findings = findings_of(audit, last_wave=last_wave)
    # What is said of a rival is not the client's to fix, unless the audit has only rivals.
    rivals = set(audit.entities.filter(role=Entity.Role.RIVAL))
    if len(rivals) == audit.entities.count():
        rivals.clear()
    own = [one for one in findings if one.entity not in rivals]
    unfixed = [one for one in own if not one.is_over]
    gone = [one for one in own if one.course == Course.GONE]
    gone.sort(key=lambda one: (not one.fix, -one.seen.wave))
    listed = unfixed[:MOST_OPEN] + gone[:MOST_GONE]
    return {
        "open": len(unfixed),
        "gone": len(gone),
        "of_rivals": sum(one.entity in rivals and not one.is_over for one in findings),
        "findings": [_item(one, quotable, excerpts) for one in listed],
        "marks": [mark for one in findings for mark in _marks(one)],
    }


def _item(finding: Finding, quotable: Answers, excerpts: Excerpts) -> Item:
    fact = finding.fact
    earlier = [wave for wave in finding.waves if wave.wave < finding.seen.wave]
    return {
        "entity": _entity(finding),
        "fact": fact.statement if fact else "",
        "source": fact.source if fact else "",
        "course": finding.course.value,
        "before": _sighting(earlier[-1]) if earlier else None,
        "seen": _sighting(finding.seen),
        "now": _sighting(finding.now),
        "languages": finding.languages,
        "products": [place.name for place in finding.by_product],
        "owners": finding.owners,
        "quote": _quote(finding, quotable, excerpts),
        "pages": list(_pages(finding, quotable, excerpts)),
        "fix": _action(finding, excerpts),
    }


def _entity(finding: Finding) -> str:
    return as_name(finding.entity.name) if finding.entity else ""


def _sighting(wave: InWave) -> Sighting:
    return {
        "wave": wave.wave,
        "answers": wave.answers,
        "critical": wave.critical,
        "scored": wave.scored,
        "labels": wave.labels,
        "labelled": wave.labelled,
        "rate": wave.rate,
    }


def _quote(finding: Finding, quotable: Answers, excerpts: Excerpts) -> Quote | None:
    if not (example := most_telling(examples_of(finding, quotable))):
        return None
    words = {"quote": example.quote, "gloss": example.gloss}
    return {
        "excerpt": excerpts.seal(words, answer=example.key),
        "language": example.language,
        "product": example.product or "",
        "by_model": example.by_model,
    }


def _pages(finding: Finding, quotable: Answers, excerpts: Excerpts) -> Iterator[Page]:
    """A link is part of an answer, so each is taken from one that may be quoted."""
    audit = finding.audit
    detail, citations = Detail(finding, Sight.of(audit)), citations_in(audit, finding.seen.wave)
    named = [cited for cited in detail.sources if not cited.source.address.is_hidden]
    for cited in named[:MOST_PAGES]:
        codes = citations.filter(pl.col("page") == cited.source.page_id)["id"].to_list()
        if answer := quotable.filter(Among(F("code"), codes)).order_by("pk").first():
            yield {
                "excerpt": excerpts.seal({"page": cited.source.address.page}, answer=answer.pk),
                "kind": cited.source.kind.value,
                "answers": cited.answers,
                "labels": cited.labels,
                "others": cited.others,
            }


def _action(finding: Finding, excerpts: Excerpts) -> Action | None:
    if not (fix := finding.fix):
        return None
    words = {"owner": fix.owner, "action": fix.action or ""}
    return {
        "excerpt": excerpts.seal(words, note=fix.note_id) if fix.action else None,
        "fixed_on": fix.fixed_on.isoformat() if fix.fixed_on else None,
    }


def _marks(finding: Finding) -> Iterator[Mark]:
    for wave in finding.waves:
        for fix in wave.fixes:
            yield {"entity": _entity(finding), "wave": wave.wave, "fixed_on": str(fix.fixed_on)}
