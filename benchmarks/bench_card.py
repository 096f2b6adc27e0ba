"""The whole card from a study folder, against the means alone from R's survey and from svy.

R is used when `Rscript` has the survey package, and svy when GEO1000_SVY_PYTHON names the Python
of an environment that has it.
"""

import csv
import json
import math
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import polars as pl

from benchmarks.harness import GEO1000, Comparison, Measure, Settings, Target, run_process
from benchmarks.studies import COUNTRIES, write_study
from panels.method.vocabulary import SCORED

PEERS = Path(__file__).with_name("peers")
OBSERVATIONS = 1_000_000
TARGET_BY_LANGUAGES_PER_COUNTRY = {50: Target(faster=10, most_memory=0.5), 6: Target(faster=4)}


def run(settings: Settings) -> Iterator[Comparison]:
    for languages, target in TARGET_BY_LANGUAGES_PER_COUNTRY.items():
        study = study_with(settings, languages)
        ours = run_process([*GEO1000, "card", study, "--json"], settings.repeats)
        size = f"{settings.scaled(OBSERVATIONS):,} observations"
        work = f"Card, {size}, {len(COUNTRIES)} countries × {languages} languages"
        yield from beside_peers(settings, study, work, ours, target)


@cache
def study_with(settings: Settings, languages: int) -> Path:
    study = settings.folder / f"study-{languages}"
    write_study(study, settings.scaled(OBSERVATIONS), languages)
    return study


def beside_peers(
    settings: Settings, study: Path, work: str, ours: Measure, target: Target
) -> Iterator[Comparison]:
    """`ours.output` is the card of `study`."""
    for peer, theirs in _peers_means(settings, study).items():
        if theirs:
            _check_same_means(ours.output, peer, theirs.output)
        yield Comparison(work, ours, peer, theirs, target)


@cache
def _peers_means(settings: Settings, study: Path) -> dict[str, Measure | None]:
    people = study.with_suffix(".csv")
    _weighted_people(study).write_csv(people)
    return {
        peer: run_process([*command, people]) if command and settings.peers else None
        for peer, command in (("R survey", _r_survey()), ("svy", _svy()))
    }


def _r_survey() -> list[str | Path] | None:
    probe = ["Rscript", "-e", "library(survey)"]
    if shutil.which("Rscript") and not subprocess.run(probe, capture_output=True).returncode:
        return ["Rscript", PEERS / "means.R"]
    return None


def _svy() -> list[str | Path] | None:
    python = os.environ.get("GEO1000_SVY_PYTHON")
    return [python, PEERS / "means_svy.py"] if python else None


def _weighted_people(study: Path) -> pl.DataFrame:
    """The peers get their rows filtered and weighted for free, by code that shares none of ours."""
    population = pl.col("population")
    small = population < 0.01 * population.sum().over("language")
    frame = (
        pl.read_csv(study / "frame.csv")
        .with_columns(group=pl.when(small).then(pl.lit("small")).otherwise("country"))
        .with_columns(
            group_population=population.sum().over("language", "group"),
            language_population=population.sum().over("language"),
        )
    )
    weight = pl.col("group_population") / pl.len().over("language", "group")
    return (
        pl.read_csv(study / "observations.csv", infer_schema=False)
        .filter(pl.col("invalid").is_null(), pl.col("outcome").is_in(SCORED))
        .join(frame, on=["country", "language"])
        .with_columns(weight=weight)
        .select(
            "country",
            "language",
            y=(pl.col("outcome") == "PASS").cast(pl.Int8),
            language_weight=pl.col("weight")
            * pl.col("language_population")
            / pl.col("weight").sum().over("language"),
            country_weight=population / pl.len().over("country", "language"),
        )
    )


def _check_same_means(card_json: str, peer: str, peer_csv: str) -> None:
    card = json.loads(card_json)
    scores = {("overall", ""): card["population_score"]}
    for level, part in (("language", "languages"), ("country", "countries")):
        scores |= {(level, code): row["score"] for code, row in card[part]["rows"].items()}
    theirs = {(level, code): float(mean) for level, code, mean in csv.reader(peer_csv.splitlines())}
    for key, score in scores.items():
        if score and not math.isclose(score["value"], theirs[key], abs_tol=1e-9):
            raise SystemExit(f"{peer} gives {theirs[key]} for {key}, but we give {score['value']}")
