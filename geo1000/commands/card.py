"""`geo1000 card`: a study's card, with no server or database."""

import json
import sys
from pathlib import Path

import click

from geo1000.cards.compute import Card, compute_card
from geo1000.commands.progress import working
from panels.method.faults import BadInput, Fault
from panels.method.study_format import read_study


@click.command("card")
@click.argument("study", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@click.option(
    "--html",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the card as one self-contained page.",
)
def command(study: Path, as_json: bool, page: Path | None) -> None:
    """Compute the result card of STUDY, a folder or a zip."""
    with working("Computing the card"):
        card = compute_card(read_study(study))
    if page:
        _write_page(card, page)
    if as_json:
        click.echo(json.dumps(card, indent=2 if sys.stdout.isatty() else None))
    else:
        _print_summary(card)


# Django is imported only where words are needed, so that --json starts sooner.
def _start_django() -> None:
    from django.conf import settings

    if not settings.configured:
        settings.configure(USE_I18N=False, LANGUAGE_CODE="en")


def _print_summary(card: Card) -> None:
    _start_django()
    from geo1000.cards.terminal import print_summary

    print_summary(card)


def _write_page(card: Card, page: Path) -> None:
    _start_django()
    from geo1000.cards.standalone import standalone_page

    try:
        page.write_text(standalone_page(card), "utf-8")
    except OSError as error:
        raise BadInput(Fault(str(page), f"This cannot be written: {error.strerror}.")) from None
    click.echo(f"Wrote the card to {page}.", err=True)
