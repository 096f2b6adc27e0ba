"""What `geo1000 run` says before and after a wave."""

import os
from collections import Counter
from collections.abc import Iterator

from panels.audits.design.askings import askings
from panels.audits.models import Wave
from panels.collecting.connections.costs import in_dollars
from panels.collecting.runs.actions import plan_of
from panels.collecting.runs.progress import LaneProgress, Progress
from panels.collecting.runs.quotes import Quote


def quote_lines(wave: Wave, quote: Quote) -> Iterator[str]:
    cost = ("at least " if quote.unpriced else "") + in_dollars(quote.likely_cost)
    yield f"{wave} of “{wave.audit}” needs {quote.requests:,} requests. Likely cost: {cost}."
    for line in quote.lines:
        cost = "no price is known" if line.likely_cost is None else in_dollars(line.likely_cost)
        yield f"  {line.connection} ({line.model}): {line.requests:,} requests, {cost}"
        if variable := line.connection.key_variable:
            address = line.connection.base_url or "its provider"
            unset = "" if os.environ.get(variable) else " That variable is not set."
            yield f"    It sends the key in {variable} to {address}.{unset}"
    cap = plan_of(wave.audit).max_cost
    yield (
        "There is no cap. Set one with max_cost."
        if cap is None
        else f"The cap is {in_dollars(cap)}."
    )
    if cap is not None and quote.most_for_one:
        yield (
            f"One request could cost up to {in_dollars(quote.most_for_one)} (see max_tokens), "
            "and is sent only while the cap has room for that."
        )


def size_lines(wave: Wave) -> Iterator[str]:
    """No weighting makes answers worth more than their number, so these are certain."""
    answers: Counter[str] = Counter()
    for asking in askings(wave.audit, wave.number):
        if asking.entity and asking.language.judged:
            answers[asking.entity.name] += asking.repeats
    needed = wave.audit.header.thresholds.exploratory
    few = {name: number for name, number in answers.items() if number < needed}
    for name, number in few.items():
        yield f"{name} gets no score: that takes {needed:g} answers a product, and it has {number}."
    if few:
        remedy = "add questions or raise repeats" if wave.number == 1 else "add questions"
        yield f"That is enough for findings and counts. For scores, first {remedy}."


def progress_line(progress: Progress) -> str:
    return f"{progress.answered:,} of {progress.planned:,} replies, {in_dollars(progress.cost)}"


def summary_lines(progress: Progress) -> Iterator[str]:
    wave = progress.run.wave
    yield f"{wave} is {'closed' if wave.closed_at else 'still open'}: {progress_line(progress)}."
    for one in progress.lanes:
        yield from _lane_lines(one)
    if progress.unseen_cost:
        unseen = in_dollars(progress.unseen_cost)
        yield f"The cap counts {unseen} more, for requests whose replies never came."
    if progress.can_resume:
        yield "Run the command again to finish what is missing."


def _lane_lines(one: LaneProgress) -> Iterator[str]:
    lane = one.lane
    cost = "no price is known" if one.is_unpriced else in_dollars(lane.cost)
    yield f"  {lane}: {lane.answered:,} of {lane.planned:,}, {cost}"
    if one.pause:
        yield f"    Paused. {one.pause_cause}"
    if one.failures:
        yield "    Failed requests. " + "; ".join(f"{kind}: {n:,}" for kind, n in one.failures)
    if one.set_aside + one.ended:
        yield f"    Missing for now: {one.set_aside:,}. Missing for good: {one.ended:,}."
    if one.last_failure and lane.answered < lane.planned:
        # A provider's words must not steer the terminal.
        yield "    Last failure: " + "".join(filter(str.isprintable, one.last_failure))
