"""Small studies, written out or generated."""

import itertools
import random

import polars as pl
from hypothesis import strategies as st

from panels.method.study import OBSERVATIONS, Cell, Country, Header, Language, Study, Thresholds
from panels.method.vocabulary import (
    Drift,
    Eligibility,
    ErrorKind,
    Gate,
    GateState,
    Method,
    Outcome,
    Panel,
    Support,
)

_numbers = itertools.count()


def language(support="LS-4", **gates):
    return Language(
        Support(support), gates={gate: GateState(gates.get(gate, "PASSED")) for gate in Gate}
    )


def rows(count, outcome="PASS", country="DE", language="de", **columns):
    """`count` observations, each a new person's unless a participant is named."""
    return [
        {
            "id": f"o{number}",
            "participant": f"p{number}",
            "wave": 1,
            "panel": "POPULATION",
            "country": country,
            "language": language,
            "outcome": outcome,
            **columns,
        }
        for number in itertools.islice(_numbers, count)
    ]


def scoring(passes, out_of, **columns):
    return rows(passes, **columns) + rows(out_of - passes, "ISSUE", **columns)


def study(observations, frame=None, *, statuses=None, languages=None, planned=None, **header):
    """The registries follow from the frame, `{(country, language): population}`."""
    frame = frame or {("DE", "de"): 1000}
    statuses = dict.fromkeys((country for country, _ in frame), "CE-4") | (statuses or {})
    return Study(
        Header("Test", "Example Instruments", "Example Assistant", "Example Office", **header),
        {
            code: Country(Eligibility(status), sum(n for (c, _), n in frame.items() if c == code))
            for code, status in statuses.items()
        },
        {tag: language() for _, tag in frame} | (languages or {}),
        [Cell(*cell, size, (planned or {}).get(cell)) for cell, size in frame.items()],
        table(observations),
    )


def table(observations):
    return pl.DataFrame(observations, schema=OBSERVATIONS)


@st.composite
def awkward_studies(draw):
    """People who move between cells and panels, tiny and missing cells, every kind of row."""
    chance = random.Random(draw(st.integers(0, 2**32)))
    countries, tags = ["DE", "FR", "NA", "TR", "TV"], ["de", "en", "sw"]
    frame = {
        cell: chance.choice([3, 8, 500, 700, 2000])
        for cell in itertools.product(countries, tags)
        if chance.random() < 0.8
    }
    count = chance.choice([0, 5, 60, 300, 300, 600])
    observations = [
        {
            "id": str(number),
            "participant": str(chance.randrange(count)),
            "wave": chance.randint(1, 3),
            "panel": chance.choices(list(Panel), [8, 4, 1, 1, 2])[0].value,
            "country": chance.choice(countries),
            "language": chance.choice(tags),
            "outcome": chance.choices([*map(str, Outcome), None], [24, 8, 1, 2, 1, 1, 1])[0],
            "error": chance.choice([None, *map(str, ErrorKind)]),
            "drift": chance.choice([None, Drift.MATCHED.value, Drift.UNREQUESTED.value]),
            "invalid": "WRONG_PROMPT" if chance.random() < 0.05 else None,
        }
        for number in range(count)
    ]
    return study(
        observations,
        frame,
        statuses={code: f"CE-{chance.choice('134445')}" for code in countries},
        languages={tag: language(f"LS-{chance.choice('23445')}") for tag in tags},
        method=chance.choice(list(Method)),
        thresholds=Thresholds(4, 8, 12, chance.choice([0.05, 0.3]), 0.5),
    )
