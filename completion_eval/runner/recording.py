"""Asks a completer each query, and appends a line for it as soon as it is known."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

from completion_eval.completions.cases import nfc, shorter_prefixes
from completion_eval.completions.lines import problems
from completion_eval.runner.completers import Completer, CompleterFailed, Unavailable
from panels.tables.faults import BadInput, Fault
from panels.tables.source import damage_reported

LONGEST_WAIT = 60


@dataclass(frozen=True)
class Query:
    query: str
    prefix: str
    seen: bool | None = None
    language: str | None = None
    country: str | None = None


@dataclass(frozen=True)
class Runner:
    completer: Completer
    k: int = 10
    ladder: bool = True
    retries: int = 3

    def record(self, queries: Sequence[Query], out: Path) -> Iterator[int]:
        """Yields how many queries `out` holds: first from an earlier run, then after each one."""
        with damage_reported(str(out)):
            out.touch()
            done = self._resume(queries, out)
        yield done
        if done < len(queries):
            # Loading a model or opening a connection is not a query's latency.
            self._ask(queries[done].prefix)
        with out.open("a", encoding="utf-8", errors="backslashreplace", newline="\n") as lines:
            for number, query in enumerate(queries[done:], done + 1):
                lines.write(json.dumps(self._line(query), ensure_ascii=False) + "\n")
                lines.flush()
                yield number

    def _heading(self, query: Query) -> dict[str, Any]:
        """What a line must match for an interrupted run to go on from it."""
        heading = {"completer": self.completer.name, "k": self.k, "ladder": self.ladder}
        heading |= asdict(query)
        if self.completer.seen:
            heading["seen"] = self.completer.seen(nfc(query.query))
        return heading

    def _resume(self, queries: Sequence[Query], out: Path) -> int:
        done = size = 0
        with out.open("rb") as lines:
            for line in lines:
                if done == len(queries) or not _begins_alike(line, self._heading(queries[done])):
                    remedy = (
                        "This line is not from a run with these queries, completer and options. "
                        "Repeat the first command exactly, or write to a new file."
                    )
                    raise BadInput(Fault(str(out), remedy, row=done + 1))
                if line.endswith(b"\n"):
                    done += 1
                    size += len(line)
        os.truncate(out, size)  # Drops a line that the interruption cut short.
        return done

    def _line(self, query: Query) -> dict[str, Any]:
        line = self._heading(query)
        line["candidates"], line["latency_ms"] = self._ask(query.prefix)
        if self.ladder:
            line["deletion_ladder"] = dict(self._rungs(nfc(query.query)))
        if self.completer.logprobs:
            line["logprobs"] = self.completer.logprobs(query.query)
        if self.completer.local:
            line["peak_memory_bytes"] = peak_memory()
        if wrong := problems(line):
            raise CompleterFailed(" ".join(f"{name}: {remedy}" for name, remedy in wrong))
        return line

    def _rungs(self, query: str) -> Iterator[tuple[str, list[str]]]:
        for prefix in shorter_prefixes(query):
            candidates, _ = self._ask(prefix)
            yield prefix, candidates
            if query not in map(nfc, candidates):
                return

    def _ask(self, prefix: str) -> tuple[list[str], float]:
        """The candidates, and the milliseconds that the successful attempt took."""
        for attempt in count():
            started = perf_counter()
            try:
                candidates = self.completer.complete(prefix, self.k)
                break
            except Unavailable as error:
                if attempt == self.retries:
                    raise
                sleep(min(max(2**attempt, error.wait), LONGEST_WAIT))
        elapsed = perf_counter() - started
        if not isinstance(candidates, list) or not all(isinstance(c, str) for c in candidates):
            raise CompleterFailed("The candidates are not a list of strings.")
        return candidates[: self.k], round(elapsed * 1000, 3)


def _begins_alike(line: bytes, heading: dict[str, Any]) -> bool:
    opening = json.dumps(heading, ensure_ascii=False).removesuffix("}").encode()
    return line.startswith(opening) or opening.startswith(line)


def peak_memory() -> int | None:
    """The most memory that this process has held, in bytes. Windows does not say."""
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
