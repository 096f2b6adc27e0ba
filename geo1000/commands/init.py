"""`geo1000 init`: a small study, or a question audit, to start from."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from panels.tables.faults import BadInput, Fault
from panels.tables.whole_files import whole_file


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--questions", is_flag=True, help="Write a question audit, for `geo1000 run`.")
def command(folder: Path, questions: bool) -> None:
    """Write a small, commented study into FOLDER."""
    from panels.method.study_format.files import role

    starter = files("geo1000.commands").joinpath("question_starter" if questions else "starter")
    examples = {example.name: example for example in starter.iterdir()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in sorted(folder.iterdir()):
            if role(path.name.lower()) or path.name.lower() in examples:
                remedy = "A study is already here, so nothing was written. Choose another folder."
                raise BadInput(Fault(str(path), remedy))
        for name, example in examples.items():
            with whole_file(folder / name, replace=True) as file:
                file.write(example.read_bytes())
    except OSError as error:
        raise BadInput(Fault(str(folder), f"This cannot be written: {error.strerror}.")) from None
    made = "a made-up question audit" if questions else "a study with made-up rows"
    click.echo(f"Wrote {made} to {folder}. Put in your own, then run:")
    click.echo(f"  geo1000 {'run' if questions else 'card'} {shlex.quote(str(folder))}")
