"""Why a command cannot run."""

import click


class Unusable(click.ClickException):
    """Something that the operator must put right before a command can run."""

    exit_code = 2
