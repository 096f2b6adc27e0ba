"""`geo1000 card`: a study's card, with no server or database."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from geo1000 import paths
from geo1000.commands import options
from geo1000.commands.progress import working
from geo1000.site_languages import SITE_LANGUAGES
from panels.tables.faults import BadInput, Fault
from panels.tables.whole_files import whole_file

if TYPE_CHECKING:
    from panels.method.card import AnyCard


@click.command("card")
@click.argument("study", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@click.option(
    "--html",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the card as one self-contained page.",
)
@click.option(
    "--language",
    type=click.Choice(list(SITE_LANGUAGES), case_sensitive=False),
    help="The language of that page. The default is en.",
)
@options.encoding
def command(
    study: Path, as_json: bool, page: Path | None, language: str | None, encoding: str | None
) -> None:
    """Compute the result card of STUDY, a folder or a zip."""
    if language and not page:
        raise click.UsageError("--language is the language of the page. Add --html FILE.")
    from geo1000.publishing.bundle.bag import is_bag
    from panels.method.card import compute_card
    from panels.method.study_format import read_study
    from panels.method.study_format.reading import ignored_labels

    with working("Computing the card"):
        card = compute_card(read_study(study, encoding=encoding, admitted=is_bag(study)))
    if not is_bag(study) and (warning := ignored_labels(study, encoding)):
        click.echo(warning, err=True)
    if page:
        _write_page(card, page, language or "en")
    if as_json:
        click.echo(json.dumps(card, indent=2 if sys.stdout.isatty() else None))
    else:
        _print_summary(card)


# Django is imported only where words are needed, so that --json starts sooner.
def _start_django(*, translated: bool = False) -> None:
    import django
    from django.conf import settings

    if not settings.configured:
        settings.configure(USE_I18N=translated, LANGUAGE_CODE="en", LOCALE_PATHS=[paths.LOCALE])
        if translated:
            django.setup(set_prefix=False)


def _print_summary(card: "AnyCard") -> None:
    _start_django()
    from geo1000.cards.terminal import print_summary

    print_summary(card)


def _write_page(card: "AnyCard", page: Path, language: str) -> None:
    _start_django(translated=True)
    from django.utils import translation

    from geo1000.cards.standalone import standalone_page

    with translation.override(language):
        html = standalone_page(card)
    try:
        with whole_file(page, replace=True) as file:
            file.write(html.encode())
    except OSError as error:
        raise BadInput(Fault(str(page), f"This cannot be written: {error.strerror}.")) from None
    click.echo(f"Wrote the card to {page}.", err=True)
