"""What is wrong with a file, said so that its author can mend it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self

LONGEST_VALUE_SHOWN = 60
MOST_FAULTS = 200

Translate = Callable[[str], str]
WriteNumber = Callable[[float], str]
in_english: WriteNumber = "{:,}".format


def N_(message: str) -> str:  # noqa: N802
    """Mark text for translation where it is shown."""
    return message


class Phrase(str):
    """English text that keeps its template, so that the site can say it in another language."""

    template: str
    details: dict[str, object]

    def __new__(cls, template: str, /, **details: object) -> Self:
        phrase = super().__new__(cls, template % details if details else template)
        phrase.template, phrase.details = template, details
        return phrase

    @classmethod
    def of(cls, text: str) -> "Phrase":
        return text if isinstance(text, Phrase) else cls(text)


class Amount(str):
    """A number in English form that keeps its value, since 20,000 means twenty in Turkish."""

    value: float

    def __new__(cls, value: float) -> Self:
        value = int(value) if value == int(value) else value
        amount = super().__new__(cls, in_english(value))
        amount.value = value
        return amount

    def __getnewargs__(self) -> tuple[float]:  # type: ignore[override]
        """A copy is made from the number, not from its text."""
        return (self.value,)


def translated(text: str, translate: Translate, write: WriteNumber = in_english) -> str:
    if isinstance(text, Amount):
        return write(text.value)
    if not isinstance(text, Phrase) or not text.details:
        return translate(text)
    return translate(text.template) % {
        name: translated(detail, translate, write)
        if isinstance(detail, Phrase | Amount)
        else detail
        for name, detail in text.details.items()
    }


def quoted(value: str) -> str:
    # repr keeps a file's control characters away from the terminal.
    return repr(value[:LONGEST_VALUE_SHOWN])


def nearest(text: str, known: Iterable[str], closeness: float = 0.6) -> str | None:
    """The likeliest meaning of a misspelling: a hint for a person, never a reading."""
    return min(get_close_matches(text[:LONGEST_VALUE_SHOWN], known, 1, closeness), default=None)


def hinted(remedy: str, hint: str | None) -> str:
    if hint is None:
        return remedy
    question = N_("%(remedy)s Did you mean %(hint)s?")
    return Phrase(question, remedy=Phrase.of(remedy), hint=hint)


class Unreadable(ValueError):
    """One value cannot be read. The caller knows where it stood."""

    def __init__(self, remedy: str) -> None:
        self.remedy = remedy
        super().__init__(remedy)


@dataclass(frozen=True)
class Fault:
    file: str
    remedy: str
    row: int | None = None
    column: str | None = None
    value: str | None = None
    repeats: int = 0  # further rows with the same fault

    def describe(self, translate: Translate = str, write: WriteNumber = in_english) -> str:
        place = [self.file if self.file.isprintable() else quoted(self.file)]
        if self.row is not None:
            place.append(translate(N_("row %(row)s")) % {"row": self.row})
        if self.column is not None:
            column = self.column if self.column.isprintable() else quoted(self.column)
            place.append(translate(N_("column %(column)s")) % {"column": column})
        if self.value is not None:
            place.append(translate(N_("value %(value)s")) % {"value": quoted(self.value)})
        text = f"{', '.join(place)}: {translated(self.remedy, translate, write)}"
        if self.repeats:
            more = translate(N_("Number of other rows with this fault: %(count)s."))
            return f"{text} {more % {'count': self.repeats}}"
        return text

    def __str__(self) -> str:
        return self.describe()


class BadInput(Exception):
    def __init__(self, faults: Fault | Iterable[Fault]) -> None:
        self.faults = [faults] if isinstance(faults, Fault) else list(faults)
        if len(self.faults) > MOST_FAULTS:
            remedy = N_("There are more faults. Mend those above, then try again.")
            self.faults[MOST_FAULTS:] = [Fault(self.faults[MOST_FAULTS].file, remedy)]
        super().__init__("\n".join(map(str, self.faults)))
