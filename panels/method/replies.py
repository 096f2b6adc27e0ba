"""The right of reply: what a study's record says of it, and what the card shows.

Only failures are disputed, so a second look can only raise a score. The card's own figures
therefore stay as first judged, and those with the upheld disputes applied stand beside them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, Literal, TypedDict

import msgspec
import polars as pl

from panels.method.estimator import Score
from panels.method.figures.scores import assess_population
from panels.method.questions.cells import PRODUCT, Cells
from panels.method.questions.figures import parts_by
from panels.method.record import Count, Part, damaged, read_part
from panels.method.study import Study
from panels.method.tally import Tally
from panels.method.vocabulary import SCORED, DisputeState, Outcome

REPLIES = "right_of_reply"  # in the record, and on the card
FAILURES = tuple(outcome for outcome in SCORED if outcome != Outcome.PASS)


class Dispute(Part):
    observation: str
    state: DisputeState


class Reply(Part):
    """One link that was sent, and all that came back through it."""

    party: Literal["product", "entity"]
    name: str
    first_wave: Count
    last_wave: Count
    sent_on: date
    deadline: date
    finished_on: date | None = None
    revoked_on: date | None = None
    statement: str | None = None
    statement_erased_because: str | None = None
    disputes: list[Dispute] = []


class ReplyRecord(msgspec.Struct):
    right_of_reply: list[Reply] = []


class DisputedScore(TypedDict):
    """A population audit has one, of all its waves, and names no wave, entity or product."""

    wave: int | None
    entity: str | None
    product: str | None
    disputed: int
    upheld: int
    first: Score | None
    applied: Score | None


class ReplyFigures(TypedDict):
    replies: list[dict[str, Any]]
    scores: list[DisputedScore]


def reply_figures(study: Study) -> ReplyFigures:
    replies = read_part(study.record, ReplyRecord).right_of_reply
    disputes = [dispute for reply in replies for dispute in reply.disputes]
    return {"replies": list(map(_counted, replies)), "scores": list(_scores(study, disputes))}


def replies_on(card: Mapping[str, Any]) -> ReplyFigures | None:
    """Only the card of an audit that made a link has them."""
    return card.get(REPLIES)


def with_other_ids(record: Mapping[str, Any], old: pl.Series, new: pl.Series) -> Mapping[str, Any]:
    """For a study whose observations are numbered anew."""
    if not record.get(REPLIES):
        return record
    replies = read_part(record, ReplyRecord).right_of_reply
    disputed = old.is_in([one.observation for reply in replies for one in reply.disputes])
    ids = dict(zip(old.filter(disputed), new.filter(disputed), strict=True))
    for reply in replies:
        renamed = (Dispute(ids.get(one.observation, ""), one.state) for one in reply.disputes)
        reply.disputes = sorted(renamed, key=lambda one: (one.observation, one.state))
    return {**record, REPLIES: msgspec.to_builtins(replies)}


def _counted(reply: Reply) -> dict[str, Any]:
    states = Counter(dispute.state for dispute in reply.disputes)
    counts = {"made": states.total()} | {state.value: states[state] for state in DisputeState}
    return {**msgspec.to_builtins(reply), "disputes": counts}


def _scores(study: Study, disputes: list[Dispute]) -> Iterator[DisputedScore]:
    """An answer that two parties disputed counts once, and passes if either dispute is upheld."""
    if not disputes:
        return
    named = {one.observation for one in disputes}
    upheld = pl.col("id").is_in([d.observation for d in disputes if d.state == DisputeState.UPHELD])
    rows = study.completed().filter(pl.col("id").is_in(named)).with_columns(upheld=upheld)
    if rows.height < len(named):
        raise damaged("a dispute names no observation")
    if not set(rows.filter("upheld")["outcome"]) <= set(FAILURES):
        raise damaged("an upheld dispute is not of a failure")
    passed = pl.lit(Outcome.PASS.value, pl.Enum(Outcome))
    outcome = pl.when(upheld).then(passed).otherwise("outcome")
    changed = replace(study, observations=study.observations.with_columns(outcome=outcome))
    first = _scores_by_place(study)
    applied = _scores_by_place(changed) if rows["upheld"].any() else first
    if not study.header.is_question_audit:
        rows = rows.with_columns(**dict.fromkeys(PRODUCT, pl.lit(None)))
    places = rows.group_by(PRODUCT).agg(pl.len(), pl.sum("upheld"))
    for wave, entity, product, disputed, passes in sorted(places.iter_rows()):
        yield {
            "wave": wave,
            "entity": entity,
            "product": product,
            "disputed": disputed,
            "upheld": passes,
            "first": first.get((wave, entity, product)),
            "applied": applied.get((wave, entity, product)),
        }


def _scores_by_place(study: Study) -> dict[tuple[Any, ...], Score | None]:
    if not study.header.is_question_audit:
        return {(None, None, None): assess_population(Tally.of(study))[0].shown()["score"]}
    parts = parts_by(Cells.of(study).table.filter("judged"), PRODUCT, study.header.thresholds)
    return {place: part.assessment.shown()["score"] for place, part in parts.items()}
