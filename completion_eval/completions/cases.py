"""One query with its suggestions: read from JSON Lines, checked and ranked."""

import json
import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl

from completion_eval.cautions import Caution, raised
from completion_eval.completions.metrics import IDENTITY, LOWEST_LOGPROB, Scores
from panels.method import limits
from panels.method.faults import MOST_FAULTS, Amount, BadInput, Fault, Phrase, Unreadable
from panels.method.source import Source
from panels.method.vocabulary import N_

SHORTEST_PREFIX = 2
LONGEST_QUERY = 10_000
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

nfc = partial(unicodedata.normalize, "NFC")


def _is_text(value: Any) -> bool:
    # JSON can spell half of a surrogate pair, which is no character.
    return isinstance(value, str) and value == value.encode(errors="replace").decode()


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _is_within(value: Any, least: float, most: float) -> bool:
    return type(value) in {int, float} and least <= value <= most


TEXT = _is_text, N_("Give text in quotation marks.")
AMOUNT = partial(_is_within, least=0, most=1e18), N_("Give a number, 0 or more.")
REQUIRED = ("query", "candidates")
FIELDS: Mapping[str, tuple[Callable[[Any], bool], str]] = {
    "query": (
        lambda value: _is_text(value) and 0 < len(value) <= LONGEST_QUERY,
        Phrase(
            N_("Give the right completion as text of 1 to %(most)s characters."),
            most=Amount(LONGEST_QUERY),
        ),
    ),
    "candidates": (_is_texts, N_("Give a list of texts, best first. The list may be empty.")),
    "prefix": TEXT,
    "deletion_ladder": (
        lambda value: isinstance(value, dict) and all(map(_is_texts, value.values())),
        N_("Give an object from each shorter prefix to its list of candidates."),
    ),
    "logprobs": (
        lambda value: (
            isinstance(value, list) and all(_is_within(item, LOWEST_LOGPROB, 0) for item in value)
        ),
        Phrase(
            N_("Give a list of natural logarithms of probabilities, from %(least)s to 0."),
            least=LOWEST_LOGPROB,
        ),
    ),
    "latency_ms": AMOUNT,
    "peak_memory_bytes": AMOUNT,
    "seen": (lambda value: isinstance(value, bool), N_("Give true or false.")),
    "language": TEXT,
    "country": TEXT,
}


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


def read_lines(source: Source, required: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each line's known fields and its `row`. Faults are raised together, after the last line."""
    faults = []
    found = False
    for row, line in enumerate(_lines(source), 1):
        limits.check_rows(source.name, row)
        if not line.strip():
            continue
        found = True
        if (fields := _parsed(line)) is None:
            remedy = N_("Put one whole JSON object on each line. A TREC run needs its judgments.")
            faults.append(Fault(source.name, remedy, row, value=line.decode(errors="replace")))
        elif wrong := problems(fields, required):
            faults += [
                Fault(source.name, remedy, row, name, str(fields[name]) if name in fields else None)
                for name, remedy in wrong
            ]
        else:
            yield {name: fields[name] for name in FIELDS.keys() & fields.keys()} | {"row": row}
        if len(faults) > MOST_FAULTS:
            break
    if not found:
        faults.append(Fault(source.name, N_("This is empty. It needs a line for each query.")))
    if faults:
        raise BadInput(faults)


def problems(
    fields: Mapping[str, Any], required: Sequence[str] = REQUIRED
) -> list[tuple[str, str]]:
    """The fields that are missing or wrong, each with its remedy."""
    return [
        (name, remedy)
        for name, (is_valid, remedy) in FIELDS.items()
        if (name in required or fields.get(name) is not None) and not is_valid(fields.get(name))
    ]


def _lines(source: Source) -> Iterator[bytes]:
    unfinished = b""
    for block in source.utf8_blocks():
        *lines, unfinished = (unfinished + block).split(b"\n")
        limits.check_size(source.name, len(unfinished), limits.ROW_BYTES)
        yield from lines
    yield unfinished


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        fields = json.loads(line.decode())
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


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
