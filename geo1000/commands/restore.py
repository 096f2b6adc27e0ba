"""`geo1000 restore`"""

from pathlib import Path

import click
from django.core.exceptions import SuspiciousOperation

from geo1000.commands.check import report_faults
from geo1000.commands.progress import working
from geo1000.installation import Unusable, connect


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--new-secret",
    is_flag=True,
    help="Keep this site's own secret key. Participants' links will stop working.",
)
def command(file: Path, new_secret: bool) -> None:
    """Fill an empty, stopped site from the backup FILE, then check it."""
    connect()
    from geo1000.operations.restoring import restore
    from geo1000.operations.services import require_storage

    require_storage()
    try:
        with working("Restoring"):
            manifest = restore(file, new_secret=new_secret)
    except (OSError, SuspiciousOperation) as error:
        raise Unusable(f"Cannot restore {file}: {error}") from None
    click.echo(f"Restored the site as it was at {manifest.made_at:%Y-%m-%d %H:%M} UTC.")
    report_faults()
