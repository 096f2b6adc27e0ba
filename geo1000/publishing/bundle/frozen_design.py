"""Where a bundle's study departs from its frozen design."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from geo1000.publishing.bundle.draws import unfrozen_judge_models
from geo1000.publishing.bundle.planned_rows import in_force, repeats_by_language, unplanned_rows
from geo1000.publishing.bundle.sealed_texts import Design, with_names_as_read
from panels.method.card_format import Difference, differences
from panels.method.study import Study
from panels.method.vocabulary import StudyKind

SETTINGS = ("owner", "synthetic")
POPULATION_SETTINGS = ("entity", "product", "surface", "frame_source", "method")
# The record's lists of languages, each with its judging plan.
PLANS = {"single_rated": "single", "partly_double_rated": "sampled"}


def only_adds(earlier: Design, later: Design) -> bool:
    """An amendment may lengthen the design's lists, and nothing else."""
    return all(
        later[name][: len(part)] == part if isinstance(part, list) else later[name] == part
        for name, part in earlier.items()
        if name != "version"
    )


def departures(study: Study, designs: Sequence[Design], last_wave: int) -> Iterator[Difference]:
    """What the study has, against what the freeze and its amendments fixed."""
    frozen, amended = with_names_as_read(designs[0]), with_names_as_read(designs[-1])
    kind = frozen["audit"].get("study_kind", StudyKind.POPULATION.value)
    if study.header.study_kind != kind:
        yield Difference("kind", study.header.study_kind.value, kind)
        return
    yield from unfrozen_judge_models(study, amended)
    if study.header.is_question_audit:
        yield from _of_either_kind(study, amended, len(designs))
        yield from _of_questions(study, amended, max(last_wave, 1))
        yield from unplanned_rows(study, amended, last_wave)
    else:
        yield from _of_either_kind(study, frozen, len(designs))
        yield from _of_a_population(study, frozen)


def _of_either_kind(study: Study, design: Design, versions: int) -> Iterator[Difference]:
    header, settings, conduct = study.header, design["audit"], study.record["conduct"]
    thresholds = asdict(header.thresholds)
    if header.is_question_audit:
        thresholds = {name: thresholds[name] for name in ("exploratory", "max_unknown")}
    judged = [row for row in design["language"] if row.get("judged", True)]
    found = {
        **{name: getattr(header, name) for name in SETTINGS},
        "format": header.method_version,
        "thresholds": thresholds,
        "criteria": {
            key: {"name": one.name, "scale": [list(level) for level in one.fails.items()]}
            for key, one in study.criteria.items()
        },
        "design_version": study.record.get("design_version"),
        "cycle_waves": study.record.get("cycle_waves"),
        "amendments": [one["version"] for one in conduct["amendments"]],
        **{name: sorted(conduct[name]) for name in PLANS},
    }
    expected = {
        **{name: _trimmed(settings[name]) for name in SETTINGS},
        "format": settings.get("method_version", 1),
        "thresholds": {name: settings[name] for name in thresholds},
        "criteria": {
            one["key"]: {
                "name": one["name"],
                "scale": [
                    [level, level in one["failing"]] for level in one["passing"] + one["failing"]
                ],
            }
            for one in settings.get("criteria", ())
        },
        "design_version": versions,
        "cycle_waves": len(design["wave"]),
        "amendments": list(range(2, versions + 1)),
        **{
            name: sorted(row["tag"] for row in judged if row["judging_plan"] == plan)
            for name, plan in PLANS.items()
        },
    }
    return differences(found, expected)


def _of_a_population(study: Study, frozen: Design) -> Iterator[Difference]:
    found = {
        **{name: getattr(study.header, name) for name in POPULATION_SETTINGS},
        "countries": {
            code: {"status": country.status, "population": country.population}
            for code, country in study.countries.items()
        },
        "languages": {
            tag: {"support": language.support, "sets": sorted(language.sets)}
            for tag, language in study.languages.items()
        },
        "frame": {f"{c.country}.{c.language}": c.population for c in study.frame if c.population},
        "questions": {name: question.topic for name, question in study.questions.items()},
    }
    topics = {row["name"]: row.get("topic", "") for row in frozen["prompt"]}
    expected = {
        **{name: _trimmed(frozen["audit"][name]) for name in POPULATION_SETTINGS},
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
        "questions": {name: topic for name, topic in topics.items() if name in study.questions},
    }
    return differences(found, expected)


def _of_questions(study: Study, design: Design, wave: int) -> Iterator[Difference]:
    found = {
        "repeats": study.header.repeats,
        "languages": {
            tag: {"repeats": study.repeats_in(tag), "judged": language.judged}
            for tag, language in study.languages.items()
        },
        "products": dict(study.products),
        "entities": dict(study.entities),
        "questions": {name: question.topic for name, question in study.questions.items()},
    }
    repeats, questions = repeats_by_language(design), in_force(design, "prompt", wave)
    expected = {
        "repeats": design["audit"]["repeats"],
        "languages": {
            row["tag"]: {"repeats": repeats[row["tag"]], "judged": row["judged"]}
            for row in design["language"]
        },
        "products": {
            row["name"]: row["surface"].strip() for row in in_force(design, "product", wave)
        },
        "entities": {row["name"]: row["role"] for row in in_force(design, "entity", wave)},
        "questions": {row["name"]: row["topic"] for row in questions if not row["is_open"]},
    }
    return differences(found, expected)


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value
