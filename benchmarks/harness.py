"""What the benchmarks share: timing a whole process, and a row of the table."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

GEO1000 = (sys.executable, "-m", "geo1000")


@dataclass(frozen=True)
class Settings:
    """`folder` is empty and temporary. `scale` multiplies the size of the data."""

    folder: Path
    scale: float
    repeats: int
    peers: bool


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float | None = None
    output: str = ""


@dataclass(frozen=True)
class Comparison:
    """`theirs` is None when the peer did not run. `target` is how many times faster we aim for."""

    work: str
    ours: Measure
    peer: str
    theirs: Measure | None
    target: float


def run_process(command: Sequence[str | Path], repeats: int = 1) -> Measure:
    """The fastest of `repeats` runs, with its peak memory and standard output."""
    return min((_run_once(command) for _ in range(repeats)), key=lambda run: run.seconds)


def _run_once(command: Sequence[str | Path]) -> Measure:
    # On Linux a child's peak starts from its parent's size, so a small launcher stands between.
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report")
        launcher = (sys.executable, "-S", Path(__file__).with_name("_launch.py"), report)
        run = subprocess.run([*launcher, *command], stdout=subprocess.PIPE, text=True, check=True)
        seconds, megabytes = map(float, report.read_text().split())
    return Measure(seconds, megabytes, run.stdout)
