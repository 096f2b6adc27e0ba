"""`geo1000 reset-link`"""

import click
from django.core.management import CommandError, call_command

from geo1000.errors import Unusable
from geo1000.installation import connect


@click.command("reset-link")
@click.argument("email")
@click.option(
    "--remove-second-step",
    is_flag=True,
    help="For someone who has lost both their authenticator app and their recovery codes.",
)
def command(email: str, remove_second_step: bool) -> None:
    """Print a private link with which the owner of EMAIL can choose a new password."""
    connect()
    from geo1000.operations import schema

    schema.require_current()
    try:
        call_command("reset_link", "--", email, remove_second_step=remove_second_step)
    except CommandError as error:
        raise Unusable(str(error)) from None
