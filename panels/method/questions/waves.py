"""Each product's figures, by wave and entity. Waves are never pooled."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import polars as pl

from panels.method.figures.criteria import JUDGED, level_counts
from panels.method.questions.cells import PRODUCT, Cells
from panels.method.questions.estimates import Key
from panels.method.questions.figures import (
    NOTHING,
    Part,
    compare_languages,
    parts_by,
    parts_of_products,
)
from panels.method.questions.league import Contender, changes, contenders, league, rank
from panels.method.questions.shapes import Comparison, Figure, OfACriterion, Waves
from panels.method.study import level_column

_IN_LAST_WAVE = pl.col("wave") == pl.col("wave").max().over("entity")


def wave_figures(cells: Cells, criterion: str | None = None) -> Waves:
    """The finer figures are of each entity's last wave alone, or a long audit's card is huge."""
    study, thresholds = cells.study, cells.study.header.thresholds
    judged = cells.table.filter("judged")
    last = cells.table.filter(_IN_LAST_WAVE).filter("judged")
    wholes, scored = parts_by(judged, PRODUCT, thresholds), contenders(judged, thresholds)
    against, changed = _leagues(scored), changes(judged, scored, thresholds)
    by_language = parts_of_products(cells.table, "language", thresholds)
    topic_of = {key: one.topic for key, one in study.questions.items() if one.topic}
    topic = pl.col("question").cast(pl.String).replace_strict(topic_of, default=None)
    with_topics = (last if criterion else judged).with_columns(topic=topic.cast(pl.String))
    by_topic = parts_of_products(with_topics.drop_nulls("topic"), "topic", thresholds)
    by_question = parts_of_products(last.clear() if criterion else last, "question", thresholds)
    distinct = judged.filter(pl.col("scored") > 0).group_by(PRODUCT).agg(pl.n_unique("question"))
    asked = {row[:-1]: row[-1] for row in distinct.iter_rows()}
    levels = _verdicts_by(cells, level_column(criterion)) if criterion else {}
    errors, drift = ({} if criterion else _verdicts_by(cells, one) for one in ("error", "drift"))
    last_wave = dict(cells.table.group_by("entity").agg(pl.max("wave")).iter_rows())

    def figures(parts: Mapping[str, Part]) -> dict[str, Figure]:
        return {name: part.figure(thresholds) for name, part in parts.items()}

    def levels_of(key: Key) -> OfACriterion:
        return {"levels": level_counts(study.criteria[criterion], levels[key])} if criterion else {}

    waves: Waves = {}
    for key, parts in by_language.items():
        wave, entity, product = key
        whole, contender = wholes.get(key, NOTHING), scored.get(key)
        languages = {
            tag: parts.get(tag, NOTHING).figure(thresholds, judged=study.languages[tag].judged)
            for tag in sorted(study.languages)
        }
        products = waves.setdefault(str(wave), {}).setdefault(entity, {})
        products[product] = {
            **whole.figure(thresholds),
            "unknowns": whole.unknowns(),
            "cells": whole.counts["cells"],
            "identical_cells": whole.counts["identical_cells"],
            "scored_questions": asked.get(key, 0),
            "errors": dict(errors.get(key, {})),
            "drift": dict(drift.get(key, {})),
            "across_questions": contender.across_questions() if contender else None,
            "languages": {} if criterion and wave < last_wave[entity] else languages,
            **compare_languages(study, parts, languages),
            "topics": figures(by_topic[key]),
            "questions": figures(by_question[key]),
            "change": changed.get(key),
            "against": against.get(key, {}),
            "rank": rank(against[key]) if contender else None,
            **levels_of(key),
        }
    return waves


def _leagues(scored: Mapping[Key, Contender]) -> dict[Key, dict[str, Comparison]]:
    leagues: dict[Key, dict[str, Contender]] = defaultdict(dict)
    for key, contender in scored.items():
        leagues[key[:-1]][key[-1]] = contender
    return {
        (*place, product): against
        for place, products in leagues.items()
        for product, against in league(products).items()
    }


def _verdicts_by(cells: Cells, column: str) -> dict[Key, Counter[str]]:
    """By `PRODUCT`, how often people gave each value, in order of value."""
    counts: dict[Key, Counter[str]] = defaultdict(Counter)
    given = cells.rows.lazy().filter(JUDGED, pl.col(column).is_not_null())
    found = given.group_by(*PRODUCT, column).len().collect()
    for *key, value, count in found.sort(pl.col(column).cast(pl.String)).iter_rows():
        counts[tuple(key)][value] = count
    return counts
