"""`geo1000 init`: a small study to start from."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from panels.tables.faults import BadInput, Fault
from panels.tables.whole_files import whole_file


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a small, commented study into FOLDER."""
    from panels.method.study_format.files import role

    try:
        folder.mkdir(parents=True, exist_ok=True)
        if taken := [path for path in sorted(folder.iterdir()) if role(path.name.lower())]:
            remedy = "A study is already here, so nothing was written. Choose another folder."
            raise BadInput(Fault(str(taken[0]), remedy))
        for example in files("geo1000.commands").joinpath("starter").iterdir():
            with whole_file(folder / example.name, replace=True) as file:
                file.write(example.read_bytes())
    except OSError as error:
        raise BadInput(Fault(str(folder), f"This cannot be written: {error.strerror}.")) from None
    click.echo(f"Wrote a study with made-up rows to {folder}. Put in your own, then run:")
    click.echo(f"  geo1000 card {shlex.quote(str(folder))}")
