"""From each query's ranks to a run's figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Any

import polars as pl

from completion_eval.means import Mean, bounded_mean, moments, paired_difference
from panels.tables.faults import MOST_FAULTS, N_, BadInput, Fault, Phrase

TOP_K = (1, 5, 10)
LAST_RANK = 10**9
BREAKDOWNS = ("seen", "language", "country")
PERCENTILES = (50, 90, 95, 99)
LOWEST_LOGPROB = -700  # Beyond this, exp() leaves the floating-point range.
IDENTITY = ("query", "prefix", "language", "country")


@dataclass(frozen=True)
class Scores:
    """A row for each query. A TREC run has only the columns `query` and `rank` (null: a miss)."""

    name: str
    queries: pl.DataFrame
    cautions: Mapping[str, int] = field(default_factory=dict)

    def has(self, column: str) -> bool:
        return column in self.queries.columns and self.queries[column].count() > 0


def report(
    scores: Scores, top_k: Sequence[int] = TOP_K, cutoff: int | None = None
) -> dict[str, Any]:
    """Every metric that the run's fields allow; the others are None."""
    sums = _sums(scores, top_k, cutoff)
    return {
        **_figures(scores.queries.select(sums).row(0, named=True), top_k),
        "cutoff": cutoff,
        "by": {
            column: {
                group[column]: _figures(group, top_k)
                for group in scores.queries.group_by(pl.col(column).fill_null(""))
                .agg(sums)
                .sort(["count", column], descending=[True, False])
                .iter_rows(named=True)
            }
            for column in BREAKDOWNS
            if scores.has(column)
        },
        "latency_ms": _latency(scores),
        "peak_memory_bytes": (
            scores.queries["peak_memory_bytes"].max() if scores.has("peak_memory_bytes") else None
        ),
        "cautions": dict(scores.cautions),
    }


def compare(
    first: Scores, second: Scores, top_k: Sequence[int] = TOP_K, cutoff: int | None = None
) -> dict[str, Any]:
    """Second minus first on the same queries, whatever their order."""
    before, after = _paired(first, second)
    shared = _metrics(first, top_k, cutoff).keys() & _metrics(second, top_k, cutoff).keys()
    differences = {
        name: paired_difference(
            before.select(metric).to_series(),
            after.select(metric).to_series(),
            span=before.select(pl.max("deletable")).item() if name == "mrl" else 1,
        )
        for name, metric in _metrics(first, top_k, cutoff).items()
        if name in shared
    }
    return {"first": first.name, "second": second.name, "differences": differences}


def _metrics(scores: Scores, top_k: Sequence[int], cutoff: int | None) -> dict[str, pl.Expr]:
    """Each query's value on each metric that is a mean."""

    def reciprocal(column: str) -> pl.Expr:
        rank = pl.col(column)
        return pl.when(True if cutoff is None else rank <= cutoff).then(1 / rank).fill_null(0)

    metrics = {f"top_{k}": (pl.col("rank") <= k).fill_null(False) for k in top_k}
    metrics["mrr"] = reciprocal("rank")
    if "partial_rank" in scores.queries.columns:
        metrics["pmrr"] = reciprocal("partial_rank")
    if scores.has("recovered"):
        metrics["mrl"] = pl.col("recovered")
    return metrics


def _sums(scores: Scores, top_k: Sequence[int], cutoff: int | None) -> list[pl.Expr]:
    sums = [pl.len().alias("count")]
    sums += [
        moments(metric).alias(name) for name, metric in _metrics(scores, top_k, cutoff).items()
    ]
    if scores.has("recovered"):
        sums.append(pl.max("deletable"))
    if scores.has("tokens"):
        logprob, tokens = pl.col("logprob"), pl.col("tokens")
        loss = -logprob.sum() / tokens.sum()
        residuals = ((logprob + loss * tokens) ** 2).sum()
        sums.append(
            pl.struct(loss=loss, spread=residuals.sqrt() / tokens.sum(), n=tokens.count()).alias(
                "perplexity"
            )
        )
    return sums


def _figures(sums: Mapping[str, Any], top_k: Sequence[int]) -> dict[str, Any]:
    tops = {str(k): bounded_mean(sums[f"top_{k}"], 0, 1) for k in top_k}
    others = {
        "mrr": bounded_mean(sums["mrr"], 0, 1),
        "pmrr": bounded_mean(sums["pmrr"], 0, 1) if "pmrr" in sums else None,
        "mrl": bounded_mean(sums["mrl"], 0, sums["deletable"]) if "mrl" in sums else None,
        "perplexity": _perplexity(**sums["perplexity"]) if "perplexity" in sums else None,
    }
    return {
        "count": sums["count"],
        "top_k": {k: mean and mean["value"] for k, mean in tops.items()},
        **{name: mean and mean["value"] for name, mean in others.items()},
        "intervals": {"top_k": tops, **others},
    }


def _perplexity(loss: float, spread: float, n: int) -> Mean | dict[str, Any] | None:
    """The interval is a ratio estimator's, with the query and not the token as the unit."""
    if n == 0:
        return None
    if n == 1:
        return {"value": exp(loss), "low": None, "high": None, "n": n}
    from scipy.special import stdtrit  # Slow to import, and most runs have no logprobs.

    margin = stdtrit(n - 1, 0.975) * spread * (n / (n - 1)) ** 0.5
    return Mean(
        value=exp(loss),
        low=exp(max(loss - margin, 0)),
        high=exp(min(loss + margin, -LOWEST_LOGPROB)),
        n=n,
    )


def _latency(scores: Scores) -> dict[str, float] | None:
    if not scores.has("latency_ms"):
        return None
    latency = pl.col("latency_ms")
    percentiles = {f"p{share}": latency.quantile(share / 100, "linear") for share in PERCENTILES}
    return scores.queries.select(**percentiles, max=latency.max(), n=latency.count()).row(
        0, named=True
    )


def _paired(first: Scores, second: Scores) -> tuple[pl.DataFrame, pl.DataFrame]:
    if first.queries.columns != second.queries.columns:
        raise BadInput(Fault(second.name, "A TREC run can be compared only with another TREC run."))
    identity = [column for column in IDENTITY if column in first.queries.columns]
    key = [*identity, "repeat"]
    before, after = (
        scores.queries.with_columns(repeat=pl.int_range(pl.len()).over(identity))
        for scores in (first, second)
    )
    remedy = N_(
        "%(run)s lacks this query with this prefix, language and country. "
        "Compare runs on the same queries."
    )
    faults = [
        Fault(
            holder.name,
            Phrase(remedy, run=other.name),
            row=alone.get("row"),
            column="query",
            value=alone["query"],
        )
        for holder, other, ours, theirs in (
            (first, second, before, after),
            (second, first, after, before),
        )
        for alone in ours.join(theirs, key, how="anti", nulls_equal=True)
        .head(MOST_FAULTS + 1)
        .iter_rows(named=True)
    ]
    if faults:
        raise BadInput(faults)
    return before.sort(key), after.sort(key)
