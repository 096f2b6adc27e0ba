"""A large synthetic study folder, the same for the same seed."""

from pathlib import Path

import numpy as np
import polars as pl
import pycountry

from panels.method.vocabulary import ErrorKind, Gate

COUNTRIES = sorted(country.alpha_2 for country in pycountry.countries)[:200]
LANGUAGES = (  # noqa: SIM905
    "af am ar bg bn ca cs cy da de el en es et eu fa fi fr ga gl gu ha he hi hr "
    "hu hy id is it ja ka km kn ko lt lv ml mr nl pl pt ro ru sk sv sw ta th tr"
).split()
WAVES = 4
HEADER = """\
format = 1
name = "Benchmark"
entity = "Example Instruments"
product = "Example Assistant"
owner = "Example Audit Office"
synthetic = true
"""
OTHER_OUTCOMES = {
    "ISSUE": 0.75,
    "NO_ANSWER": 0.12,
    "UNKNOWN": 0.08,
    "ACCESS_FAILURE": 0.03,
    "CRITICAL": 0.02,
}


def write_study(folder: Path, observations: int, languages_per_country: int, seed: int = 1) -> None:
    """Every observation is a different person's, which is the most work for the tally."""
    random = np.random.default_rng(seed)
    frame = pl.DataFrame(
        [
            (country, str(language), int(random.lognormal(13, 0.8)))
            for country in COUNTRIES
            for language in random.choice(LANGUAGES, languages_per_country, replace=False)
        ],
        schema=["country", "language", "population"],
        orient="row",
    )
    countries = frame.group_by("country", maintain_order=True).agg(pl.sum("population"))
    languages = pl.DataFrame({"language": LANGUAGES}).with_columns(
        support=pl.lit("LS-4"), **{f"{gate}_gate": pl.lit("PASSED") for gate in Gate}
    )
    folder.mkdir(parents=True)
    (folder / "study.toml").write_text(HEADER)
    countries.with_columns(status=pl.lit("CE-4")).write_csv(folder / "countries.csv")
    languages.write_csv(folder / "languages.csv")
    frame.write_csv(folder / "frame.csv")
    _observations(frame, observations, random).write_csv(folder / "observations.csv")


def _observations(frame: pl.DataFrame, count: int, random: np.random.Generator) -> pl.DataFrame:
    # Response is uneven, so the weights matter.
    chances = frame["population"].to_numpy() * random.uniform(0.5, 1.5, frame.height)
    cell = random.choice(frame.height, count, p=chances / chances.sum())
    passed = random.random(count) < random.uniform(0.6, 0.95, frame.height)[cell]

    def pick(values: list[str], shares: list[float] | None = None) -> pl.Series:
        return pl.Series(values).gather(random.choice(len(values), count, p=shares))

    def numbered(prefix: str) -> pl.Series:
        return prefix + pl.Series(random.permutation(count)).cast(pl.String).str.zfill(7)

    failure = pick(list(OTHER_OUTCOMES), list(OTHER_OUTCOMES.values()))
    outcome = pl.when(pl.Series(passed)).then(pl.lit("PASS")).otherwise(failure)
    return frame[cell].select(
        id=numbered("o"),
        participant=numbered("p"),
        wave=random.integers(1, WAVES + 1, count),
        panel=pl.lit("POPULATION"),
        country="country",
        language="language",
        outcome=outcome,
        error=pl.when(outcome == "ISSUE").then(pick([kind.value for kind in ErrorKind])),
        drift=pick(["MATCHED_LANGUAGE", "PARTIAL_CODE_SWITCH"], [0.95, 0.05]),
        invalid=pl.when(pl.Series(random.random(count) < 0.01)).then(pl.lit("WRONG_PROMPT")),
    )
