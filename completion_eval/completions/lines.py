"""Completions as JSON Lines, with each field checked."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from completion_eval.completions.metrics import LOWEST_LOGPROB
from panels.tables.faults import MOST_FAULTS, N_, Amount, BadInput, Fault, Phrase
from panels.tables.json_text import decode_json
from panels.tables.source import Source

LONGEST_QUERY = 10_000
NOT_LINES = N_(
    "This is not JSON Lines, with one whole object on each line. A table of answers goes to an"
    " evaluation of answers, and a TREC run needs its judgments."
)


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


def read_lines(source: Source, required: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each line's known fields and its `row`. Faults are raised together, after the last line."""
    faults = []
    found = False
    for row, line in _lines(source):
        fields = _parsed(source.name, line)
        if not found and not (fields or line.lstrip().startswith(b'{"')):
            raise BadInput(Fault(source.name, NOT_LINES, row, value=_shown(line)))
        if not found and fields and "outcome" in fields and fields.keys().isdisjoint(required):
            remedy = N_(
                "This file holds answers, not completions. Add it to an evaluation of answers,"
                " or use `geo1000 eval answers`."
            )
            raise BadInput(Fault(source.name, remedy))
        found = True
        if fields is None:
            remedy = N_("Put one whole JSON object on each line.")
            faults.append(Fault(source.name, remedy, row, value=_shown(line)))
        elif wrong := problems(fields, required):
            faults += [
                Fault(source.name, remedy, row, name, _as_written(fields, name))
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


def _as_written(fields: Mapping[str, Any], name: str) -> str | None:
    """With its quotation marks, which may be all that is wrong with a number."""
    return json.dumps(fields[name], ensure_ascii=False) if name in fields else None


def _lines(source: Source) -> Iterator[tuple[int, bytes]]:
    """Those that hold anything, with their numbers."""
    count = 0
    for block in source.line_blocks():
        lines = block.splitlines()
        source.check_rows(count + len(lines))
        yield from ((row, line) for row, line in enumerate(lines, count + 1) if line.strip())
        count += len(lines)


def _shown(line: bytes) -> str:
    return line.decode(errors="replace").strip()


def _parsed(file: str, line: bytes) -> dict[str, Any] | None:
    try:
        fields = decode_json(file, line)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
