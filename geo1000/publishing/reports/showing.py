"""What a report's templates show beside its card, for one reader."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from geo1000.cards.numbers import count
from geo1000.cards.questions.boards import boards
from geo1000.cards.waves import population_trend, wave_finding
from geo1000.cards.words import day
from geo1000.publishing.bundle.report_format import Content, FixList, Words
from languages.findings.counting import Course
from languages.sources.citations import Kind
from panels.method.card import AnyCard, is_question_card


@dataclass(frozen=True)
class ShownList:
    """Of the excerpts that are `kept`, the reader may have those in `words`."""

    sealed: FixList
    words: Mapping[str, Words]
    kept: Collection[str]

    @property
    def finding(self) -> str:
        unfixed, gone = self.sealed["open"], self.sealed["gone"]
        first = ngettext("%(number)s finding is open.", "%(number)s findings are open.", unfixed)
        said = first % {"number": count(unfixed)} if unfixed else _("No finding is open.")
        if not gone:
            return said
        second = ngettext("%(number)s is gone.", "%(number)s are gone.", gone)
        return f"{said} {second % {'number': count(gone)}}"

    @property
    def gravest(self) -> str:
        """The fact of the first open finding."""
        return self.sealed["findings"][0]["fact"] if self.sealed["open"] else ""

    @property
    def first_gone(self) -> str:
        gone = (one for one in self.sealed["findings"] if one["course"] == Course.GONE)
        return next((one["fact"] for one in gone if one["fact"]), "")

    @property
    def left_out(self) -> int:
        return self.sealed["open"] + self.sealed["gone"] - len(self.sealed["findings"])

    @property
    def entries(self) -> Iterator[dict[str, Any]]:
        for item in self.sealed["findings"]:
            pages = (
                self._opened(page) | {"kind": _(Kind(page["kind"]).label)} for page in item["pages"]
            )
            yield {
                **item,
                "course": _(Course(item["course"]).label),
                "is_gone": item["course"] == Course.GONE,
                "quote": item["quote"] and self._opened(item["quote"]),
                "pages": [page for page in pages if "page" in page],
                "fix": item["fix"] and self._opened(item["fix"]),
            }

    def _opened(self, part: Mapping[str, Any]) -> dict[str, Any]:
        excerpt = part["excerpt"]
        return {**part, **self.words.get(excerpt, {}), "erased": excerpt not in self.kept}


def charts(card: AnyCard, content: Content) -> dict[str, Any]:
    """The card's own, with the fixes marked on their trends."""
    fixes: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for mark in content["fix_list"]["marks"] if content["fix_list"] else ():
        fixes[mark["entity"]][mark["wave"]].append(day(mark["fixed_on"]))
    if is_question_card(card):
        return {"boards": [replace(one, fixes=dict(fixes[one.entity])) for one in boards(card)]}
    if not content["waves"]:
        return {}
    trend = population_trend(card, content["waves"], fixes=dict(fixes[""]))
    return {"trend": trend, "change": wave_finding(trend)}
