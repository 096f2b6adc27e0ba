import json
from collections import Counter, defaultdict
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panels.method.card import compute_card
from panels.method.vocabulary import HOME_PANELS, SCORED, SURVEY_PANELS, Method
from tests.panels.method.figures.made_up import awkward_studies, rows, scoring, study, table


def scores(card):
    found = {"population": card["population_score"]}
    for part in ("countries", "languages"):
        found |= {code: (r["score"], r["effective_n"]) for code, r in card[part]["rows"].items()}
    return found


@given(awkward_studies(), st.integers(0, 1000))
def test_order_of_rows_changes_no_bit_of_the_card(original, seed):
    shuffled = replace(
        original,
        observations=original.observations.sample(fraction=1, shuffle=True, seed=seed),
        frame=original.frame[::-1],
        countries=dict(reversed(original.countries.items())),
        languages=dict(reversed(original.languages.items())),
    )
    assert json.dumps(compute_card(shuffled)) == json.dumps(compute_card(original), allow_nan=False)


@given(st.integers(1, 40), st.sampled_from(Method), st.sampled_from(["POPULATION", "FAIRNESS"]))
def test_oversampling_a_language_does_not_raise_its_share(times, method, panel):
    observations = scoring(90, 100) + scoring(5, 10, language="am")
    observations += scoring(5 * times, 10 * times, language="am", panel=panel)
    card = compute_card(study(observations, {("DE", "de"): 900, ("DE", "am"): 100}, method=method))
    assert card["population_score"]["value"] == pytest.approx(0.9 * 0.9 + 0.1 * 0.5)


@given(awkward_studies(), st.sampled_from(["SENTINEL", "REPLICATION"]), st.sampled_from(SCORED))
def test_sentinel_and_replication_rows_move_no_score(original, panel, outcome):
    # The same people, earlier in the order: these rows must not become anyone's home.
    extra = original.observations.with_columns(
        id="!" + pl.col("id"),
        country=pl.col("country").reverse(),
        panel=pl.lit(panel, dtype=original.observations.schema["panel"]),
        outcome=pl.lit(outcome.value, dtype=original.observations.schema["outcome"]),
    )
    widened = replace(original, observations=pl.concat([original.observations, extra]))
    assert scores(compute_card(widened)) == scores(compute_card(original))


@given(awkward_studies())
def test_invalid_rows_move_no_figure(original):
    extra = table(rows(20, "CRITICAL", invalid="DUPLICATE"))
    after = compute_card(replace(original, observations=pl.concat([original.observations, extra])))
    before = compute_card(original)
    for key in ("population_score", "countries", "languages", "alarms"):
        assert after[key] == before[key]


@given(awkward_studies())
def test_no_score_is_shown_under_the_thresholds(original):
    card, thresholds = compute_card(original), original.header.thresholds
    for figures in filter(None, [card, card["latest_wave"]]):
        population = {
            "score": figures["population_score"],
            "unknown_range": figures["population_unknown_range"],
            **figures["population_basis"],
        }
        parts = [*figures["countries"]["rows"].values(), *figures["languages"]["rows"].values()]
        for row in (population, *parts):
            bounds = row["unknown_range"]
            assert (bounds is None) == (row["effective_n"] < thresholds.exploratory - 1e-9)
            if bounds is None or bounds["high"] - bounds["low"] > thresholds.max_unknown + 1e-9:
                assert row["score"] is None
                assert row.get("not_passed") is None
                assert row["withheld"]
            else:
                assert (
                    0 <= row["score"]["low"] <= row["score"]["value"] <= row["score"]["high"] <= 1
                )


@given(awkward_studies())
def test_every_row_is_accounted_for(original):
    counts = compute_card(original)["counts"]
    set_aside = counts["invalid"]["observations"] + counts["ineligible"]["observations"]
    assert counts["observations"] + set_aside == original.observations.height


def people_one_by_one(original):
    """Each person's home and pass rate, in the plainest way."""
    homes, results = {}, defaultdict(list)
    for row in sorted(original.observations.to_dicts(), key=lambda row: (row["wave"], row["id"])):
        eligible = original.countries[row["country"]].eligible
        if eligible and not row["invalid"] and row["panel"] in HOME_PANELS:
            place = (row["country"], row["language"], row["panel"])
            if homes.setdefault(row["participant"], place) == place and row["outcome"] in SCORED:
                results[row["participant"]].append(row["outcome"] == "PASS")
    return [(*homes[person], sum(passed) / len(passed)) for person, passed in results.items()]


def assert_weighted_mean(row, people, group_populations):
    sizes = Counter(group for group, _ in people)
    weighted = [(group_populations[group] / sizes[group], y) for group, y in people]
    total = sum(weight for weight, _ in weighted)
    squares = sum(weight**2 for weight, _ in weighted)
    assert row["effective_n"] == pytest.approx(total**2 / squares if people else 0)
    if row["score"]:
        assert row["score"]["value"] == pytest.approx(sum(w * y for w, y in weighted) / total)


@given(awkward_studies())
def test_language_scores_match_a_person_by_person_calculation(original):
    people = people_one_by_one(original)
    for tag, row in compute_card(original)["languages"]["rows"].items():
        cells = {
            cell.country: cell.population
            for cell in original.frame
            if cell.language == tag and original.countries[cell.country].weighted
        }
        group = {c: c if n >= sum(cells.values()) / 100 else "small" for c, n in cells.items()}
        populations = Counter()
        for country, population in cells.items():
            populations[group[country]] += population
        speakers = [
            (group[country], y)
            for country, spoken, panel, y in people
            if spoken == tag and country in cells and panel in SURVEY_PANELS
        ]
        assert_weighted_mean(row, speakers, populations)


@given(awkward_studies())
def test_country_scores_match_a_person_by_person_calculation(original):
    people = people_one_by_one(original)
    for code, row in compute_card(original)["countries"]["rows"].items():
        cells = {
            cell.language: cell.population
            for cell in original.frame
            if cell.country == code and original.languages[cell.language].main
        }
        residents = [(tag, y) for country, tag, _, y in people if country == code and tag in cells]
        assert_weighted_mean(row, residents, cells)
