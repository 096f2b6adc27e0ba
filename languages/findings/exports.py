from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse

from languages.findings.finding import Finding
from languages.findings.frames import Sight
from languages.findings.reading import findings_in, quoted
from panels.core.downloads import table_download

HEADER = [
    *("key", "entity", "fact", "questions", "quote", "quoted_by", "gloss", "course"),
    *("fix_owner", "fix_action", "fixed_on", "wave", "answers", "critical", "scored"),
    *("rate", "rate_low", "rate_high", "model_labels", "model_labels_overturned", "model_labelled"),
]


def findings_download(sight: Sight, extension: str) -> StreamingHttpResponse:
    """A row for each finding and wave."""
    rows = [row for finding in quoted(findings_in(sight), sight) for row in _rows(finding)]
    return table_download(f"{sight.audit.slug}-findings", extension, HEADER, rows)


def _rows(finding: Finding) -> Iterator[list[Any]]:
    example, fix = finding.example, finding.fix
    by = "model" if example and example.by_model else "judge"
    whole = [
        finding.key,
        finding.entity and finding.entity.name,
        finding.fact and finding.fact.statement,
        "; ".join(finding.questions),
        *((example.quote, by, example.gloss) if example else [None] * 3),
        finding.course.name,
        *((fix.owner, fix.action, fix.fixed_on) if fix else [None] * 3),
    ]
    for one in finding.waves:
        rate = [one.rate["value"], one.rate["low"], one.rate["high"]] if one.rate else [None] * 3
        labels = one.labels, one.overturned, one.labelled
        yield [*whole, one.wave, one.answers, one.critical, one.scored, *rate, *labels]
