"""`geo1000 run`: from a folder to a collected wave."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from geo1000.errors import Unusable
from geo1000.installation import open_site
from geo1000.lifecycle.folders.audit_file import Folder, read_folder
from geo1000.operations.connections import allow_connections

if TYPE_CHECKING:
    from geo1000.lifecycle.folders.preparing import Prepared
    from panels.collecting.models import Run

UNFINISHED = 1
# Start-up and each request make many objects and little garbage.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


@click.command("run")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--yes", is_flag=True, help="Accept the cost without being asked.")
@click.option(
    "--study",
    metavar="OUT",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write the study, with its text, to this folder.",
)
@click.option("--next-wave", is_flag=True, help="Start another wave.")
@click.option("--lead", metavar="EMAIL", help="The account that leads it, on a site with several.")
def command(folder: Path, yes: bool, study: Path | None, next_wave: bool, lead: str | None) -> None:
    """Make or resume the question audit in FOLDER, collect a wave, and print its slug last.

    Ends with status 1 if a connection is paused, or failed requests wait for another run.
    """
    files = read_folder(folder)
    allow_connections()
    _open_quickly()
    from django.conf import settings
    from django.utils import translation

    from geo1000.lifecycle.folders.summary import summary_lines
    from panels.collecting.models import Run
    from panels.collecting.runs.progress import Progress
    from panels.core.accounts.links import is_unclaimed

    if study:
        from geo1000.lifecycle.folders.study import require_room, write_study

        require_room(study, files.settings.name)
    with translation.override("en"):
        prepared = _prepare(files, yes, lead_email=lead, next_wave=next_wave)
        audit, is_unfinished = prepared.wave.audit, False
        if run := Run.objects.filter(wave=prepared.wave).first():
            _collect(run)
            progress = Progress(run)
            is_unfinished = progress.can_resume
            click.echo("\n".join(summary_lines(progress)))
            if judge := files.settings.judge:
                from geo1000.lifecycle.folders.checks import draw_if_due

                click.echo(draw_if_due(progress, judge.checks, prepared.lead))
    for note in prepared.notes:
        click.echo(note)
    if study:
        write_study(audit, study)
        click.echo(f"Wrote the study, with its text, to {study}.")
    address = f"{settings.SITE_URL}/audits/{audit.slug}/"
    # Without the variable, only `geo1000 serve` knows its host and port.
    step = f"go to {address}" if os.environ.get("GEO1000_URL") else "choose it under Audits."
    first = "make your account with the link" if is_unclaimed() else "sign in at the address"
    click.echo(f"To open it, start `geo1000 serve`, {first} that it prints, and {step}")
    click.echo(audit.slug)
    if is_unfinished:
        sys.exit(UNFINISHED)


def _open_quickly() -> None:
    """Collecting garbage would take a tenth of a short run, most of it on the way out."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    open_site()
    from django.db import connections

    atexit.register(gc.freeze)
    atexit.register(connections.close_all)


def _prepare(files: Folder, yes: bool, *, lead_email: str | None, next_wave: bool) -> "Prepared":
    from django.db import transaction

    from geo1000.lifecycle.folders.preparing import prepare
    from geo1000.lifecycle.folders.summary import quote_lines, size_lines
    from geo1000.operations import schema

    accepted = None
    while True:
        # The lock keeps two commands from making one audit twice.
        with schema.lock(), transaction.atomic():
            prepared = prepare(files, lead_email=lead_email, next_wave=next_wave)
            quote = prepared.quote
            if not quote or (accepted and not quote.exceeds(**accepted)):
                return prepared
            click.echo("\n".join(quote_lines(prepared.wave, quote)))
            if not prepared.wave.audit.observations.filter(wave=prepared.wave.number).exists():
                for line in size_lines(prepared.wave):
                    click.echo(line)
            if yes:
                return prepared
            # Whoever declines has frozen nothing, and can still change the files.
            transaction.set_rollback(True)
        try:
            click.confirm("Send them?", abort=True)
        except click.Abort:
            raise Unusable("Nothing was sent or stored. To accept the cost, add --yes.") from None
        accepted = quote.totals


def _collect(run: "Run") -> None:
    from geo1000.lifecycle.folders.summary import progress_line
    from panels.collecting.runs.closing import conclude
    from panels.collecting.runs.collector import collect
    from panels.collecting.runs.progress import Progress

    def show() -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{progress_line(Progress(run))}\x1b[K", nl=False, err=True)

    collect(run, show)
    conclude(run)
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", nl=False, err=True)
