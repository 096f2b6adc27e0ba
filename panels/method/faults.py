"""What is wrong with a file, said so that its author can mend it."""

from collections.abc import Iterable
from dataclasses import dataclass

LONGEST_VALUE_SHOWN = 60


@dataclass(frozen=True)
class Fault:
    file: str
    remedy: str
    row: int | None = None
    column: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        place = [self.file]
        if self.row is not None:
            place.append(f"row {self.row}")
        if self.column is not None:
            place.append(f"column {self.column}")
        if self.value is not None:
            # repr keeps a file's control characters away from the terminal.
            place.append(f"value {self.value[:LONGEST_VALUE_SHOWN]!r}")
        return f"{', '.join(place)}: {self.remedy}"


class BadInput(Exception):
    def __init__(self, faults: Fault | Iterable[Fault]) -> None:
        self.faults = [faults] if isinstance(faults, Fault) else list(faults)
        super().__init__("\n".join(map(str, self.faults)))
