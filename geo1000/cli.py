"""The `geo1000` command."""

from importlib import import_module
from typing import Any

import click

from panels.tables.faults import BadInput

COMMANDS = (
    "backup",
    "card",
    "check",
    "eval",
    "init",
    "load",
    "reset-link",
    "restore",
    "run",
    "serve",
    "verify",
)
BAD_INPUT = 2


class Commands(click.Group):
    """Imports only the command that runs, so the offline ones start without Django's apps."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"geo1000.commands.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadInput as error:
            click.echo(error, err=True)
            ctx.exit(BAD_INPUT)


@click.group(cls=Commands)
@click.version_option(package_name="geo1000")
def main() -> None:
    """Audit how AI assistants describe a company, by country and language."""
