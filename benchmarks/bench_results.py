"""The pages of results, which must not slow as a monthly audit's waves add up."""

from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.harness import Comparison, Settings, Target, medians
from benchmarks.sites import DATABASE, new_site

WAVES, QUESTIONS, ROUNDS = 12, 25, 41
PAGES = {
    "Audits": "/",
    "Overview": "/audits/{slug}/",
    "Questions": "/audits/{slug}/results/questions/",
    "A cell's answers": "/audits/{slug}/results/questions/answers/?question=q0&language=de",
    "A product's answers": "/audits/{slug}/results/questions/answers/?product=Product+0",
    "Findings": "/audits/{slug}/findings/",
    "A finding": "/audits/{slug}/findings/{fact}/",
    "Sources": "/audits/{slug}/sources/",
    "A cited page": "/audits/{slug}/sources/{page}/",
    "Mentions": "/audits/{slug}/mentions/",
    "Matches": "/audits/{slug}/mentions/matches/",
}


def run(settings: Settings) -> Iterator[Comparison]:
    yield from _pages(settings, "viewer", assisted=False)
    yield from _pages(settings, "lead", assisted=True)


def _pages(settings: Settings, role: str, *, assisted: bool) -> Iterator[Comparison]:
    questions = max(1, settings.scaled(QUESTIONS))
    with ExitStack() as stack:
        sites = [stack.enter_context(new_site(settings.folder)) for _ in range(2)]
        audits = [
            site.prepare("monitor:stored_monitor", waves, questions, assisted)
            for site, waves in zip(sites, (WAVES, 1), strict=True)
        ]
        readers = [
            stack.enter_context(site.serving()).sending({"Cookie": audit[role]})
            for site, audit in zip(sites, audits, strict=True)
        ]
        answers = f"{audits[0]['answers']:,} {'labelled' if assisted else 'judged'} answers"
        after = f"for a {role} after {WAVES} waves ({answers}) on {DATABASE}"
        for name, path in PAGES.items():
            timers = [
                reader.timer(path.format(**audit))
                for reader, audit in zip(readers, audits, strict=True)
            ]
            many, one = medians(timers, ROUNDS)
            yield Comparison(f"{name} {after}", many, "after one", one, Target(most_time=1.5))
