"""What reviewers' statements add to a stored audit's study. All of it becomes public."""

from dataclasses import replace

import msgspec
import polars as pl

from languages.assessments.states import States, gates_of
from languages.findings.answers import failing_answers
from languages.models import LocalDifference, Tracing
from panels.audits.models import Audit
from panels.core.database.bulk import select_frame
from panels.method.figures.gates import gates_against
from panels.method.figures.language_review import (
    IN_SHORTFALL,
    NOT_PASSED,
    Explained,
    ReviewRecord,
    Traced,
)
from panels.method.record import day
from panels.method.study import Study
from panels.method.vocabulary import FixOwner

FINDING = ["fact", "entity", "language", "wave"]


def with_review(audit: Audit, study: Study) -> Study:
    gates = gates_of(audit)
    explained = LocalDifference.objects.filter(audit=audit, fact__superseded_by=None)
    record = ReviewRecord(
        gates.changes,
        _traced(audit, study, gates.states),
        [
            Explained(one.country, one.language, day(one.made_at))
            for one in explained.order_by("country", "language")
        ],
    )
    return replace(
        study,
        languages={
            tag: replace(language, gates=gates.states[tag])
            for tag, language in study.languages.items()
        },
        record={**study.record, **msgspec.to_builtins(record)},
    )


def _traced(audit: Audit, study: Study, states: States) -> list[Traced]:
    """A tracing counts only while the gates allow it."""
    standing = [
        (one.fact_id, one.entity_id, one.language, one.wave, one.owner)
        for one in Tracing.objects.filter(audit=audit)
        if not gates_against(FixOwner(one.owner), states[one.language])
    ]
    if not standing:
        return []
    owners = pl.DataFrame(
        standing, dict.fromkeys([*FINDING, "owner"], pl.String), orient="row", strict=False
    )
    answers = failing_answers(audit).filter(language__in=set(owners["language"]))
    # Only the study's own rows count, whatever was judged or removed since it was read.
    failing = pl.col("outcome").is_in(NOT_PASSED) if audit.is_question_audit else IN_SHORTFALL
    shortfall = study.observations.filter(failing, pl.col("invalid").is_null())
    counted = (
        select_frame(answers, {"id": "code"} | {name: name for name in FINDING})
        .join(shortfall, on="id", how="semi")
        .join(owners, on=FINDING, nulls_equal=True)
        .group_by("language", "owner")
        .len()
    )
    return [Traced(tag, FixOwner(owner), count) for tag, owner, count in sorted(counted.rows())]
