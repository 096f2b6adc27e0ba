"""Figures as text. The terminal and the site show the same tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from completion_eval.cautions import Caution
from panels.method import names
from panels.tables.faults import N_, Translate

Figure = Mapping[str, Any]


class Cell:
    def __init__(self, text: str, *details: str, tone: str = "") -> None:
        self.text = text
        self.details = details
        self.tone = tone


@dataclass(frozen=True)
class Section:
    """Sentences, then a table whose first column names its rows."""

    title: str
    notes: Sequence[str] = ()
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    kind: Literal["", "comparison", "curves", "breakdown"] = ""


@dataclass(frozen=True)
class Wording:
    translate: Translate = str
    locale: str = "en"
    decimal_mark: str = "."

    def __call__(self, message: str, /, **details: object) -> str:
        text = self.translate(message)
        counts = {name: self.count(n) for name, n in details.items() if isinstance(n, int)}
        return text % (details | counts) if details else text

    def number(self, value: float, places: int = 3, sign: str = "") -> str:
        text = f"{value:{sign},.{places}f}"
        return text.translate(str.maketrans(".,", ",.")) if self.decimal_mark == "," else text

    def exact(self, value: float) -> str:
        return str(value).removesuffix(".0").replace(".", self.decimal_mark)

    def count(self, number: int) -> str:
        return self.number(number, 0)

    def counts(self, part: int, whole: int) -> str:
        return self(N_("%(part)s of %(whole)s"), part=part, whole=whole)

    def percent(self, share: float) -> str:
        """Only all shows as 100%, and only none as 0%."""
        if share in {0, 1}:
            number = f"{share * 100:.0f}"
        elif share < 0.001:
            number = f"<{self.number(0.1, 1)}"
        elif share > 0.999:
            number = f">{self.number(99.9, 1)}"
        else:
            number = self.number(share * 100, 1).removesuffix(f"{self.decimal_mark}0")
        return self(N_("%(number)s%%"), number=number)

    def between(self, low: str, high: str) -> str:
        return self(N_("%(low)s to %(high)s"), low=low, high=high)

    def share(self, figure: Figure, undefined: str = N_("not computable")) -> Cell:
        if not figure["denominator"]:
            return Cell(self(undefined))
        counts = self.counts(figure["numerator"], figure["denominator"])
        if figure["value"] is None:
            return Cell(counts)
        interval = self.between(self.percent(figure["low"]), self.percent(figure["high"]))
        return Cell(self.percent(figure["value"]), counts, interval)

    def mean(self, figure: Figure | None, count: int, places: int = 3) -> Cell:
        """Says how many queries it rests on where that is not all `count` of them."""
        if figure is None:
            return Cell(self(N_("not recorded")))
        details = []
        if figure["low"] is not None:
            details.append(
                self.between(*(self.number(figure[end], places) for end in ("low", "high")))
            )
        if figure["n"] != count:
            details.append(self.counts(figure["n"], count))
        return Cell(self.number(figure["value"], places), *details)

    def group(self, breakdown: str, code: str) -> str:
        if not code:
            return self(N_("Not recorded"))
        if breakdown == "seen":
            return self(N_("Seen") if code == "seen" else N_("Unseen"))
        if breakdown == "country":
            return names.country_name(code, self.locale)
        return names.language_name(code, self.locale) if _is_tag(code) else code

    def breakdown(self, column: str) -> str:
        titles = {
            "seen": N_("By seen and unseen queries"),
            "language": N_("By language"),
            "country": N_("By country"),
        }
        return self(titles[column])

    def cautions(self, counts: Mapping[str, int]) -> list[str]:
        return [self(Caution(code).label, count=count) for code, count in counts.items()]

    def comparison(
        self, comparison: Figure, labels: Mapping[str, str], *, in_points: bool = False
    ) -> Section:
        def show(change: float) -> str:
            return self.number(change * 100, 1, "+") if in_points else self.number(change, 3, "+")

        rows = [
            [
                Cell(labels[metric]),
                Cell(
                    show(change["value"]), self.between(show(change["low"]), show(change["high"]))
                ),
                Cell(self.count(change["higher"])),
                Cell(self.count(change["lower"])),
                Cell(self.count(change["n"] - change["higher"] - change["lower"])),
                Cell(self(N_("Yes") if change["established"] else N_("No"))),
            ]
            for metric, change in comparison["differences"].items()
            if change
        ]
        header = (
            N_("Measure"),
            N_("Difference in percentage points") if in_points else N_("Difference"),
            N_("Higher on"),
            N_("Lower on"),
            N_("Same on"),
            N_("Established"),
        )
        note = N_(
            "The two are compared case by case. A difference is established only "
            "when its interval leaves out 0."
        )
        return Section(
            self(N_("%(second)s against %(first)s"), **comparison),
            [self(note)],
            [self(title) for title in header],
            rows,
            "comparison",
        )


def _is_tag(code: str) -> bool:
    try:
        return names.language_tag(code) == code
    except ValueError:
        return False
