"""A published card against the site's own empty view."""

from collections.abc import Iterator

from benchmarks.harness import GEO1000, Comparison, Settings, Target, medians
from benchmarks.sites import new_site
from benchmarks.studies import write_study

ROUNDS = 500


def run(settings: Settings) -> Iterator[Comparison]:
    study = settings.folder / "published"
    write_study(study, 20_000, languages_per_country=6)
    with new_site(settings.folder) as site:
        slug = site.run(*GEO1000, "load", study, "--publish").output.strip()
        with site.serving() as server:
            reader = server.sending({"Accept-Encoding": "gzip"})
            timers = [reader.timer(f"/cards/{slug}/"), reader.timer("/healthz")]
            card, empty = medians(timers, ROUNDS)
    yield Comparison("A public card", card, "`/healthz`", empty, Target(most_time=1.5))
