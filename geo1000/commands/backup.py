"""`geo1000 backup`"""

import sqlite3
from pathlib import Path

import click
from django.db import OperationalError

from geo1000.commands.progress import working
from geo1000.errors import Unusable
from geo1000.installation import connect


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write the database and every stored file to FILE. The site can stay in use."""
    connect()
    from geo1000.operations.backups import back_up
    from geo1000.operations.services import require_storage

    require_storage()
    try:
        with working("Backing up"):
            lost = back_up(file)
    except (OSError, OperationalError, sqlite3.OperationalError) as error:
        raise Unusable(f"Cannot write the backup {file}: {error}") from None
    click.echo(f"{file} is written. It holds everything private, so encrypt it before it leaves.")
    for name in sorted(lost):
        click.echo(f"The site has lost the file {name}, so the backup lacks it too.", err=True)
    if lost:
        raise SystemExit(1)
