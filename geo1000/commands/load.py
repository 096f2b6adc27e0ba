"""`geo1000 load`: a finished study into the site."""

from pathlib import Path

import click

from geo1000.commands import options
from geo1000.commands.progress import working
from geo1000.installation import open_site


@click.command("load")
@click.argument("study", type=click.Path(path_type=Path))
@click.option("--publish", is_flag=True, help="Make its card public. This cannot be undone.")
@click.option("--corrects", metavar="SLUG", help="The loaded audit whose study this one replaces.")
@click.option("--reason", default="", help="Why there is a new version. The card will show this.")
@options.encoding
def command(
    study: Path, publish: bool, corrects: str | None, reason: str, encoding: str | None
) -> None:
    """Store STUDY, a folder, a zip or a bundle, as a read-only audit, and print its slug last.

    A bundle is verified first.
    """
    with working("Loading the study"):
        open_site()
        from django.core.exceptions import ValidationError

        from geo1000.lifecycle.starting.loading import load_study
        from geo1000.publishing.actions import publish_loaded
        from panels.audits.models import Audit
        from panels.core.errors import Refused, messages_of

        earlier = Audit.objects.filter(slug=corrects).first() if corrects else None
        if corrects and not earlier:
            raise click.BadParameter("No audit has this slug.", param_hint="--corrects")
        if earlier and publish and earlier.cards.exists() and not reason.strip():
            raise click.UsageError("Say with --reason why there is a new version.")
        try:
            audit = load_study(study, actor=None, encoding=encoding, corrects=earlier).audit
            if publish:
                publish_loaded(audit, reason)
        except (Refused, ValidationError) as error:
            raise click.UsageError(" ".join(messages_of(error))) from None
    if corrects and not publish:
        click.echo("The correction is stored. To publish it, add --publish and --reason.", err=True)
    elif card := audit.cards.last():
        click.echo(f"The card is public at /cards/{audit.slug}/ under `geo1000 serve`.", err=True)
        if not card.seal["independently_approved"]:
            click.echo("It says that it was not independently approved.", err=True)
        click.echo(f"Fingerprint: {card.fingerprint}", err=True)
    else:
        click.echo("The study is stored. To make its card public, add --publish.", err=True)
    click.echo(audit.slug)
