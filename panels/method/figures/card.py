"""The card of a population audit: plain JSON data, with codes and no prose."""

from dataclasses import asdict
from datetime import date
from typing import Any, Literal, TypedDict

from panels.method.card_format import CARD_FORMAT
from panels.method.figures.alarms import AlarmFigures, alarm_figures
from panels.method.figures.comparisons import (
    ScoreFigures,
    WaveScores,
    card_scores,
    wave_scores,
)
from panels.method.figures.conformance import conformance
from panels.method.figures.countries import CountryFigures, country_figures
from panels.method.figures.counts import Counts, count_rows
from panels.method.figures.language_review import ReviewFigures, review_figures
from panels.method.figures.languages import language_figures
from panels.method.figures.mistakes import CheckFigures, check_figures
from panels.method.figures.population_criteria import CriterionFigures, criterion_figures
from panels.method.figures.prompts import PromptFigures, prompt_figures
from panels.method.figures.scores import population_figures
from panels.method.study import Study
from panels.method.tally import Tally


class CardHeader(TypedDict):
    name: str
    entity: str
    product: str
    surface: str
    owner: str
    synthetic: bool
    frame_source: str
    method: str


class Measured(TypedDict):
    first: str
    last: str


class Figures(ScoreFigures):
    countries: CountryFigures


class WaveAlone(Figures):
    wave: int
    observations: int
    people: int


class _EveryCard(Figures, AlarmFigures, ReviewFigures):
    format: int
    method_version: int
    header: CardHeader
    thresholds: dict[str, float]
    waves: list[int]
    measured: Measured | None
    counts: Counts
    latest_wave: WaveAlone | None
    conformance: dict[str, str]
    record: dict[str, Any]


class _SinceMethod2(TypedDict, total=False):
    kind: Literal["population"]
    prompts: dict[str, PromptFigures]
    checks: CheckFigures | None
    criteria: dict[str, CriterionFigures]


class Card(_EveryCard, _SinceMethod2):
    pass


def period(days: tuple[date, date]) -> Measured:
    return {"first": str(days[0]), "last": str(days[1])}


def card(study: Study) -> Card:
    return _card(Tally.of(study))


def card_and_waves(study: Study) -> tuple[Card, dict[str, WaveScores]]:
    tally = Tally.of(study)
    whole = _card(tally)
    latest = whole["latest_wave"]
    return whole, wave_scores(tally, card_scores(latest)) if latest else {}


def _card(tally: Tally) -> Card:
    study, header, waves = tally.study, tally.study.header, tally.waves
    measured, figures, alarms = study.measured, _figures(tally), alarm_figures(tally)
    unobserved = len(figures["countries"]["not_observed"])
    return {
        "format": CARD_FORMAT,
        "method_version": header.method_version,
        "header": {
            "name": header.name,
            "entity": header.entity,
            "product": header.product,
            "surface": header.surface,
            "owner": header.owner,
            "synthetic": header.synthetic,
            "frame_source": header.frame_source.value,
            "method": header.method.value,
        },
        "thresholds": {name: float(value) for name, value in asdict(header.thresholds).items()},
        "waves": waves,
        "measured": period(measured) if measured else None,
        "counts": count_rows(tally),
        **figures,
        **alarms,
        **review_figures(tally),
        "latest_wave": _wave_alone(tally, waves[-1]) if len(waves) > 1 else None,
        "conformance": conformance(study, alarms["alarms"], unobserved),
        "record": dict(study.record),
        **_since_method_2(tally),
    }


def _since_method_2(tally: Tally) -> _SinceMethod2:
    if not tally.has_values:
        return {}
    study = tally.study
    return {
        "kind": "population",
        "prompts": prompt_figures(tally),
        "checks": check_figures(study, tally.rows),
        "criteria": {key: criterion_figures(study, key) for key in study.criteria},
    }


def _wave_alone(cycle: Tally, wave: int) -> WaveAlone:
    """The figures as if the study had no other wave, under the same thresholds."""
    tally = cycle.only_wave(wave)
    return {
        "wave": wave,
        "observations": tally.rows.height,
        "people": tally.rows["person"].n_unique(),
        **_figures(tally),
    }


def _figures(tally: Tally) -> Figures:
    return {
        **population_figures(tally),
        "countries": country_figures(tally),
        "languages": language_figures(tally),
    }
