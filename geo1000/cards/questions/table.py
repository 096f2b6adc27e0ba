"""A question card's figures as rows for a spreadsheet, in codes and English."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from panels.method.names import language_name
from panels.method.questions.shapes import ProductFigures, QuestionCard

COLUMNS = (
    *("figure", "wave", "entity", "product", "code", "name", "value", "low", "high"),
    *("across_questions_low", "across_questions_high", "best_place", "worst_place"),
    *("size", "answers", "judged", "passes", "unknown", "cautions", "synthetic"),
)


def score_rows(card: QuestionCard) -> Iterator[Sequence[Any]]:
    for wave in sorted(card["waves"], key=int):
        for entity, products in card["waves"][wave].items():
            for product, figures in products.items():
                about = {"wave": int(wave), "entity": entity, "product": product}
                about["synthetic"] = card["header"]["synthetic"]
                criteria = (
                    _score("criterion", one["waves"][wave][entity][product], key, one["name"])
                    for key, one in card["criteria"].items()
                )
                for row in (*_rows(card, figures), *criteria):
                    yield [row.get(column, about.get(column)) for column in COLUMNS]


def _rows(card: QuestionCard, figures: ProductFigures) -> Iterator[dict[str, Any]]:
    yield _score("product", figures)
    for other, difference in figures["against"].items():
        yield _difference("difference", difference) | {"code": other}
    if figures["change"]:
        yield _difference("change", figures["change"])
    if figures["floor"] and figures["gap"]:
        yield {"figure": "language_floor", "code": figures["lowest"], **figures["floor"]}
        yield _difference("language_gap", figures["gap"])
    reasons = {one["language"]: one["reasons"] for one in figures["uncompared"]}
    for tag, one in figures["languages"].items():
        cautions = {"cautions": " ".join(reasons[tag])} if tag in reasons else {}
        yield _score("language", one, tag, language_name(tag)) | cautions
    for topic, one in figures["topics"].items():
        yield _score("topic", one, topic)
    for key, one in figures["questions"].items():
        yield _score("question", one, key, card["questions"][key]["wording"])


def _score(figure: str, one: Mapping[str, Any], code: str = "", name: str = "") -> dict[str, Any]:
    # A model's labels are in no column, and checks alone give no pass rate.
    sampled = one["counts"]["judged"] < one["counts"]["scored"]
    rank = one["rank"] if one.get("against") else {}
    return {
        "figure": figure,
        "code": code,
        "name": name,
        "size": one["size"],
        **(one["score"] or {}),
        **one["counts"],
        **_across(one),
        **{f"{end}_place": place for end, place in rank.items()},
        "cautions": " ".join(filter(None, [one["withheld"], sampled and "SAMPLE_CHECKED"])),
    }


def _difference(figure: str, difference: Mapping[str, Any]) -> dict[str, Any]:
    cautions = "" if difference["established"] else "NOT_ESTABLISHED"
    return {"figure": figure, **difference, **_across(difference), "cautions": cautions}


def _across(figure: Mapping[str, Any]) -> dict[str, Any]:
    across = figure.get("across_questions") or {}
    return {f"across_questions_{end}": across.get(end) for end in ("low", "high")}
