"""Lists of countries, as people paste them from a vendor's page."""

import re
from collections.abc import Sequence

from panels.method import names
from panels.tables.faults import MOST_FAULTS, N_, BadInput, Fault, Unreadable

BULLET = re.compile(r"^\s*(?:[-*•·–]|\d+[.)])\s*")
LONGEST_LIST = 100_000
MOST_COMMAS_IN_NAME = 2


def read_country_list(text: str, name: str) -> list[str]:
    """The codes of pasted countries, one a line or run together. `name` is for the messages."""
    if len(text) > LONGEST_LIST:
        raise BadInput(Fault(name, N_("This is too long for a list of countries.")))
    lines = text.splitlines()
    one_line = sum(1 for line in lines if line.strip()) == 1
    codes, faults = [], []
    for row, line in enumerate(lines, 1):
        for item in re.split(r"[;\t|•]", BULLET.sub("", line)):
            # In a list of lines, "Sudan, South" is one name gone wrong and not two countries.
            run_on = one_line or item.count(",") > 1
            for country in _names_in(item.split(",")) if run_on else [item.strip(" ,")]:
                try:
                    codes += [names.country_code(country)] if country.strip() else []
                except Unreadable as error:
                    faults.append(Fault(name, error.remedy, row, value=country.strip()))
                if len(faults) > MOST_FAULTS:
                    raise BadInput(faults)
    if faults:
        raise BadInput(faults)
    return list(dict.fromkeys(codes))


def _names_in(parts: Sequence[str]) -> list[str]:
    """Joins again what a comma has cut, as in "Korea, Republic of"."""
    found, start = [], 0
    while start < len(parts):
        ends = range(min(start + MOST_COMMAS_IN_NAME + 1, len(parts)), start + 1, -1)
        end = next((e for e in ends if names.countries_called(",".join(parts[start:e]))), start + 1)
        found.append(",".join(parts[start:end]))
        start = end
    return found
