"""A stored evaluation's report, for its pages and its endpoints alike."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import metadata
from io import BytesIO
from typing import Any, TypeVar, cast

import polars as pl
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils import formats, translation
from django.utils.translation import gettext as _

from completion_eval import answers, completions
from completion_eval.answers import sections as answer_sections
from completion_eval.answers.reading import combine
from completion_eval.completions import sections as completion_sections
from completion_eval.completions.metrics import TOP_K
from completion_eval.models import Evaluation, ResultsFile
from completion_eval.wording import Figure, Section, Wording
from panels.core.database.sqlite import unless_busy
from panels.method.digests import digest

RELEASE = metadata.version("geo1000")
MOST_K = 10
REMEMBERED_SECONDS = 30 * 24 * 3600

T = TypeVar("T")


def remembered(inputs: Any, compute: Callable[[], T]) -> T:
    """Stored files never change, so their figures hold until a release computes them anew."""
    key = f"evaluation:{digest([RELEASE, inputs])}"
    if (found := cache.get(key)) is None:
        found = compute()
        with unless_busy():
            cache.set(key, found, REMEMBERED_SECONDS)
    return cast(T, found)


def site_wording() -> Wording:
    return Wording(_, translation.get_language() or "en", formats.get_format("DECIMAL_SEPARATOR"))


def files_in_use(evaluation: Evaluation) -> list[ResultsFile]:
    return list(evaluation.files.filter(withdrawn=False))


def packed(rows: pl.DataFrame) -> bytes:
    rows.write_parquet(buffer := BytesIO())
    return buffer.getvalue()


def rows_of(file: ResultsFile) -> pl.DataFrame:
    with file.rows.open() as stored:
        return pl.read_parquet(stored.read())


def scores_of(file: ResultsFile) -> completions.Scores:
    return completions.Scores(file.name, rows_of(file), file.cautions)


def first_rule(evaluation: Evaluation) -> dict[str, Any] | None:
    """The rule that stood when the first results arrived, even if they were withdrawn since."""
    first = evaluation.files.first()
    return dict(first.rule) if first else None


def report_of(
    evaluation: Evaluation,
    baseline: str = "",
    k: Sequence[int] = (),
    cutoff: int | None = None,
) -> dict[str, Any] | None:
    """None until there are results. Each is compared with `baseline`, or else with the first."""
    files = [file for file in files_in_use(evaluation) if not file.is_judgments]
    if not files:
        return None
    inputs = [[file.rows.name for file in files], baseline]
    if evaluation.kind == Evaluation.Kind.ANSWERS:
        rule = evaluation.rule
        report = remembered([inputs, rule], lambda: _answers(files, baseline, rule))
        _add_first_rule(report, evaluation)
    else:
        compute = partial(_completions, files, baseline, sorted(set(k or TOP_K)), cutoff)
        # A reader can ask for endless variants, which would crowd the throttles out of the cache.
        report = compute() if k or cutoff else remembered(inputs, compute)
    return report | {"withdrawn_files": evaluation.files.filter(withdrawn=True).count()}


def _answers(files: list[ResultsFile], baseline: str, rule: Figure) -> dict[str, Any]:
    results = combine([rows_of(file) for file in files])
    return answers.report(results, answers.Rule(**rule), _chosen(baseline, results.settings))


def _add_first_rule(report: dict[str, Any], evaluation: Evaluation) -> None:
    original = first_rule(evaluation)
    assert original is not None
    for figures in report["settings"].values():
        figures["accepted_by_first_rule"] = answers.Rule(**original).accepts(
            figures["coverage"]["value"], figures["wrong"], figures["critical"]
        )
    report.update(first_rule=original, rule_changed=evaluation.rule != original)


def _completions(
    files: list[ResultsFile], baseline: str, top_k: Sequence[int], cutoff: int | None
) -> dict[str, Any]:
    runs = {file.name: scores_of(file) for file in files}
    first = runs[_chosen(baseline, list(runs))]
    others = (run for run in runs.values() if run is not first)
    return {
        "runs": {name: completions.report(run, top_k, cutoff) for name, run in runs.items()},
        "comparisons": [completions.compare(first, run, top_k, cutoff) for run in others],
    }


def _chosen(baseline: str, names: Sequence[str]) -> str:
    if baseline and baseline not in names:
        raise ValidationError({"baseline": _("No setting or run has this name.")})
    return baseline or names[0]


def sections_of(report: Figure) -> list[Section]:
    if "settings" in report:
        return answer_sections.sections(report, site_wording())
    return completion_sections.sections(report["runs"], report["comparisons"], site_wording())
