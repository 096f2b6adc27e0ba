"""`geo1000 verify`: is this bundle what its card says it is?"""

import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from geo1000.commands.progress import working
from panels.tables.faults import quoted

if TYPE_CHECKING:
    from geo1000.publishing.bundle.verifying import Report

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
CHECK_FAILED = 1
MOST_NAMED = 5


def _fingerprint(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    fingerprint = "".join(text.split()).lower()
    if not re.fullmatch("[0-9a-f]{64}", fingerprint):
        raise click.BadParameter("Copy all 64 characters from the card's page.")
    return fingerprint


@click.command("verify")
@click.argument("bundle", type=click.Path(exists=True, path_type=Path))
@click.option("--fingerprint", callback=_fingerprint, help="The fingerprint on the card's page.")
@click.option("--certificate", type=FILE, help="A timestamp authority that you trust (PEM).")
@click.option("--timestamp", "tokens", type=FILE, multiple=True, help="A token to check (.tsr).")
def command(
    bundle: Path, fingerprint: str | None, certificate: Path | None, tokens: tuple[Path, ...]
) -> None:
    """Check BUNDLE, a zip or a folder, and compute its card again. Needs no database."""
    if tokens and not certificate:
        raise click.UsageError("To check a timestamp, name its authority with --certificate.")
    from geo1000.publishing.bundle.verifying import verify
    from geo1000.publishing.timestamps.rfc3161 import read_certificates, read_token

    authority = read_certificates(certificate) if certificate else None
    with working("Checking the bundle"):
        report = verify(bundle, fingerprint, authority, {str(p): read_token(p) for p in tokens})
    if report.faults:
        click.echo("FAILED: do not rely on this bundle.")
        for fault in report.faults:
            click.echo(f"- {fault}")
        sys.exit(CHECK_FAILED)
    if report.fingerprint_matches:
        kind = "report" if report.excerpts else "card"
        click.echo(f"VERIFIED: this is the bundle of the {kind} with that fingerprint.")
    else:
        click.echo("The bundle is self-consistent, which a wholly rewritten one would be too.")
        click.echo("To rule that out, give the fingerprint on the card's page with --fingerprint.")
    click.echo()
    click.echo("\n".join(_findings(report)))


def _findings(report: "Report") -> Iterator[str]:
    seal = report.seal
    assert seal
    yield f"Fingerprint: {report.fingerprint}"
    if seal["version"]:
        yield f"It says that it is version {seal['version']} of {quoted(seal['slug'])}"
        yield f"  at {quoted(seal['site'])}, where you can see whether it is still current."
        yield _approval(seal["independently_approved"])
    elif report.excerpts:
        yield f"It says that it is a private report of {quoted(seal['slug'])}."
        yield _approval(seal["independently_approved"])
        yield "Its fix list is sealed, but cannot be computed again without the answers."
        given, sealed = report.excerpts
        if sealed:
            yield f"Of the {sealed} excerpts that it sealed, {given} came with it, each unchanged."
    else:
        yield "It is a team's export of evidence, and no published card."
    yield "The checksums and the ledger hold, and the study gives every figure of the card."
    if seal["designs"]:
        yield "The study has the scope, the method and the thresholds of the frozen design."
        if report.texts_checked:
            yield f"The {report.texts_checked:,} texts that it discloses are the sealed ones."
    else:
        yield "It is a loaded study: it has no frozen design, and its record is only reported."
    for number, at in sorted(report.designs_stamped_at.items()):
        yield f"Design version {number} existed by {_moment(at)}, says the authority."
    if report.card_stamped_at:
        yield f"This bundle existed by {_moment(report.card_stamped_at)}, says the authority."
        yield "Anyone can have any bundle timestamped, so that does not say who published it."
    if report.unchecked_timestamps:
        yield "Its timestamps were not checked. Name their authority with --certificate."
    if beside := report.unchecked_files:
        names = ", ".join(map(quoted, beside[:MOST_NAMED]))
        yield f"Files that are no part of it were passed over ({len(beside)}), such as {names}."


def _approval(approved: bool) -> str:
    return (
        "It says that a second person approved it." if approved else "Not independently approved."
    )


def _moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
