"""What the benchmarks share: timing, targets, and a row of the table."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

GEO1000 = (sys.executable, "-m", "geo1000")


@dataclass(frozen=True)
class Settings:
    """`folder` and whatever is put in `kept` last for the whole run."""

    folder: Path
    scale: float
    repeats: int
    peers: bool
    kept: ExitStack

    def scaled(self, size: int) -> int:
        return round(size * self.scale)


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float = 0
    output: str = ""
    # Shown in place of the time.
    rate: str = ""

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1e3:.3g} ms"
        return (self.rate or time) + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


@dataclass(frozen=True)
class Target:
    """Bounds on our figures, as multiples of the other side's. Zero sets no bound."""

    faster: float = 0
    most_time: float = 0
    most_memory: float = 0

    def __str__(self) -> str:
        return self._words("{:g}", self.faster, self.most_time, self.most_memory, "≤ ")

    def ratio(self, ours: Measure, theirs: Measure) -> str:
        time = ours.seconds / theirs.seconds
        memory = self.most_memory and ours.megabytes / theirs.megabytes
        return self._words("{:.3g}", 1 / time, time, memory)

    def is_met(self, ours: Measure, theirs: Measure) -> bool:
        return (
            ours.seconds * self.faster <= theirs.seconds
            and (not self.most_time or ours.seconds <= theirs.seconds * self.most_time)
            and (not self.most_memory or ours.megabytes <= theirs.megabytes * self.most_memory)
        )

    def _words(self, form: str, faster: float, time: float, memory: float, most: str = "") -> str:
        parts = [
            (self.faster, f"{form.format(faster)}× faster"),
            (self.most_time, f"{most}{form.format(time)}× the time"),
            (self.most_memory, f"{most}{form.format(memory)}× the memory"),
        ]
        return ", ".join(words for bound, words in parts if bound)


@dataclass(frozen=True)
class Comparison:
    """A side is None when it did not run."""

    work: str
    ours: Measure | None
    peer: str
    theirs: Measure | None
    target: Target


@dataclass(frozen=True)
class Result:
    """A row about something other than time. `met` is None where that cannot be told."""

    work: str
    ours: str
    peer: str
    theirs: str
    ratio: str
    target: str
    met: bool | None


def require_same(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"The work differs in {what}: {ours!s:.200} against {theirs!s:.200}")


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(timers: Sequence[Callable[[], float]], rounds: int) -> list[Measure]:
    """They take turns, so that a busy moment of the machine slows them alike."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [Measure(statistics.median(column)) for column in zip(*times, strict=True)]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def run_process(
    command: Sequence[str | Path], repeats: int = 1, environment: Mapping[str, str] | None = None
) -> Measure:
    """The fastest of `repeats` runs, with its peak memory and standard output."""
    runs = (_run_once(command, environment) for _ in range(repeats))
    return min(runs, key=lambda run: run.seconds)


def _run_once(command: Sequence[str | Path], environment: Mapping[str, str] | None) -> Measure:
    # On Linux a child's peak starts from its parent's size, so a small launcher stands between.
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report")
        launcher = (sys.executable, "-S", Path(__file__).with_name("_launch.py"), report)
        run = subprocess.run([*launcher, *command], env=environment, capture_output=True, text=True)
        if run.returncode:
            raise SystemExit(f"{command} failed:\n{run.stdout[-2000:]}{run.stderr}")
        seconds, megabytes = map(float, report.read_text().split())
    return Measure(seconds, megabytes, run.stdout)
