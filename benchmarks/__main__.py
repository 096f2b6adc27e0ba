"""Runs the benchmarks and prints one Markdown table. See docs/performance.md.

A benchmark is a module `bench_NAME.py` here, with `run(settings)` yielding the table's rows.
"""

import importlib
from contextlib import ExitStack
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.harness import Comparison, Result, Settings, print_row

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
COLUMNS = ("Work", "GEO-1000", "Compared with", "Its figures", "Ratio", "Target", "Result")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--scale", default=1.0, help="Multiply the size of the data by this.")
@click.option("--repeats", default=3, help="Take the fastest of this many runs of a long job.")
@click.option("--peers/--no-peers", default=True, help="Also run the peers that are installed.")
def main(names: tuple[str, ...], scale: float, repeats: int, peers: bool) -> None:
    """Run the named benchmarks, or all of them."""
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    with TemporaryDirectory() as folder, ExitStack() as kept:
        settings = Settings(Path(folder), scale, repeats, peers, kept)
        for name in names or NAMES:
            for row in importlib.import_module(f"benchmarks.bench_{name}").run(settings):
                *cells, met = astuple(_result_of(row) if isinstance(row, Comparison) else row)
                print_row(*cells, {True: "met", False: "**missed**", None: ""}[met])


def _result_of(row: Comparison) -> Result:
    theirs, ratio, met = "not run", "", None
    if row.ours and row.theirs:
        theirs, ratio = str(row.theirs), row.target.ratio(row.ours, row.theirs)
        met = row.target.is_met(row.ours, row.theirs)
    return Result(
        row.work, str(row.ours or "not run"), row.peer, theirs, ratio, str(row.target), met
    )


if __name__ == "__main__":
    main()
