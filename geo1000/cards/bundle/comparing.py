"""Where a bundle's card departs from its study, and its study from the frozen design."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from panels.method.study import Study

TOLERANCE = 1e-9
ABSENT = "absent"
SETTINGS = ("entity", "product", "surface", "owner", "synthetic", "frame_source", "method")
# The record's lists of languages, each with its judging plan.
PLANS = {"single_rated": "single", "partly_double_rated": "sampled"}


class Difference(NamedTuple):
    place: str
    found: Any
    expected: Any


def differences(found: Any, expected: Any, place: str = "") -> Iterator[Difference]:
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in expected | found:
            inner = f"{place}.{key}".removeprefix(".")
            if key in found and key in expected:
                yield from differences(found[key], expected[key], inner)
            else:
                yield Difference(inner, found.get(key, ABSENT), expected.get(key, ABSENT))
    elif isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            yield from differences(*pair, f"{place}.{index}")
    elif not _same(found, expected):
        yield Difference(place, found, expected)


def _same(found: Any, expected: Any) -> bool:
    if float in (type(found), type(expected)) and {type(found), type(expected)} <= {int, float}:
        return math.isclose(found, expected, rel_tol=0, abs_tol=TOLERANCE)
    return found == expected and isinstance(found, bool) == isinstance(expected, bool)


def only_adds(earlier: dict[str, Any], later: dict[str, Any]) -> bool:
    """An amendment may lengthen the design's lists, and nothing else."""
    return all(
        later[name][: len(part)] == part if isinstance(part, list) else later[name] == part
        for name, part in earlier.items()
        if name != "version"
    )


def departures(study: Study, designs: Sequence[dict[str, Any]]) -> Iterator[Difference]:
    """What the study has, against what the freeze fixed."""
    frozen, header = designs[0], asdict(study.header)
    settings, conduct = frozen["audit"], study.record["conduct"]
    found = {
        **{name: header[name] for name in SETTINGS},
        "thresholds": header["thresholds"],
        "countries": {
            code: {"status": country.status, "population": country.population}
            for code, country in study.countries.items()
        },
        "languages": {
            tag: {"support": language.support, "sets": sorted(language.sets)}
            for tag, language in study.languages.items()
        },
        "frame": {f"{c.country}.{c.language}": c.population for c in study.frame if c.population},
        "design_version": study.record.get("design_version"),
        "cycle_waves": study.record.get("cycle_waves"),
        "amendments": [one["version"] for one in conduct["amendments"]],
        **{name: sorted(conduct[name]) for name in PLANS},
    }
    expected = {
        **{name: _trimmed(settings[name]) for name in SETTINGS},
        "thresholds": {name: settings[name] for name in header["thresholds"]},
        "countries": {
            row["code"]: {"status": row["status"], "population": row["population"]}
            for row in frozen["country"]
        },
        "languages": {
            row["tag"]: {"support": row["support"], "sets": sorted(row["sets"])}
            for row in frozen["language"]
        },
        "frame": {
            f"{row['country']}.{row['language']}": row["population"]
            for row in frozen["cell"]
            if row["population"]
        },
        "design_version": len(designs),
        "cycle_waves": len(frozen["wave"]),
        "amendments": list(range(2, len(designs) + 1)),
        **{
            name: sorted(row["tag"] for row in frozen["language"] if row["judging_plan"] == plan)
            for name, plan in PLANS.items()
        },
    }
    return differences(found, expected)


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value
