"""`geo1000 restore`"""

from pathlib import Path

import click
from django.core.exceptions import SuspiciousOperation
from django.db import OperationalError

from geo1000.commands.check import report_faults
from geo1000.commands.progress import working
from geo1000.errors import Unusable
from geo1000.installation import connect, require_writable


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--new-secret",
    is_flag=True,
    help="Keep this site's own secret key. Participants' links will stop working.",
)
@click.option(
    "--keep-tokens",
    is_flag=True,
    help="For a move of a stopped site: API tokens, invitations and guests’ links go on working.",
)
@click.option(
    "--erasures",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A copy of the old site's files/erasures folder, if that site was on another machine.",
)
def command(file: Path, new_secret: bool, keep_tokens: bool, erasures: Path | None) -> None:
    """Fill an empty, stopped site from the backup FILE, then check it."""
    connect()
    require_writable()
    from geo1000.operations.restoring import restore
    from geo1000.operations.services import require_storage
    from panels.collecting.models import Connection

    require_storage()
    try:
        with working("Restoring"):
            restored = restore(
                file, new_secret=new_secret, keep_tokens=keep_tokens, erasures=erasures
            )
    except (OSError, OperationalError, SuspiciousOperation) as error:
        raise Unusable(f"Cannot restore {file}: {error}") from None
    click.echo(f"Restored the site as it was at {restored.made_at:%Y-%m-%d %H:%M} UTC.")
    click.echo(
        f"People erased since then, and now erased again: {restored.erased_again:,}. "
        "If the old site's files are not on this machine, name its log of them with --erasures."
    )
    if not keep_tokens:
        click.echo("API tokens and invitations have ended. Issue them anew.")
    if Connection.objects.exclude(key_given_at=None).exists():
        click.echo("A backup holds no API key. Leads must give their connections' keys again.")
    if restored.stopped_spending:
        click.echo("Runs are paused and schedules stopped, until a lead starts them again.")
    report_faults()
