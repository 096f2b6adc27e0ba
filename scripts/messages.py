"""Keep each catalog under locale/ in step with the text marked in code and templates.

It adds new text, drops unused text, compiles the catalog and lists what is left to do.
It needs none of the gettext programs. See docs/translation.md.
"""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ["geo1000", "panels", "languages", "sentinels", "completion_eval"]
KEYWORDS = DEFAULT_KEYWORDS | {
    f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")
}
# What templatize leaves of a marked text: a call whose arguments are string literals.
LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
CALL = re.compile(rf"(?:n?p?gettext|_)\({LITERAL}(?:, (?:{LITERAL}|count))*\)")
PLACEHOLDER = re.compile(r"%\(\w+\)[sdr]|%[sd%]|\{\w*\}|</?\w[^>]*>")


def sources() -> Iterator[bytes]:
    """Python source for each module, and for the marked text of each template."""
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            yield path.read_bytes()
    for path in sorted((ROOT / "templates").rglob("*.*")):
        yield "\n".join(CALL.findall(templatize(path.read_text("utf-8")))).encode()


def marked_text() -> Catalog:
    marked = Catalog()
    for source in sources():
        if b"gettext" in source or b"_(" in source:
            for _line, text, _comments, context in extract("python", io.BytesIO(source), KEYWORDS):
                marked.add(text, context=context)
    return marked


def catalog_paths() -> list[Path]:
    return sorted((ROOT / "locale").glob("*/LC_MESSAGES/django.po"))


def read_catalog(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, locale=path.parent.parent.name)


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def fault_of(message: Message) -> str | None:
    if not all(forms(message.string)):
        return "untranslated"
    if message.fuzzy:
        return "fuzzy"
    # The English singular may spell out its number; the plural has every placeholder.
    allowed = [sorted(PLACEHOLDER.findall(form)) for form in forms(message.id)]
    found = [sorted(PLACEHOLDER.findall(form)) for form in forms(message.string)]
    if found[-1] != allowed[-1] or any(each not in allowed for each in found):
        return "placeholders differ"
    if any("%" in each for each in allowed[-1]) and any(
        "%" in PLACEHOLDER.sub("", form) for form in forms(message.string)
    ):
        return "write a percent sign as %%"
    return None


def faults(catalog: Catalog, marked: Catalog) -> list[str]:
    """What keeps the catalog from being complete and correct, a line for each."""
    held, wanted = (
        {(each.context, forms(each.id)): each for each in messages if each.id}
        for messages in (catalog, marked)
    )
    return [
        *(f"missing: {wanted[key].id!r}" for key in wanted.keys() - held.keys()),
        *(f"obsolete: {held[key].id!r}" for key in held.keys() - wanted.keys()),
        *(f"obsolete: {each.id!r}" for each in catalog.obsolete.values()),
        *(f"{fault}: {each.id!r}" for each in held.values() if (fault := fault_of(each))),
    ]


def write_catalog(path: Path, catalog: Catalog) -> None:
    """Sorted, and without line numbers or wrapping, so that only a change of text shows."""
    for message in catalog:
        message.flags &= {"fuzzy"}
    with path.open("wb") as file:
        write_po(file, catalog, width=0, no_location=True, sort_output=True, ignore_obsolete=True)


def compile_catalog(catalog: Catalog, path: Path) -> None:
    with path.open("wb") as file:
        write_mo(file, catalog)


def main() -> int:
    marked = marked_text()
    left = []
    for path in catalog_paths():
        catalog = read_catalog(path)
        catalog.update(marked, no_fuzzy_matching=True, update_creation_date=False)
        catalog.obsolete.clear()
        write_catalog(path, catalog)
        compile_catalog(catalog, path.with_suffix(".mo"))
        left += [f"{catalog.locale}: {fault}\n" for fault in faults(catalog, marked)]
    sys.stdout.writelines(left)
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
