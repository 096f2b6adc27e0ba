"""A card's scores as rows for a spreadsheet, each with what limits it. In codes and English."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from panels.method.card import Card
from panels.method.figures.unweighted_languages import unweighted_on_card
from panels.method.names import country_name, language_name
from panels.method.vocabulary import Ladder, Obstacle

COLUMNS = (
    *("figure", "code", "name", "value", "low", "high", "scored_people", "effective_n", "cover"),
    *("status", "cautions", "synthetic"),
)


def score_rows(card: Card) -> Iterator[Sequence[Any]]:
    def row(
        names: Sequence[str], figure: Any, basis: Any, status: str, *cautions: str
    ) -> list[Any]:
        return [
            *names,
            *(figure and figure[end] for end in ("value", "low", "high")),
            *(basis.get(key) for key in ("scored_people", "effective_n", "cover")),
            status,
            " ".join(dict.fromkeys(filter(None, [basis.get("withheld"), *cautions]))),
            card["header"]["synthetic"],
        ]

    score: Any = card["population_score"]
    basis: dict[str, Any] = {**card["population_basis"], "cover": score and score["cover"]}
    cautions = _limits(score, basis)
    cautions += [Obstacle.UNWEIGHTED_LANGUAGE] * bool(unweighted_on_card(card))
    yield row(("population_score", "", ""), score, basis, "", *cautions)
    languages, gap = card["languages"], card["languages"]["gap"]
    yield row(("equal_language_score", "", ""), languages["equal_language_score"], {}, "")
    yield row(("language_floor", "", ""), languages["floor"], {}, "")
    by_chance = ["NOT_ESTABLISHED"] if gap and not gap["established"] else []
    yield row(("language_gap", "", ""), gap, {}, "", *by_chance)
    for tag, one in languages["rows"].items():
        names = "language", tag, language_name(tag)
        yield row(names, one["score"], one, one["status"], *one["obstacles"])
    for code, place in card["countries"]["rows"].items():
        names, step = ("country", code, country_name(code)), place["ladder"]
        cautions = ["EXPLORATORY"] if step == Ladder.EXPLORATORY else []
        yield row(names, place["score"], place, step, *cautions)
    for key, prompt in card.get("prompts", {}).items():
        names = "prompt", key, prompt["wording"]
        yield row(names, prompt["score"], prompt, "", *_limits(prompt["score"], prompt))
    for key, criterion in card.get("criteria", {}).items():
        score, rests_on = criterion["population_score"], criterion["population_basis"]
        yield row(
            ("criterion", key, criterion["name"]), score, rests_on, "", *_limits(score, rests_on)
        )


def _limits(score: object, basis: Mapping[str, Any]) -> list[str]:
    return [name.upper() for name in ("exploratory", "partial") if score and basis.get(name)]
