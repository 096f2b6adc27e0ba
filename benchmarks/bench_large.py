"""A stored audit of a million observations: its recompute, and the pages that must not slow."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from benchmarks.bench_card import OBSERVATIONS, beside_peers, study_with
from benchmarks.bench_posts import RATING
from benchmarks.harness import Comparison, Measure, Settings, Target, medians, seconds_for
from benchmarks.sites import POSTGRES, Server, new_site

FEW = 10_000
LANGUAGES = 50
ROUNDS = 25
PAGES = ("The judge's next item", "The audit's home page", "The funnel")


def run(settings: Settings) -> Iterator[Comparison]:
    few, many = settings.scaled(FEW), settings.scaled(OBSERVATIONS)
    work = f"Recompute of {many:,} from PostgreSQL"
    if not POSTGRES:
        yield Comparison(f"{work}, and its pages", None, "", None, Target(5))
        return
    study = study_with(settings, LANGUAGES)
    with ExitStack() as stack:
        sites = [stack.enter_context(new_site(settings.folder)) for _ in range(2)]
        with ThreadPoolExecutor() as both:
            made = list(
                both.map(lambda s, n: s.prepare("steps:stored_study", study, n), sites, (many, few))
            )
        seconds, card = sites[0].prepare("steps:timed_recompute", settings.repeats)
        yield from beside_peers(settings, study, work, Measure(seconds, output=card), Target(5))
        timers = [
            _timers(stack.enter_context(site.serving()), audit)
            for site, audit in zip(sites, made, strict=True)
        ]
        for name, *pair in zip(PAGES, *timers, strict=True):
            large, small = medians(pair, ROUNDS)
            yield Comparison(
                f"{name} at {many:,}", large, f"ours at {few:,}", small, Target(most_time=2)
            )


def _timers(server: Server, audit: dict[str, Any]) -> list[Callable[[], float]]:
    judge, lead = server.with_token(audit["token"]), server.sending({"Cookie": audit["cookie"]})

    def next_item() -> float:
        item: dict[str, Any] = {}
        seconds = seconds_for(lambda: item.update(judge.post("/api/v1/judging/items/", {})))
        judge.post(f"/api/v1/judging/items/{item['id']}/rating/", RATING)
        return seconds

    home = f"/audits/{audit['slug']}/"
    return [next_item, lead.timer(home), lead.timer(f"{home}funnel/")]
