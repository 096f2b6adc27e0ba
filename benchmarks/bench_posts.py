"""Single posts from 8 clients at once.

Observations and ratings stand against Label Studio's annotations, and a participant's answer
against an auditor's.
"""

import statistics
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from benchmarks import label_studio
from benchmarks.answers import judged_answers
from benchmarks.harness import (
    Comparison,
    Measure,
    Settings,
    Target,
    medians,
    require_same,
    seconds_for,
)
from benchmarks.sites import DATABASE, Server, new_site

CLIENTS = 8
TIMED = 1200
# Until every thread of the server has its connection and its statements.
WARM_UP = 160
# Label Studio is given as many seconds, rather than as many requests.
PEER_SHARE = 0.3
ROUNDS = 5
AUDITOR = "An auditor’s post by API"
# The page sends its empty fields too.
PAGE = {"rank": 0, "links": "", "model_label": "", "plan": "", "observed_at": ""}
RATING = {"outcome": "PASS", "drift": "MATCHED_LANGUAGE"}


class Post(NamedTuple):
    client: Server
    address: str
    data: dict[str, Any]
    as_form: bool = False

    def send(self) -> None:
        if self.as_form:
            self.client.post_form(self.address, self.data)
        else:
            self.client.post(self.address, self.data)


def run(settings: Settings) -> Iterator[Comparison]:
    count = WARM_UP + settings.scaled(TIMED)
    theirs = _annotations(settings, WARM_UP + settings.scaled(round(TIMED * PEER_SHARE)))

    def compare(what: str, posts: Sequence[Post]) -> Comparison:
        work = f"One {what} posted, {CLIENTS} clients, on {DATABASE}"
        return Comparison(work, _send(posts), label_studio.NAME, theirs, Target(5))

    with new_site(settings.folder) as site:
        made = site.prepare("steps:audit_in_the_field", count, CLIENTS)
        with site.serving() as server:
            auditors = [server.with_token(token) for token in made["tokens"]]
            address = f"/api/v1/audits/{made['slug']}/slots/%s/observations/"
            captures = [
                Post(auditors[slot % CLIENTS], address % slot, {"answer": answer.answer})
                for slot, answer in zip(made["slots"], judged_answers(count), strict=True)
            ]
            observing = compare("observation", captures)
            ratings = [
                Post(server.with_token(token), f"/api/v1/judging/items/{item}/rating/", RATING)
                for token, item in site.prepare("steps:leased_items", count, CLIENTS)
            ]
            rating = compare("rating", ratings)
        require_same("records stored", site.prepare("steps:stored"), [count, count])
    yield from (observing, rating)
    yield from _through_links(settings, count)


def _through_links(settings: Settings, count: int) -> list[Comparison]:
    answers = [{"answer": one.answer} for one in judged_answers(count)]
    with new_site(settings.folder) as site:
        made = site.prepare("steps:audit_in_the_field", 3 * count, 1)
        slots = made["slots"]
        with site.serving() as server:
            auditor = server.with_token(made["tokens"][0])
            address = f"/api/v1/audits/{made['slug']}/slots/%s/observations/"
            by_auditor = [
                Post(auditor, address % slot, answer)
                for slot, answer in zip(slots[::3], answers, strict=True)
            ]
            people = site.prepare("steps:consenting_people", slots[1::3])
            by_api = [
                Post(server.sending({"Link-Key": key}), "/api/v1/participation/answers/", answer)
                for (key, _prompt), answer in zip(people, answers, strict=True)
            ]
            people = site.prepare("steps:consenting_people", slots[2::3])
            by_page = [
                Post(server, f"/take-part/?key={key}", PAGE | answer | {"prompt": prompt}, True)
                for (key, prompt), answer in zip(people, answers, strict=True)
            ]
            theirs, *ours = _cpu_of(server, by_auditor, by_api, by_page)
        require_same("records stored", site.prepare("steps:stored"), [3 * count, 0])
    work = "A participant’s post through a link, %s: the web workers’ CPU, on %s"
    return [
        Comparison(work % (way, DATABASE), measure, AUDITOR, theirs, Target(most_time=1.3))
        for way, measure in zip(("by API", "from its page"), ours, strict=True)
    ]


def _cpu_of(server: Server, *kinds: Sequence[Post]) -> list[Measure]:
    """For one post of each kind. They take turns, and the median leaves out a recompute."""

    def timer(posts: Sequence[Post]) -> Callable[[], float]:
        list(clients.map(Post.send, posts[:WARM_UP]))
        shares = (posts[WARM_UP + turn :: ROUNDS] for turn in range(ROUNDS))

        def next_share() -> float:
            before = server.cpu_seconds()
            sent = list(clients.map(Post.send, next(shares)))
            return (server.cpu_seconds() - before) / len(sent)

        return next_share

    with ThreadPoolExecutor(CLIENTS) as clients:
        return medians([timer(posts) for posts in kinds], ROUNDS)


def _annotations(settings: Settings, count: int) -> Measure | None:
    project = label_studio.new_project(settings)
    if project is None:
        return None
    project.add(judged_answers(count), judged=False)
    tasks = project.server.get(project.page(count))["tasks"]
    data = label_studio.annotation(RATING["outcome"])
    measure = _send(
        [Post(project.server, f"/api/tasks/{t['id']}/annotations/", data) for t in tasks]
    )
    require_same("records stored", project.count(), count)
    return measure


def _send(posts: Sequence[Post]) -> Measure:
    """Its seconds are those of the whole, divided among the requests."""

    waits: list[float] = []
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(Post.send, posts[:WARM_UP]))
        timed = [post.send for post in posts[WARM_UP:]]
        seconds = seconds_for(lambda: waits.extend(clients.map(seconds_for, timed)))
    p95 = statistics.quantiles(waits, n=20)[-1]
    rate = f"{len(waits) / seconds:.0f} requests/s, p95 {p95 * 1e3:.0f} ms"
    return Measure(seconds / len(waits), rate=rate)
