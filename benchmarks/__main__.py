"""Runs the benchmarks and prints one Markdown table.

A benchmark is a module `bench_NAME.py` here, with `run(settings)` yielding `Comparison` rows.
"""

import importlib
import tempfile
from pathlib import Path

import click

from benchmarks.harness import Comparison, Measure, Settings

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
COLUMNS = ("Work", "GEO-1000", "Peer", "Peer's figures", "Times faster", "Target", "Memory ratio")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--scale", default=1.0, help="Multiply the size of the data by this.")
@click.option("--repeats", default=3, help="Take the fastest of this many runs of GEO-1000.")
@click.option("--peers/--no-peers", default=True, help="Also run the peers that are installed.")
def main(names: tuple[str, ...], scale: float, repeats: int, peers: bool) -> None:
    """Run the named benchmarks, or all of them."""
    _print_row(*COLUMNS)
    _print_row(*["---"] * len(COLUMNS))
    for name in names or NAMES:
        benchmark = importlib.import_module(f"benchmarks.bench_{name}")
        with tempfile.TemporaryDirectory() as folder:
            for comparison in benchmark.run(Settings(Path(folder), scale, repeats, peers)):
                _print_comparison(comparison)


def _print_comparison(row: Comparison) -> None:
    ours, theirs = row.ours, row.theirs
    _print_row(
        row.work,
        _figures(ours),
        row.peer,
        _figures(theirs) if theirs else "not run",
        f"{theirs.seconds / ours.seconds:.1f}" if theirs else "",
        f"{row.target:g}",
        f"{ours.megabytes / theirs.megabytes:.2f}"
        if theirs and ours.megabytes and theirs.megabytes
        else "",
    )


def _figures(measure: Measure) -> str:
    time = f"{measure.seconds:.2f} s" if measure.seconds >= 1 else f"{measure.seconds * 1e3:.3g} ms"
    return f"{time}, {measure.megabytes:,.0f} MB" if measure.megabytes else time


def _print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
