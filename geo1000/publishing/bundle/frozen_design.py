"""Where a bundle's study departs from its frozen design."""

from collections.abc import Iterator, Sequence
from typing import Any

from panels.method.card_format import Difference, differences
from panels.method.study import Study
from panels.method.study_format.header import header_document

SETTINGS = ("entity", "product", "surface", "owner", "synthetic", "frame_source", "method")
# The record's lists of languages, each with its judging plan.
PLANS = {"single_rated": "single", "partly_double_rated": "sampled"}


def only_adds(earlier: dict[str, Any], later: dict[str, Any]) -> bool:
    """An amendment may lengthen the design's lists, and nothing else."""
    return all(
        later[name][: len(part)] == part if isinstance(part, list) else later[name] == part
        for name, part in earlier.items()
        if name != "version"
    )


def departures(study: Study, designs: Sequence[dict[str, Any]]) -> Iterator[Difference]:
    """What the study has, against what the freeze fixed."""
    frozen, header = designs[0], header_document(study.header)
    settings, conduct = frozen["audit"], study.record["conduct"]
    found = {
        **{name: header[name] for name in SETTINGS},
        "format": header["format"],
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
        "format": settings.get("method_version", 1),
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
