"""The card of a question audit: plain JSON data, with codes and no prose."""

from collections import Counter

import polars as pl

from panels.method.card_format import CARD_FORMAT
from panels.method.figures.agreement import agreement_by_language
from panels.method.figures.card import period
from panels.method.figures.conduct import read_conduct
from panels.method.figures.criteria import criterion_scale, judged_by
from panels.method.figures.gates import attribution, gate_failures
from panels.method.figures.language_review import language_review
from panels.method.figures.mistakes import check_figures
from panels.method.questions.cells import Cells
from panels.method.questions.shapes import (
    CriterionFigures,
    LanguageInScope,
    QuestionCard,
    StudyCounts,
)
from panels.method.questions.waves import wave_figures
from panels.method.study import Question, Study
from panels.method.vocabulary import Gate, Invalidity


def question_card(study: Study) -> QuestionCard:
    read_conduct(study)  # A damaged record is refused, and not shown.
    header, cells = study.header, Cells.of(study)
    waves = wave_figures(cells)

    def named(column: str) -> list[str]:
        return sorted(cells.table[column].unique())

    products = study.products or dict.fromkeys(named("product"), header.surface)
    entities = study.entities or dict.fromkeys(named("entity"), "")
    questions = study.questions or dict.fromkeys(named("question"), Question())
    valid = cells.rows.select("language", "verdict", "invalid").filter(pl.col("invalid").is_null())
    return {
        "format": CARD_FORMAT,
        "method_version": header.method_version,
        "kind": "questions",
        "header": {
            "name": header.name,
            "owner": header.owner,
            "surface": header.surface,
            "synthetic": header.synthetic,
            "repeats": header.repeats,
        },
        "thresholds": {
            "exploratory": float(header.thresholds.exploratory),
            "max_unknown": float(header.thresholds.max_unknown),
        },
        "measured": period(study.measured) if study.measured else None,
        "periods": {str(wave): period(days) for wave, days in sorted(study.periods.items())},
        "latest_wave": max(map(int, waves), default=None),
        "people": cells.rows["participant"].drop_nulls().n_unique() or None,
        "counts": _counts(cells),
        "products": {name: {"surface": surface} for name, surface in products.items()},
        "entities": {name: {"role": str(role)} for name, role in entities.items()},
        "questions": {
            key: {"topic": one.topic, "wording": one.wording} for key, one in questions.items()
        },
        "languages": _languages(cells),
        "labels_only": sorted(tag for tag, one in study.languages.items() if not one.judged),
        "waves": waves,
        "checks": check_figures(study, cells.rows),
        "criteria": {key: _criterion(study, key) for key in study.criteria},
        **language_review(study, valid),
        "record": dict(study.record),
    }


def _counts(cells: Cells) -> StudyCounts:
    observations, judged = cells.study.observations, cells.table.filter("judged")
    invalid = Counter(dict(observations["invalid"].value_counts().iter_rows()))
    return {
        "rows": observations.height,
        "missing": int((cells.table["answers"] - cells.table["arrived"]).sum()),
        "labels_only": int(cells.table.filter(~pl.col("judged"))["arrived"].sum()),
        "unjudged": int(judged["unjudged"].sum()),
        "invalid": {reason.value: invalid[reason] for reason in Invalidity},
    }


def _languages(cells: Cells) -> dict[str, LanguageInScope]:
    study, agreement = cells.study, agreement_by_language(cells.ratings)
    return {
        tag: {
            "judged": language.judged,
            "repeats": study.repeats_in(tag),
            "gates": {gate.value: language.gates[gate].value for gate in Gate},
            "gate_failures": gate_failures(language),
            "attribution": attribution(language),
            "agreement": agreement.get(tag),
        }
        for tag, language in sorted(study.languages.items())
    }


def _criterion(study: Study, key: str) -> CriterionFigures:
    cells = Cells.of(judged_by(study, key))
    scale = criterion_scale(study, key, cells.rows, cells.ratings)
    return {**scale, "waves": wave_figures(cells, key)}
