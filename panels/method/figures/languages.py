"""Each language's status, score and count rates, and the comparison between languages."""

from collections.abc import Callable, Mapping
from typing import TypedDict

import numpy as np

from panels.method.estimator import Floats, Score, estimate
from panels.method.figures.agreement import Agreement, agreement_by_language
from panels.method.figures.gaps import Gaps, floor_and_gaps
from panels.method.figures.gates import Attribution, attribution, earned_support, gate_failures
from panels.method.figures.scores import Assessment, Shown, assess
from panels.method.figures.unweighted_languages import UNWEIGHTED
from panels.method.people import People
from panels.method.ratios import TOLERANCE, Ratio, first_at, ratio
from panels.method.study import Language, Thresholds
from panels.method.tally import IN_SURVEY, Tally, counts_by, distinct_by
from panels.method.vocabulary import (
    ANSWERS,
    RESPONSES,
    SCORED,
    SURVEY_PANELS,
    Drift,
    ErrorKind,
    Gate,
    GateState,
    LanguageStatus,
    Obstacle,
    Outcome,
)
from panels.method.weights import share_of


class CountRates(TypedDict):
    critical_rate: Ratio
    unknown_rate: Ratio
    access_failure_rate: Ratio
    answer_coverage: Ratio
    conditional_accuracy: Ratio


class LanguageRow(Shown, CountRates):
    status: str
    obstacles: list[str]
    support: str
    declared_support: str
    main: bool
    sets: list[str]
    reason: str
    domain: str
    population: int
    observations: int
    people: int
    cover: float
    not_passed: Ratio | None
    response_rate: Ratio | None
    outcomes: dict[str, int]
    errors: dict[str, float]
    drift: dict[str, float]
    gates: dict[str, str]
    gate_failures: list[str]
    attribution: Attribution
    agreement: Agreement | None


class Uncompared(TypedDict):
    language: str
    reasons: list[str]
    below_floor: bool


class CriticalSpread(TypedDict):
    value: float
    lowest: str
    highest: str


class LanguageFigures(Gaps):
    in_scope: int
    observation_coverage: Ratio
    estimation_coverage: Ratio
    population_coverage: Ratio
    support_coverage: Ratio
    not_tested: list[str]
    main: list[str]
    experimental: list[str]
    compared: list[str]
    uncompared: list[Uncompared]
    lowest: str | None
    highest: str | None
    equal_language_score: Score | None
    critical_spread: CriticalSpread | None
    rows: dict[str, LanguageRow]


def language_figures(tally: Tally) -> LanguageFigures:
    tags, thresholds = tally.weights.languages, tally.study.header.thresholds
    panelists = tally.people(SURVEY_PANELS)
    assessments = {
        tag: assess(panelists.of_languages(_equal_shares(tags, [tag])), thresholds) for tag in tags
    }
    rows = _language_rows(tally, panelists, assessments)
    scored = {tag: one.estimate for tag, one in assessments.items() if one.estimate}

    def where(condition: Callable[[LanguageRow], bool]) -> list[str]:
        return [tag for tag, row in rows.items() if condition(row)]

    not_tested = where(lambda row: row["status"] == LanguageStatus.NOT_TESTED)
    estimated = where(lambda row: row["status"] == LanguageStatus.ESTIMATE)
    main = where(lambda row: row["main"])
    compared = where(lambda row: not row["obstacles"])
    gaps = floor_and_gaps([scored[tag] for tag in compared])
    floor = gaps["floor"]
    equal = estimate(panelists.of_languages(_equal_shares(tags, compared))) if floor else None
    below_floor = {
        tag for tag, one in scored.items() if floor and one.value < floor["value"] - TOLERANCE
    }
    values = {tag: scored[tag].value for tag in compared}
    tie = TOLERANCE if tally.study.header.method_version > 1 else 0  # Method 1 keeps its cards.
    # No share of the people can be given while a main language's are unknown.
    unweighted = tally.study.record.get(UNWEIGHTED)
    people = {} if unweighted else {tag: row["population"] for tag, row in rows.items()}
    return {
        "in_scope": len(rows),
        "observation_coverage": ratio(len(rows) - len(not_tested), len(rows)),
        "estimation_coverage": ratio(len(estimated), len(rows)),
        "population_coverage": ratio(
            sum(people.get(tag, 0) for tag in estimated), sum(people.values())
        ),
        "support_coverage": ratio(len(main), len(rows)),
        "not_tested": not_tested,
        "main": main,
        "experimental": where(lambda row: not row["main"]),
        "compared": compared,
        "uncompared": [
            {"language": tag, "reasons": row["obstacles"], "below_floor": tag in below_floor}
            for tag, row in rows.items()
            if row["obstacles"]
        ],
        "lowest": first_at(min, values, tie) if floor else None,
        "highest": first_at(max, values, tie) if floor else None,
        "equal_language_score": equal.score() if equal else None,
        **gaps,
        "critical_spread": _critical_spread(rows, compared, tie) if floor else None,
        "rows": rows,
    }


def language_status(
    language: Language,
    assessment: Assessment,
    cover: float,
    thresholds: Thresholds,
    *,
    tested: bool,
) -> tuple[LanguageStatus, list[Obstacle]]:
    """The status, and everything that keeps the language out of the comparison."""
    obstacles = assessment.obstacles(cover, thresholds) if tested else [Obstacle.NOT_TESTED]
    if tested and language.gates[Gate.ADJUDICATION] != GateState.PASSED:
        obstacles.append(Obstacle.ADJUDICATION_GATE)

    if not tested:
        status = LanguageStatus.NOT_TESTED
    elif assessment.too_small:
        status = LanguageStatus.INSUFFICIENT
    else:
        status = LanguageStatus.EXPLORATORY if obstacles else LanguageStatus.ESTIMATE

    if not language.main:
        obstacles.append(Obstacle.EXPERIMENTAL)
    if language.gates[Gate.PROMPT] == GateState.FAILED:
        obstacles.append(Obstacle.PROMPT_GATE)
    return status, obstacles


def _language_rows(
    tally: Tally, panelists: People, assessments: Mapping[str, Assessment]
) -> dict[str, LanguageRow]:
    weights = tally.weights
    covered = weights.covered_by_language(panelists.has_people)
    in_any_panel = counts_by(tally.rows, "language", "outcome")
    people = distinct_by(tally.rows, "language", "person")
    survey = tally.checked.select("language", "panel", "outcome").filter(IN_SURVEY)
    verdicts = counts_by(survey, "language", "outcome")
    outcomes, errors, drift = (
        tally.estimated_counts("language", column) for column in ("outcome", "error", "drift")
    )
    response_rates = tally.response_rates("language")
    agreement = agreement_by_language(tally.ratings)

    rows: dict[str, LanguageRow] = {}
    for position, tag in enumerate(weights.languages):
        language, assessment, seen = tally.study.languages[tag], assessments[tag], outcomes[tag]
        population = int(weights.language_population[position])
        cover = share_of(covered[position], population)
        status, obstacles = language_status(
            language,
            assessment,
            cover,
            tally.study.header.thresholds,
            tested=_total(in_any_panel[tag], RESPONSES) > 0,
        )
        not_passed = ratio(_total(seen, SCORED) - seen[Outcome.PASS], _total(seen, SCORED))
        rows[tag] = {
            "status": status.value,
            "obstacles": sorted(obstacle.value for obstacle in obstacles),
            "support": earned_support(language).value,
            "declared_support": language.support.value,
            "main": language.main,
            "sets": sorted(member.value for member in language.sets),
            "reason": language.reason,
            "domain": language.domain,
            "population": population,
            "observations": in_any_panel[tag].total(),
            "people": people[tag],
            "cover": cover,
            **assessment.shown(),
            **_count_rates(seen),
            # One less this share is a score in all but name, so it is withheld with the score.
            "not_passed": not_passed if assessment.estimate else None,
            "response_rate": response_rates.get(tag),
            "outcomes": {outcome.value: verdicts[tag][outcome] for outcome in Outcome},
            "errors": {kind.value: errors[tag][kind] for kind in ErrorKind},
            "drift": {kind.value: drift[tag][kind] for kind in Drift},
            "gates": {gate.value: language.gates[gate].value for gate in Gate},
            "gate_failures": gate_failures(language),
            "attribution": attribution(language),
            "agreement": agreement.get(tag),
        }
    return rows


def _count_rates(outcomes: Mapping[str, float]) -> CountRates:
    responses, answers = _total(outcomes, RESPONSES), _total(outcomes, ANSWERS)
    return {
        "critical_rate": ratio(outcomes[Outcome.CRITICAL], responses),
        "unknown_rate": ratio(outcomes[Outcome.UNKNOWN], responses),
        "access_failure_rate": ratio(
            outcomes[Outcome.ACCESS_FAILURE], _total(outcomes, tuple(Outcome))
        ),
        "answer_coverage": ratio(answers, _total(outcomes, SCORED)),
        "conditional_accuracy": ratio(outcomes[Outcome.PASS], answers),
    }


def _critical_spread(
    rows: Mapping[str, LanguageRow], compared: list[str], tie: float
) -> CriticalSpread:
    rates = {tag: rows[tag]["critical_rate"]["value"] or 0.0 for tag in compared}
    lowest, highest = first_at(min, rates, tie), first_at(max, rates, tie)
    return {"value": rates[highest] - rates[lowest], "lowest": lowest, "highest": highest}


def _equal_shares(tags: list[str], chosen: list[str]) -> Floats:
    return np.array([tag in chosen for tag in tags], dtype=np.float64)


def _total(outcomes: Mapping[str, float], among: tuple[Outcome, ...]) -> float:
    return sum(outcomes[outcome] for outcome in among)
