"""Prints one Markdown table, with a column for each shape. See docs/performance.md."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.harness import GEO1000, Measure, print_row, seconds_for
from benchmarks.sites import DATABASE, Site, new_site
from benchmarks.sweep.shapes import SHAPES

Timings = Iterator[tuple[str, str]]


@click.command()
@click.argument("shapes", nargs=-1, type=click.Choice(list(SHAPES)))
def main(shapes: tuple[str, ...]) -> None:
    """Time the named shapes, or all of them."""
    columns = {}
    for name in shapes or SHAPES:
        with TemporaryDirectory() as folder, new_site(Path(folder)) as site:
            site.prepare("growing:grown_site", *SHAPES[name])
            columns[name] = dict([*_requests(site), *_commands(site, Path(folder))])
    print_row(f"On {DATABASE}", *columns)
    print_row(*["---"] * (len(columns) + 1))
    for work in next(iter(columns.values())):
        print_row(work, *(column[work] for column in columns.values()))


def _requests(site: Site) -> Timings:
    for name, (seconds, queries) in site.prepare("timing:short_requests").items():
        yield name, f"{Measure(seconds)}, {queries} queries"
    for name in site.prepare("timing:long_requests"):
        yield name, str(site.measure("timing:long_request", name))
    for step in ("recomputing", "asking", "approving"):
        yield step.capitalize(), str(site.measure(f"timing:{step}"))


def _commands(site: Site, folder: Path) -> Timings:
    bundle, backup = site.prepare("timing:public_bundle"), folder / "backup.zip"
    with ExitStack() as serving:
        yield (
            "geo1000 serve",
            str(Measure(seconds_for(lambda: serving.enter_context(site.serving())))),
        )
    with new_site(folder) as empty:
        for where, *command in [
            (site, "verify", bundle),
            (site, "check"),
            (site, "backup", backup),
            (empty, "restore", backup),
            (empty, "load", bundle),
        ]:
            yield f"geo1000 {command[0]}", str(where.run(*GEO1000, *command))


if __name__ == "__main__":
    main()
