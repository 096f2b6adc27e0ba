"""`geo1000 eval`. Each subcommand imports its own code, since start-up is much of a short run."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from geo1000.commands.options import encoding

if TYPE_CHECKING:
    from panels.tables.source import Source

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
COUNT = click.IntRange(min=0, max=10**9)
RANK = click.IntRange(min=1, max=10**9)
TOKEN_VARIABLE = "GEO1000_COMPLETER_TOKEN"  # noqa: S105
OBJECTS_BETWEEN_COLLECTIONS = 100_000
INTERVALS = "Ranges are 95% intervals."

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def pairs(flag: str, name: str, metavar: str, help_text: str) -> Callable[[Any], Any]:
    def read(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
        if not all("=" in pair for pair in given):
            raise click.BadParameter(f"Write it as {metavar}.")
        return dict(pair.split("=", 1) for pair in given)

    return click.option(flag, name, metavar=metavar, multiple=True, callback=read, help=help_text)


def share(text: str) -> float:
    value = float(text.strip("%").replace(",", ".")) / (100 if "%" in text else 1)
    if not 0 <= value <= 1:
        raise ValueError("Give a share from 0 to 1, such as 0.7 or 70%.")
    return value


def check_among(flag: str, given: Iterable[str], known: Iterable[str]) -> None:
    choice = click.Choice(list(known))
    for name in given:
        choice.convert(name, click.Option([flag]), None)


def source(file: Path, encoding: str | None) -> "Source":
    from panels.tables.source import Source

    return Source.at(file).unless_unicode(encoding)


@click.group()
def command() -> None:
    """Evaluate an assistant's answers, or a completer's suggestions."""
    # Searching the libraries' objects for cycles, on the way in and out, is a sixth of a short run.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@command.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@as_json
@click.option("--min-coverage", type=share, help="Accept only this coverage or more, such as 0.7.")
@click.option("--max-wrong", type=COUNT, help="Accept only this many wrong answers or fewer.")
@click.option("--max-critical", type=COUNT, help="Accept only this many Critical answers or fewer.")
@pairs("--column", "columns", "NAME=HEADER", "Read a column from another header: outcome=grade.")
@pairs("--value", "outcomes", "LABEL=OUTCOME", "Read a label as an outcome: A=correct.")
@click.option("--number-rows", is_flag=True, help="Tell questions apart by their order.")
@click.option("--baseline", help="Compare the other settings with this one, not with the first.")
@click.option("--sheet", help="Of a workbook. By default, the one that has the columns.")
@encoding
def answers(
    files: tuple[Path, ...],
    as_json: bool,
    columns: dict[str, str],
    outcomes: dict[str, str],
    number_rows: bool,
    baseline: str | None,
    sheet: str | None,
    encoding: str | None,
    **limits: Any,
) -> None:
    """Coverage and accuracy of settings that were asked the same questions."""
    from completion_eval.answers import AnswersFile, Rule, read_answers, report
    from completion_eval.answers.reading import EXPECTED

    check_among("--column", columns, (column.name for column in EXPECTED))
    values = {"outcome": outcomes}
    tables = (replace(source(file, encoding), sheet=sheet) for file in files)
    results = read_answers(*(AnswersFile(table, columns, values, number_rows) for table in tables))
    check_among("--baseline", [baseline] if baseline else [], results.settings)
    figures = report(results, Rule(**limits), baseline)
    if as_json:
        click.echo(json.dumps(figures, indent=2))
        return
    from completion_eval.answers.sections import sections
    from completion_eval.terminal import show
    from completion_eval.wording import Wording

    show(sections(figures, Wording()))
    click.echo(INTERVALS)


@command.command()
@click.argument("file", type=FILE)
@click.option("--qrels", type=FILE, help="TREC judgments. FILE is then a TREC run.")
@as_json
@click.option(
    "-k", "top_k", type=RANK, multiple=True, help="Give top-k for this k.  [default: 1, 5, 10]"
)
@click.option("--cutoff", type=RANK, help="In MRR and PMRR, a rank past this is a miss.")
@click.option("--baseline", type=FILE, help="Compare with this run on the same queries.")
@encoding
def completions(
    file: Path,
    qrels: Path | None,
    as_json: bool,
    top_k: tuple[int, ...],
    cutoff: int | None,
    baseline: Path | None,
    encoding: str | None,
) -> None:
    """Ranking metrics of a completer's suggestions, from JSON Lines or a TREC run."""
    from completion_eval.completions import compare, read_completions, read_trec, report
    from completion_eval.completions.metrics import TOP_K

    ks = sorted(set(top_k or TOP_K))
    files = [source(run, encoding) for run in (baseline, file) if run]
    runs = [
        read_trec(run, source(qrels, encoding)) if qrels else read_completions(run) for run in files
    ]
    comparisons = [compare(runs[0], runs[1], ks, cutoff)] if baseline else []
    reports = {run.name: report(run, ks, cutoff) for run in runs}
    if as_json:
        click.echo(json.dumps(reports[str(file)] | {"comparisons": comparisons}, indent=2))
        return
    from completion_eval.completions.sections import sections
    from completion_eval.terminal import show
    from completion_eval.wording import Wording

    show(sections(reports, comparisons, Wording()))
    click.echo(INTERVALS)


@command.command()
@click.argument("queries", type=FILE)
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--python", "function", metavar="MODULE:FUNCTION", help="Call a Python function.")
@click.option("--url", help=f"Post to an endpoint, with the bearer token in {TOKEN_VARIABLE}.")
@click.option("--popular", type=FILE, help="Suggest the most frequent queries of this log.")
@pairs("--column", "columns", "NAME=HEADER", "Read the log's query or count from another header.")
@click.option("-k", type=RANK, default=10, show_default=True, help="Candidates to ask for.")
@click.option("--ladder/--no-ladder", default=True, help="Also ask the shorter prefixes, for MRL.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    default=10,
    show_default=True,
    help="Seconds for a request.",
)
@click.option(
    "--retries", type=click.IntRange(0, 100), default=3, show_default=True, help="For each request."
)
@encoding
def run(
    queries: Path,
    out: Path,
    function: str | None,
    url: str | None,
    popular: Path | None,
    columns: dict[str, str],
    timeout: int,
    encoding: str | None,
    **options: Any,
) -> None:
    """Ask a live completer each query and record it in OUT. Run it again to resume."""
    import httpx

    from completion_eval.runner import completers, inputs
    from completion_eval.runner.recording import Runner

    if sum(map(bool, (function, url, popular))) != 1:
        raise click.UsageError("Give one of --python, --url and --popular.")
    check_among("--column", columns, (column.name for column in inputs.LOG))
    asked = inputs.read_queries(source(queries, encoding))
    with ExitStack() as stack:
        if function:
            sys.path.append(str(Path.cwd()))
            completer = completers.from_callable(function)
        elif popular:
            log = inputs.read_log(source(popular, encoding), columns)
            completer = completers.most_popular(popular.name, log)
        else:
            token = os.environ.get(TOKEN_VARIABLE, "").strip()
            client = httpx.Client(headers={"Authorization": f"Bearer {token}"} if token else {})
            completer = completers.from_url(str(url), stack.enter_context(client), timeout)
        progress = stack.enter_context(
            click.progressbar(length=len(asked), file=sys.stderr, hidden=not sys.stderr.isatty())
        )
        try:
            for done in Runner(completer, **options).record(asked, out):
                progress.update(done - progress.pos)
        except completers.CompleterFailed as error:
            advice = f"{out} keeps what was recorded. Run the same command to go on."
            raise click.ClickException(f"The completer failed. {error} {advice}") from error
    click.echo(f"{out} holds all {len(asked):,} queries. Score it with: geo1000 eval completions")


@command.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@as_json
def size(files: tuple[Path, ...], as_json: bool) -> None:
    """A model's parameters and bytes, from the headers of its .safetensors files."""
    from completion_eval.completions.sections import size_section
    from completion_eval.runner.model_size import model_size
    from completion_eval.terminal import show
    from completion_eval.wording import Wording

    figures = model_size(files)
    if as_json:
        click.echo(json.dumps(figures, indent=2))
    else:
        show([size_section(figures, Wording())])
