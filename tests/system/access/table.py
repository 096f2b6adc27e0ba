"""Reading routes.txt."""

from pathlib import Path
from string import Formatter
from typing import NamedTuple


class Row(NamedTuple):
    address: str
    allowed: dict[str, set[str]]  # the callers of each method

    @property
    def names(self):
        return {name for _, name, _, _ in Formatter().parse(self.address) if name}

    def usual_caller(self, method):
        """The one who sees most of it, if anyone may call it."""
        order = ["lead", "reviewer", "auditor", "judge", "administrator", "anonymous"]
        if self.address.startswith(("/judging/", "/api/v1/judging/")):
            order.insert(0, "judge")
        if "/coordinating/" in self.address:
            order.insert(0, "coordinator")
        return next((name for name in order if name in self.allowed.get(method, ())), None)


def _read():
    groups, rows, heading = {}, [], ""

    def callers(words):
        return {caller for word in words for caller in groups.get(word, {word})}

    for line in Path(__file__).with_name("routes.txt").read_text("utf-8").splitlines():
        match line.partition("#")[0].split():
            case [group, "=", *members]:
                groups[group] = callers(members)
            case [bracketed]:
                heading = bracketed.strip("[]")
            case [address, *words]:
                grants = [grant.split() for grant in " ".join(words).split(",")]
                allowed = {
                    method: callers(word for word in grant if word.islower())
                    for grant in grants
                    for method in filter(str.isupper, grant)
                }
                rows.append(Row(heading + address.removeprefix("."), allowed))
    return rows


ROWS = _read()
