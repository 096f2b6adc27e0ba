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
                    score_row("criterion", one["waves"][wave][entity][product], key, one["name"])
                    for key, one in card["criteria"].items()
                )
                for row in (*product_rows(card, figures), *criteria):
                    yield [row.get(column, about.get(column)) for column in COLUMNS]


def product_rows(card: QuestionCard, figures: ProductFigures) -> Iterator[dict[str, Any]]:
    yield score_row("product", figures)
    for other, difference in figures["against"].items():
        yield difference_row("difference", difference) | {"code": other}
    if figures["change"]:
        yield difference_row("change", figures["change"])
    if figures["floor"] and figures["gap"]:
        yield {"figure": "language_floor", "code": figures["lowest"], **figures["floor"]}
        yield difference_row("language_gap", figures["gap"])
    reasons = {one["language"]: one["reasons"] for one in figures["uncompared"]}
    for tag, one in figures["languages"].items():
        cautions = {"cautions": " ".join(reasons[tag])} if tag in reasons else {}
        yield score_row("language", one, tag, language_name(tag)) | cautions
    for topic, one in figures["topics"].items():
        yield score_row("topic", one, topic)
    for key, one in figures["questions"].items():
        yield score_row("question", one, key, card["questions"][key]["wording"])


def score_row(
    figure: str, one: Mapping[str, Any], code: str = "", name: str = ""
) -> dict[str, Any]:
    # A model's labels are in no column of the card, and checks alone give no pass rate.
    sampled = one["counts"]["judged"] < one["counts"]["scored"]
    labels = one["model"]["labels"] if one["model"] else {}
    rank = one["rank"] if one.get("against") else {}
    return {
        "figure": figure,
        "code": code,
        "name": name,
        "size": one["size"],
        **(one["score"] or {}),
        **one["counts"],
        "model_labels": sum(labels.values()) or None,
        "model_passes": labels.get("PASS"),
        **_across(one),
        **{f"{end}_place": place for end, place in rank.items()},
        "cautions": " ".join(filter(None, [one["withheld"], sampled and "SAMPLE_CHECKED"])),
    }


def difference_row(figure: str, difference: Mapping[str, Any]) -> dict[str, Any]:
    cautions = "" if difference["established"] else "NOT_ESTABLISHED"
    return {"figure": figure, **difference, **_across(difference), "cautions": cautions}


def _across(figure: Mapping[str, Any]) -> dict[str, Any]:
    across = figure.get("across_questions") or {}
    return {f"across_questions_{end}": across.get(end) for end in ("low", "high")}
