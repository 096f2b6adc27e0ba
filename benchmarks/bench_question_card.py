"""The card of a question study, against our own card of a population study as large."""

from collections.abc import Iterator

from benchmarks.bench_card import OBSERVATIONS, study_with
from benchmarks.harness import GEO1000, Comparison, Settings, Target, run_process
from benchmarks.question_studies import monitor
from panels.method.study_format import write_study

TARGET = Target(most_time=1.5)


def run(settings: Settings) -> Iterator[Comparison]:
    population = study_with(settings, 50)
    theirs = run_process([*GEO1000, "card", population, "--json"], settings.repeats)
    for judging, assisted in (("all judged", False), ("labelled and checked", True)):
        study, folder = monitor(settings.scaled(OBSERVATIONS), assisted=assisted), settings.folder
        write_study(study, folder / judging)
        ours = run_process([*GEO1000, "card", folder / judging, "--json"], settings.repeats)
        work = f"Question card, {study.observations.height:,} answers, {judging}"
        yield Comparison(work, ours, "our population card", theirs, TARGET)
