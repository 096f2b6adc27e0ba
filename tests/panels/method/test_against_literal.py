"""Awkward studies give the figures of a slow, literal reading of method 2."""

import itertools
import json
import random
from dataclasses import replace
from types import SimpleNamespace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from panels.method.card import compute_card
from panels.method.study import QUESTION_OBSERVATIONS, Question, Thresholds
from tests.panels.method import literal
from tests.panels.method.figures.made_up import awkward_studies, language
from tests.panels.method.figures.test_reference_studies import assert_contains
from tests.panels.method.literal import difference, ends, grouped, of_cells
from tests.panels.method.questions.made_up import answers, question_study

MISSING = SimpleNamespace(scored=False, identical=False, low=0, high=1)


def with_checks(row, chance):
    """A label that is mostly right, and a verdict on a few rows that were not drawn."""
    right = row["outcome"] if row["outcome"] in literal.SCORED else "PASS"
    label = chance.choices([right, "PASS", "ISSUE", None], [20, 2, 1, 1])[0]
    odds = chance.choice([0.3, 0.7, 1.0]) if label else 1.0
    checked = chance.random() < odds
    outcome = row["outcome"] if checked or chance.random() < 0.2 else None
    return row | {
        "outcome": outcome,
        "model_outcome": label,
        "check_chance": odds,
        "checked": checked,
    }


def awkward_questions(seed):
    chance = random.Random(seed)
    languages = {
        "de": language(prompt=chance.choice(["PASSED", "FAILED"])),
        "en": language(),
        "fr": replace(language(), repeats=1),
        "sw": replace(language(), judged=seed % 2 == 0),
        "tr": language(),
    }
    rows = []
    for wave, entity in itertools.product([1, 2, chance.choice([3, 4])], "EF"):
        questions = chance.sample(range(13), chance.choice([4, 11, 12, 13, 13]))
        for product in chance.sample("ABC", chance.choice([1, 2, 3, 3])):
            rate = chance.choice([0, 0.2, 0.6, 0.9, 1])
            for tag, question in itertools.product(["de", "en", "fr", "sw"], questions):
                count = 1 if tag == "fr" else chance.choice([3] * 9 + [1, 2])
                for _ in range(count * (chance.random() < 0.97)):
                    usual = "PASS" if chance.random() < rate else "ISSUE"
                    odd = chance.choice(["NO_ANSWER", "UNKNOWN", "ACCESS_FAILURE", None])
                    place = {"wave": wave, "entity": entity, "product": product, "language": tag}
                    (row,) = answers(1, usual if chance.random() < 0.95 else odd, **place)
                    row["question"], row["identical"] = f"q{question}", chance.random() < 0.04
                    row["invalid"] = "DUPLICATE" if chance.random() < 0.02 else None
                    rows.append(with_checks(row, chance) if seed % 3 else row)
    topics = {f"q{number}": Question(f"t{number % 2}") for number in range(13)}
    thresholds = Thresholds(exploratory=8, max_unknown=chance.choice([0.15, 0.25]))
    study = question_study(rows, languages, repeats=3, thresholds=thresholds)
    return replace(study, questions=topics)


def literal_cells(study):
    """By wave and entity, product, and then language and question."""
    rows = list(map(literal.settle, study.completed().to_dicts()))
    judged = [row for row in rows if study.languages[row.language].judged]
    for own in grouped(judged, lambda row: row.wave).values():
        literal.give_values(own)
    found = grouped(judged, lambda r: (r.wave, r.entity, r.product, r.language, r.question))
    return {
        place: {
            product: {
                pair: filled(found[*place, product, *pair], study.repeats_in(pair[0]))
                for pair in {(row.language, row.question) for row in own}
                if study.languages[pair[0]].judged
            }
            for product in {row.product for row in own}
        }
        for place, own in grouped(rows, lambda row: (row.wave, row.entity)).items()
    }


def filled(rows, repeats):
    return rows + [MISSING] * (repeats - len(rows))


def literal_product(study, products, name, earlier):
    thresholds, cells = study.header.thresholds, products[name]

    def part(belongs):
        return of_cells([rows for pair, rows in cells.items() if belongs(*pair)])

    def shown(figure):
        return {"size": figure.size, **figure.shown(thresholds)}

    def has_score(cells):
        return bool(shown(of_cells(cells.values()))["score"])

    languages = {tag: part(lambda own, _, tag=tag: own == tag) for tag in study.languages}
    topic = part(lambda _, question: study.questions[question].topic == "t1")
    compared = [
        tag
        for tag, figure in languages.items()
        if shown(figure)["score"] and study.languages[tag].gates["prompt"] != "FAILED"
    ]
    whole = of_cells(cells.values())
    expected = {
        **shown(whole),
        "languages": {tag: shown(figure) for tag, figure in languages.items()},
        "topics": {"t1": shown(topic)} if topic.size else {},
        "compared": compared,
        **dict.fromkeys(("floor", "gap", "change", "rank", "across_questions")),
    }
    if len(compared) > 1:
        lows, highs = zip(
            *(languages[t].interval(0.05 / len(compared)) for t in compared), strict=True
        )
        expected["floor"] = ends((min(lows), min(highs)))
        expected["gap"] = ends((max(0, max(lows) - min(highs)), max(highs) - min(lows)))
    if before := earlier.get(name):
        again = {pair: cells.get(pair, [MISSING] * len(rows)) for pair, rows in before.items()}
        if has_score(before) and has_score(again):
            expected["change"] = difference(again, before, 0.05)
    league = [other for other in products if has_score(products[other])]
    against = {}
    if name in league:
        pairs = len(league) * (len(league) - 1) / 2
        against = {o: difference(cells, products[o], 0.05 / pairs) for o in league if o != name}
        expected["rank"] = {
            "best": 1 + sum(one["high"] < 0 for one in against.values()),
            "worst": len(league) - sum(one["low"] > 0 for one in against.values()),
        }
        (low, high), wide = whole.interval(), literal.across(literal.means_of(cells), 0.05)
        expected["across_questions"] = ends(wide and (min(low, wide[0]), max(high, wide[1])))
    return expected | {"against": against}


def assert_order_changes_nothing(study, card):
    shuffled = replace(
        study, observations=study.observations.sample(fraction=1, shuffle=True, seed=1)
    )
    assert json.dumps(compute_card(shuffled)) == json.dumps(card, allow_nan=False)


@pytest.mark.parametrize("seed", range(8))
def test_question_audit(seed):
    study = awkward_questions(seed)
    card, cells = compute_card(study), literal_cells(study)
    for (wave, entity), products in cells.items():
        assert card["waves"][str(wave)][entity].keys() == products.keys()
        for name, found in card["waves"][str(wave)][entity].items():
            expected = literal_product(study, products, name, cells.get((wave - 1, entity), {}))
            assert_contains(found, expected, f"{wave}.{entity}.{name}")
            assert found["against"].keys() == expected["against"].keys()
            assert sum(found["unknowns"].values()) == found["counts"]["unknown"]
            assert min(found["unknowns"].values()) >= 0
    assert_order_changes_nothing(study, card)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(awkward_studies().filter(lambda one: one.observations.height > 5), st.booleans())
def test_countries_of_a_population_audit(first, assisted):
    study = replace(first, header=replace(first.header, method_version=2))
    if assisted:
        chance = random.Random(1)
        rows = [with_checks(row, chance) for row in study.observations.to_dicts()]
        types = {
            name: QUESTION_OBSERVATIONS[name] for name in rows[0].keys() - {"panel", "country"}
        }
        schema = dict(study.observations.schema) | types
        study = replace(study, observations=pl.DataFrame(rows, schema=schema))
    rows = map(literal.settle, study.completed().sort("wave", "id").to_dicts())
    rows = [row for row in rows if not row.invalid and study.countries[row.country].eligible]
    literal.give_values(rows)
    weighted = [row for row in rows if row.panel in ("POPULATION", "FAIRNESS", "TARGETED")]
    people = {}
    for own in grouped(weighted, lambda row: row.participant).values():
        home, at_home = next(iter(grouped(own, lambda r: (r.country, r.language, r.panel)).items()))
        responses = [row for row in at_home if row.outcome != "ACCESS_FAILURE"]
        people.setdefault(home[:2], []).append(responses)
    card = compute_card(study)
    for code, found in card["countries"]["rows"].items():
        strata = [
            (cell.population, [(1, people.get((code, cell.language), []))])
            for cell in study.frame
            if cell.country == code and study.languages[cell.language].main
        ]
        assert_contains(found, literal.of_people(strata).shown(study.header.thresholds), code)
    counts = card["counts"]
    left_out = counts["invalid"]["observations"] + counts["ineligible"]["observations"]
    assert (counts["observations"], counts["rows"] - left_out) == (len(rows), len(rows))
    assert_order_changes_nothing(study, card)
