"""Options that several commands share."""

import codecs

import click


def _text_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "a".encode(name)  # `lookup` alone would also find codecs such as zlib
    except (LookupError, ValueError):
        raise click.BadParameter("Give an encoding, such as cp1254 or windows-1251.") from None
    return codecs.lookup(name).name


encoding = click.option(
    "--encoding",
    callback=_text_encoding,
    metavar="NAME",
    help="Of the text files that are not in Unicode, such as cp1254. By default it is guessed.",
)
