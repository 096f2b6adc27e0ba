"""`geo1000 load`: a finished study into the site."""

from pathlib import Path

import click

from geo1000.commands.progress import working
from geo1000.installation import open_site


@click.command("load")
@click.argument("study", type=click.Path(path_type=Path))
@click.option("--publish", is_flag=True, help="Make its card public. This cannot be undone.")
def command(study: Path, publish: bool) -> None:
    """Store STUDY, a folder, a zip or a bundle, as a read-only audit, and print its slug last.

    A bundle is verified first.
    """
    with working("Loading the study"):
        open_site()
        from geo1000.workflow.publication.actions import publish_loaded
        from geo1000.workflow.starting.loading import load_study

        audit = load_study(study, actor=None).audit
        if publish:
            publish_loaded(audit)
    if card := audit.cards.last():
        click.echo(f"The card is public at /cards/{audit.slug}/ under `geo1000 serve`.", err=True)
        if not card.seal["independently_approved"]:
            click.echo("It says that it was not independently approved.", err=True)
        click.echo(f"Fingerprint: {card.fingerprint}", err=True)
    else:
        click.echo("The study is stored. To make its card public, add --publish.", err=True)
    click.echo(audit.slug)
