"""One query with its suggestions, and where the query stands among them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl

from completion_eval.cautions import Caution, raised
from completion_eval.completions.lines import REQUIRED, read_lines
from completion_eval.completions.metrics import IDENTITY, Scores
from panels.tables.faults import Unreadable
from panels.tables.source import Source
from panels.tables.spelling import normalize

SHORTEST_PREFIX = 2
SCORES = pl.Schema(
    {
        "row": pl.UInt32(),
        **dict.fromkeys(IDENTITY, pl.String()),
        "seen": pl.String(),
        **dict.fromkeys(("rank", "partial_rank", "recovered", "deletable", "tokens"), pl.UInt32()),
        "short_ladder": pl.Boolean(),
        "logprob": pl.Float64(),
        "latency_ms": pl.Float64(),
        "peak_memory_bytes": pl.Float64(),
    }
)

nfc = partial(normalize, "NFC")


@dataclass(frozen=True)
class Completion:
    query: str
    candidates: Sequence[str]
    prefix: str | None = None
    deletion_ladder: Mapping[str, Sequence[str]] | None = None
    logprobs: Sequence[float] | None = None
    latency_ms: float | None = None
    peak_memory_bytes: float | None = None
    seen: bool | None = None
    language: str | None = None
    country: str | None = None
    row: int | None = None


def read_completions(source: Source | Path) -> Scores:
    source = Source.at(source) if isinstance(source, Path) else source
    return score((Completion(**fields) for fields in read_lines(source, REQUIRED)), source.name)


def score(completions: Iterable[Completion], name: str = "completions") -> Scores:
    from panels.method import names  # Slow to import, and a TREC run has no use for it.

    language, country = _grouping(names.language_tag), _grouping(names.country_code)
    queries = pl.DataFrame(
        (
            _ranks(case) | {"language": language(case.language), "country": country(case.country)}
            for case in completions
        ),
        SCORES,
    )
    cautions = {
        Caution.SHORT_LADDERS: int(queries["short_ladder"].sum()),
        Caution.REPEATS: queries.height - queries.n_unique(IDENTITY),
    }
    return Scores(name, queries, raised(cautions))


def _grouping(code: Callable[[str], str]) -> Callable[[str | None], str | None]:
    """Joins "Germany" with "DE", and keeps a log's own groups, such as "Other Country"."""

    @cache
    def group(text: str | None) -> str | None:
        try:
            return code(text) if text else None
        except Unreadable:
            return text

    return group


def _ranks(case: Completion) -> dict[str, Any]:
    query = nfc(case.query)
    ranked = list(enumerate(map(nfc, case.candidates), 1))
    return {
        "row": case.row,
        "query": query,
        "prefix": case.prefix and nfc(case.prefix),
        "seen": None if case.seen is None else "seen" if case.seen else "unseen",
        "rank": next((rank for rank, text in ranked if text == query), None),
        "partial_rank": next(
            (rank for rank, text in ranked if f"{query} ".startswith(f"{text} ")), None
        ),
        "logprob": math.fsum(case.logprobs) if case.logprobs else None,
        "tokens": len(case.logprobs) if case.logprobs else None,
        "latency_ms": case.latency_ms,
        "peak_memory_bytes": case.peak_memory_bytes,
        **({} if case.deletion_ladder is None else _recovery(query, case.deletion_ladder)),
    }


def shorter_prefixes(query: str) -> Iterator[str]:
    return (query[:length] for length in range(len(query) - 1, SHORTEST_PREFIX - 1, -1))


def _recovery(query: str, ladder: Mapping[str, Sequence[str]]) -> dict[str, int | bool]:
    rungs = {nfc(prefix): candidates for prefix, candidates in ladder.items()}
    recovered, short = 0, False
    for prefix in shorter_prefixes(query):
        if (short := prefix not in rungs) or query not in map(nfc, rungs[prefix]):
            break
        recovered += 1
    deletable = max(len(query) - SHORTEST_PREFIX, 0)
    return {"recovered": recovered, "deletable": deletable, "short_ladder": short}
