"""Main languages that the frame gives no people, so that the population score would ignore them.

A new study with one is refused. A stored one cannot change its frame, so its record names the
language, and the score is withheld. A published study keeps the record and figures that it had.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from panels.method import cldr, names
from panels.method.study import Study
from panels.method.vocabulary import HOME_PANELS, NO_COUNTRY, WEIGHTED
from panels.tables.faults import N_, BadInput, Fault, Phrase

UNWEIGHTED = "unweighted_languages"  # in a study's record


def unweighted_languages(study: Study) -> list[str]:
    """Those that the study's record does not own up to."""
    weighted = {code for code, one in study.countries.items() if one.weighted}
    places = weighted if study.countries else {NO_COUNTRY}
    peopled = {cell.language for cell in study.frame if cell.population and cell.country in places}
    empty = {tag for tag, language in study.languages.items() if language.main} - peopled
    if not empty or study.record.get(UNWEIGHTED):
        return []
    answers = study.observations.filter(
        pl.col("invalid").is_null(),
        pl.col("panel").is_in(HOME_PANELS),
        pl.col("country").is_in(places),
    )
    return _missed(empty, answers["language"].unique(), places, study.languages)


def unweighted_on_card(card: Mapping[str, Any]) -> list[str]:
    """The same from a card's figures. With any, the card needs a correction."""
    languages, countries = card["languages"]["rows"], card["countries"]["rows"]
    empty = {tag for tag, row in languages.items() if row["main"] and not row["population"]}
    if not empty or card["record"].get(UNWEIGHTED):
        return []
    weighted = {code for code, row in countries.items() if row["status"] in WEIGHTED}
    places = weighted if countries else {NO_COUNTRY}
    outside = card["counts"]["outside_frame"]["cells"]
    answered = (cell["language"] for cell in outside if cell["country"] in places)
    return _missed(empty, answered, places, languages)


def with_unweighted_named(study: Study) -> Study:
    if tags := unweighted_languages(study):
        return replace(study, record={**study.record, UNWEIGHTED: tags})
    return study


def refuse_unweighted(study: Study, file: str) -> None:
    remedy = N_(
        "%(language)s is a main language, but has no population in the CE-4 and CE-5 countries, so"
        " the population score would ignore it. Give its people in a frame table, correct its tag,"
        " or make it experimental (LS-2)."
    )
    if tags := unweighted_languages(study):
        raise BadInput(
            Fault(file, Phrase(remedy, language=names.language_name(tag)), value=tag)
            for tag in tags
        )


def _missed(
    empty: set[str], answered: Iterable[str], places: Collection[str], scope: Iterable[str]
) -> list[str]:
    """Those with answers, and those whose speakers CLDR lists under their macrolanguage."""
    everywhere = NO_COUNTRY in places
    people = {c: t.population for c, t in cldr.territories().items() if everywhere or c in places}
    members = set(filter(cldr.is_filed_under_macrolanguage, empty))
    spoken = {tag for _, tag in cldr.starting_frame(people, scope)} if members else set()
    return sorted(empty.intersection(answered) | (members & spoken))
