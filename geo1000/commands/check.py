"""`geo1000 check`"""

import click

from geo1000.commands.progress import working
from geo1000.installation import connect


@click.command("check")
def command() -> None:
    """Check the guards, ledgers, designs, answers, ratings, files and cards. Changes nothing."""
    connect()
    from geo1000.operations import schema, services

    schema.require_current()
    services.require_storage()
    report_faults()


def report_faults() -> None:
    from geo1000.operations.integrity import faults

    count = 0
    with working("Checking the records"):
        for fault in faults():
            click.echo(fault)
            count += 1
    if count:
        click.echo(f"Faults found: {count:,}.", err=True)
        raise SystemExit(1)
    click.echo("No fault was found.")
